package protocols

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/overlap"
	"github.com/keybench/keybench/protocols/trials"
)

// checkJobs holds a plan to what the harness counts on: the jobs, in order, give each set's streams,
// and a block holds exactly the usable probes of its jobs.
func checkJobs(t rapid.TB, plan *Plan) {
	streams, needed, names := map[*Set][]trials.Stream{}, map[*Block][]int32{}, map[string]bool{}
	for _, job := range plan.Jobs {
		names[job.Name] = true
		for _, set := range job.Enrollment.Sets {
			for _, template := range job.Templates {
				streams[set] = append(streams[set], set.Against(template.Subject)...)
				needed[job.Block] = append(needed[job.Block], probesOf(set.Against(template.Subject))...)
			}
		}
	}
	wantEqual(t, len(names), len(plan.Jobs))
	for _, set := range plan.Sets {
		if !slices.Equal(streams[set], set.Streams) {
			t.Errorf("the jobs do not give the streams of %s", set.Name)
		}
	}
	for block, probes := range needed {
		slices.Sort(probes)
		wantEqual(t, block.Probes(plan.Attempts), slices.DeleteFunc(slices.Compact(probes), func(i int32) bool { return plan.Attempts.List[i].Failed }))
	}
}

// precedes reports whether all of one attempt's keystrokes come before all of the other's.
func precedes(a, b datasets.Attempt) bool {
	return a.Recording < b.Recording || a.Recording == b.Recording && a.To <= b.From
}

func TestNothingIsProbedWithWhatItLearnedFrom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layout := ""
		for subject := range rapid.IntRange(4, 7).Draw(t, "subjects") {
			for _, keyboard := range rapid.SampledFrom([]string{"p", "q", "pq"}).Draw(t, "keyboards") {
				layout += fmt.Sprintf(" %d/%c=%s", subject, keyboard, rapid.StringMatching(`[.xL]{1,3}(\|[.xL]{1,2}){0,4}`).Draw(t, "sessions"))
			}
		}
		for subject := range rapid.SampledFrom([]int{0, 4, 5}).Draw(t, "subjects with enough for typenet") {
			layout += fmt.Sprintf(" long%d/p=%s", subject, rapid.StringMatching(`L{8}\|[xL]{0,3}L{7}`).Draw(t, "many"))
		}
		recordings := typed(layout)
		for _, r := range recordings { // a long hold is missing from the first windows that it is pressed in
			r.Release[rapid.IntRange(0, r.Len()-1).Draw(t, "held")] += rapid.Int64Range(0, 900_000).Draw(t, "longer")
		}
		cut := rapid.SampledFrom([]string{"whole", "3", "1s/200ms", "1s/600ms"}).Draw(t, "cut")
		options := datasets.Options{Text: datasets.Free, Cut: cut}
		attempts := attemptsOf(t, recordings, options)
		if rapid.Bool().Draw(t, "training data") {
			trainOnOthersAndSome(t, attempts, options)
		}
		plan := planOn(t, attempts, "all", "enrollment-size,sizes=2,3")
		checkJobs(t, plan)
		for _, job := range plan.Jobs {
			for _, set := range job.Enrollment.Sets {
				for _, template := range job.Templates {
					for _, stream := range set.Against(template.Subject) {
						checkSeparation(t, plan, job, stream)
					}
				}
			}
		}
	})
}

