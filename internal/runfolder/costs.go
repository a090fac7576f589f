package runfolder

import (
	"math"
	"path/filepath"
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// Cost is the time that a method's calls took. It never enters the scorecard.
type Cost struct {
	Trainings     int     `json:"trainings"`
	TrainSeconds  float64 `json:"train_seconds"`
	Enrollments   int     `json:"enrollments"`
	EnrollSeconds float64 `json:"enroll_seconds"`
	Scores        int     `json:"scores"`
	ScoreSeconds  float64 `json:"score_seconds"`
}

func (c *Cost) add(more Cost) {
	c.Trainings, c.TrainSeconds = c.Trainings+more.Trainings, c.TrainSeconds+more.TrainSeconds
	c.Enrollments, c.EnrollSeconds = c.Enrollments+more.Enrollments, c.EnrollSeconds+more.EnrollSeconds
	c.Scores, c.ScoreSeconds = c.Scores+more.Scores, c.ScoreSeconds+more.ScoreSeconds
}

// Cost sums the time of a method's finished jobs that score a set.
func (f *Folder) Cost(method int, set string) (Cost, error) {
	var total Cost
	for _, job := range f.Manifest.Jobs {
		if !slices.Contains(job.Sets, set) {
			continue
		}
		record, _, err := f.readJob(method, job.Name)
		if err != nil {
			return Cost{}, err
		}
		total.add(record.Cost)
	}
	return total, nil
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
	return WriteJSON(filepath.Join(f.Dir, TimesFile), map[string]any{"methods": methods})
}

// AssessmentCosts gives the timings that go with the assessments of the run's scorecard, if it has any.
func (f *Folder) AssessmentCosts(card *scorecards.Scorecard) ([]scorecards.Cost, error) {
	var costs []scorecards.Cost
	outline := f.Outline()
	for _, a := range card.Assessments {
		method := outline.MethodNumber(a.Method)
		planned := slices.IndexFunc(outline.Results, func(r protocols.Planned) bool {
			return r.Protocol == protocols.Default && r.EnrollKeyboard == a.Keyboard
		})
		if a.Uniqueness == nil || method < 0 || planned < 0 {
			continue // it has no scores
		}
		total, err := f.Cost(method, outline.Results[planned].Set)
		if err != nil {
			return nil, err
		}
		costs = append(costs, scorecards.Cost{
			Method: a.Method, Keyboard: a.Keyboard,
			EnrollSeconds: scorecards.Of(total.EnrollSeconds / float64(total.Enrollments)),
			ScoreSeconds:  scorecards.Of(total.ScoreSeconds / float64(total.Scores)),
		})
	}
	return costs, nil
}
