package runfolder

import (
	"math"
	"path/filepath"

	"github.com/keybench/keybench/scorecards"
)

// TimesFile is for users to read. Nothing is computed from it.
const TimesFile = "times.json"

// WriteTimes sums up the time that each method's finished jobs took, over all its processes.
func (f *Folder) WriteTimes() error {
	type times struct {
		Method string `json:"method"`
		Cost
	}
	var methods []times
	for method, entrant := range f.Outline().Entrants {
		var total Cost
		for _, job := range f.Manifest.Jobs {
			total.add(f.jobCost(method, job.Name))
		}
		for _, seconds := range []*float64{&total.TrainSeconds, &total.EnrollSeconds, &total.ScoreSeconds} {
			*seconds = math.Round(*seconds*1e6) / 1e6
		}
		methods = append(methods, times{entrant.Label, total})
	}
	text, err := scorecards.IndentedJSON(map[string]any{"methods": methods})
	if err != nil {
		return err
	}
	return WriteFile(filepath.Join(f.Dir, TimesFile), 0o666, text)
}

// jobCost is nothing for a job without scores.
func (f *Folder) jobCost(method int, job string) Cost {
	if cost, written := f.written.Load(f.methodFile(method, job+".bin")); written {
		return cost.(Cost)
	} else if record, _, err := f.readJob(method, job); err == nil {
		return record.Cost
	}
	return Cost{}
}

func (c *Cost) add(more Cost) {
	c.Trainings, c.TrainSeconds = c.Trainings+more.Trainings, c.TrainSeconds+more.TrainSeconds
	c.Enrollments, c.EnrollSeconds = c.Enrollments+more.Enrollments, c.EnrollSeconds+more.EnrollSeconds
	c.Scores, c.ScoreSeconds = c.Scores+more.Scores, c.ScoreSeconds+more.ScoreSeconds
}