// trainOnOthersAndSome gives training data that holds some of the tested subjects too, under other ids.
func trainOnOthersAndSome(t *rapid.T, tested *datasets.Attempts, options datasets.Options) {
	recordings := typed("other1/p=LL|L other2/r=L.x")
	for _, r := range recordings {
		r.Release[r.Len()-1] += 7777
	}
	for _, typing := range tested.Typings {
		copied := rapid.Bool().Draw(t, "copied")
		for _, r := range tested.Recordings {
			if copied && r.Subject == tested.Subjects[typing.Subject] && r.Keyboard == tested.Keyboards[typing.Keyboard] && r.Len() >= 8 {
				r.Subject, r.Keystrokes = copyOf+r.Subject, r.Pick([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
				recordings = append(recordings, r)
			}
		}
	}
	training := attemptsOf(t, recordings, options).Dataset
	wantEqual(t, tested.TrainOn(training.Without(overlap.NewIndex(tested.Recordings).SubjectsAmong(training.Recordings)), options), nil)
}

const copyOf = "copy of "

func checkSeparation(t *rapid.T, plan *Plan, job *Job, stream trials.Stream) {
	list, from, subjects := plan.Attempts.List, job.Background.From, plan.Attempts.Subjects
	if training := plan.Attempts.Training; training != nil && (from.Dataset != training.Dataset || len(job.Background.Attempts) == 0) {
		t.Fatalf("%s: the background is not the training data", job.Name)
	}
	for _, attempt := range job.Background.Attempts {
		typist := strings.TrimPrefix(from.Recordings[from.List[attempt].Recording].Subject, copyOf)
		if typist == subjects[stream.Typist] || typist == subjects[stream.Claimed] || from.List[attempt].Failed {
			t.Fatalf("%s: attempt %d is in the background of %+v", job.Name, attempt, stream)
		}
	}
	// The typist's own enrollment counts for impostors too, since imitation learns their habits from it.
	i := slices.IndexFunc(job.Enrollment.Templates, func(t Template) bool { return t.Subject == stream.Typist })
	for _, probe := range probesOf([]trials.Stream{stream}) {
		if plan.typingOf(probe).Subject != stream.Typist {
			t.Fatalf("%s: attempt %d does not belong in %+v", job.Name, probe, stream)
		}
		if probe > stream.Probe && plan.Probes[probe].Session < plan.Probes[probe-1].Session {
			t.Fatalf("%s: %+v goes back in time", job.Name, stream)
		}
		if i < 0 {
			continue
		}
		for _, attempt := range job.Enrollment.Templates[i].Attempts {
			if list[attempt].Failed || plan.typingOf(attempt) == plan.typingOf(probe) && !precedes(list[attempt], list[probe]) {
				t.Fatalf("%s: attempt %+v enrolls, and %+v is a probe", job.Name, list[attempt], list[probe])
			}
		}
	}
}

func TestLargeFoldsAreCutIntoBlocks(t *testing.T) {
	var layout strings.Builder
	for subject := range 1101 {
		fmt.Fprintf(&layout, "%d=..|. ", subject)
	}
	plan := planOf(t, layout.String(), "same-keyboard", "enrollment-size,sizes=2")
	checkJobs(t, plan)
	var blockSizes []int
	for i, job := range plan.Jobs {
		if i == 0 || job.Block != plan.Jobs[i-1].Block {
			blockSizes = append(blockSizes, len(job.Block.Probes(plan.Attempts)))
		}
	}
	wantEqual(t, blockSizes, []int{256 + 50, 256 + 50, 39 + 50, 256 + 50, 256 + 50, 38 + 50})
	last := plan.Sets[0].Against(1100)
	wantEqual(t, []int32{int32(len(last)), last[0].Typist, last[1].Typist, last[50].Typist}, "[51 1100 0 98]")
}

func TestFoldsThatShareABackgroundKeepTheirScoresInOrder(t *testing.T) {
	var layout strings.Builder
	for subject := range 1040 {
		fmt.Fprintf(&layout, "%d=%s ", subject, strings.Repeat(".", 15))
	}
	checkJobs(t, planOf(t, layout.String(), "typenet"))
}

func TestThinningByTypistsKeepsThemWhole(t *testing.T) {
	b := Background{From: &datasets.Attempts{Dataset: &datasets.Dataset{}}}
	for i, subject := range "aabcccdd" {
		b.From.Recordings = append(b.From.Recordings, datasets.Recording{Subject: string(subject)})
		b.From.List = append(b.From.List, datasets.Attempt{Recording: int32(i)})
		b.Attempts = append(b.Attempts, int32(i))
	}
	wantEqual(t, b.FewerTypists(2).Attempts, "[0 1 3 4 5]")
	wantEqual(t, b.FewerTypists(0).Attempts, b.Attempts)
	wantEqual(t, b.FewerTypists(5).Attempts, b.Attempts)
}

func TestThinningIsEven(t *testing.T) {
	b := Background{Attempts: []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}
	wantEqual(t, b.Thinned(4), "[0 2 5 7]")
	wantEqual(t, b.Thinned(0), b.Attempts)
	wantEqual(t, b.Thinned(11), b.Attempts)
}
