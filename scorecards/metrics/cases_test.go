package metrics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards/metrics"
)

var failed = math.NaN()

func tried(s *trials.Scored, claimed, typist int32, scores ...float64) *trials.Scored {
	if len(scores) > 0 {
		s.Streams = append(s.Streams, trials.Stream{Claimed: claimed, Typist: typist, Probe: int32(len(s.Scores)), Count: int32(len(scores))})
		s.Scores = append(s.Scores, scores...)
	}
	return s
}

func curveOf(genuine, impostor []float64) metrics.Curve {
	return sortOne(tried(tried(&trials.Scored{}, 0, 0, genuine...), 0, 2, impostor...)).Models[0].Curve
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 || math.IsNaN(a) && math.IsNaN(b) }

func TestSmallEERs(t *testing.T) {
	type scores = []float64
	for _, c := range []struct {
		genuine, impostor scores
		eer               float64
	}{
		{scores{.8, .9}, scores{.1, .2}, 0},
		{scores{.1, .2}, scores{.8, .9}, 1},
		{scores{.5, .5, .5}, scores{.5, .5, .5}, 1. / 2},
		{scores{1, 1, 1, 1}, scores{0, 0, 0, 1}, 1. / 5},
		{scores{1, 1, 1, 0}, scores{1, 1, 0, 0}, 2. / 5},
		{scores{3, 5, 6}, scores{1, 2, 4, 4.5}, 1. / 3},
		{scores{3, 4, 5, 6, 9}, scores{1, 2, 2.5, 7, 8}, 2. / 5},
		{scores{5, 4, 4, 4, 3, 3, 3, 3, 2, 1}, scores{4, 3, 3, 2, 2, 2, 1, 1, 0, 0}, 4. / 15},
		{scores{.9, .8, failed, failed}, scores{.1, .2, .3, .4}, 1. / 2},
		{scores{failed}, scores{failed, failed}, 1. / 2},
		{scores{math.Copysign(0, -1)}, scores{0}, 1. / 2},
		{scores{.9}, nil, math.NaN()},
	} {
		if got := curveOf(c.genuine, c.impostor).EER(); !near(got, c.eer) {
			t.Errorf("%v against %v: EER %v, want %v", c.genuine, c.impostor, got, c.eer)
		}
	}
}

func TestClassificationWeighsBothClassesTheSame(t *testing.T) {
	n := metrics.Counts{TrueAccepts: 3, FalseRejects: 1, FalseAccepts: 2, TrueRejects: 98}
	balanced, plain, none := n.Balanced(), n.Unweighted(), metrics.Counts{FalseRejects: 1, TrueRejects: 1}.Balanced()
	got := []float64{n.FRR(), n.FAR(), balanced.Accuracy, balanced.Precision, balanced.Recall, balanced.F1, plain.Accuracy, plain.F1, none.Precision}
	want := []float64{1. / 4, 1. / 50, 0.865, 75. / 77, 3. / 4, 150. / 177, 101. / 104, 2. / 3, math.NaN()}
	if !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachFoldUsesTheOthersThreshold(t *testing.T) {
	s := tried(tried(&trials.Scored{}, 0, 0, 4, 12), 0, 2, 1, 2)
	r := sortOne(tried(tried(s, 1, 1, 14, 15), 1, 3, 2, 6))
	thresholds := r.Thresholds(metrics.Curve.Threshold)
	counts, ok := r.Decide(thresholds)
	if !slices.Equal(thresholds, []float64{10, 3}) || !ok || counts != (metrics.Counts{TrueAccepts: 3, FalseRejects: 1, FalseAccepts: 1, TrueRejects: 3}) {
		t.Errorf("thresholds %v give %+v, %v", thresholds, counts, ok)
	}
	alone := sortOne(tried(tried(&trials.Scored{}, 0, 0, 4), 0, 2, 1))
	if counts, ok := alone.Decide(alone.Thresholds(metrics.Curve.Threshold)); ok {
		t.Errorf("a fold was decided without a threshold: %+v", counts)
	}
}

func TestLogins(t *testing.T) {
	s := tried(tried(&trials.Scored{}, 0, 0, 0, failed, 0, 1, 1), 0, 2, 0, 0, 0, 0, 1)
	tried(s, 1, 3, 1, 1, 2) // fold B's threshold is higher
	for k, want := range map[int]metrics.Counts{
		1: {TrueAccepts: 2, FalseRejects: 3, FalseAccepts: 2, TrueRejects: 6},
		2: {TrueAccepts: 1, FalseRejects: 1, TrueRejects: 3},
		3: {FalseRejects: 1, FalseAccepts: 1, TrueRejects: 1},
		5: {TrueAccepts: 1, FalseAccepts: 1},
		6: {},
	} {
		if got := metrics.Logins(s, trials.Thresholds{1, 2}, k); got != want {
			t.Errorf("%d attempts: %+v, want %+v", k, got, want)
		}
	}
	if far, frr := metrics.IndependentLogins(0.01, 0.02, 2); !near(far, 0.0199) || !near(frr, 0.0004) {
		t.Errorf("the formulas give %v and %v", far, frr)
	}
}

func TestTwoModelsAreNeverPooled(t *testing.T) {
	s := &trials.Scored{}
	for subject, scores := range [][]float64{{4, 12, 1, 2}, {400, 100, 300, 0}, {14, 15, 2, 6}, {500, 600, 100, 200}} {
		tried(tried(s, int32(subject), int32(subject), scores[:2]...), int32(subject), int32(subject+2)%4, scores[2:]...)
	}
	sorted := metrics.Sort(s, 2)
	thresholds := sorted.Thresholds(metrics.Curve.Threshold)
	counts, _ := sorted.Decide(thresholds)
	if want := (metrics.Counts{TrueAccepts: 6, FalseRejects: 2, FalseAccepts: 2, TrueRejects: 6}); !slices.Equal(thresholds, []float64{10, 350, 3, 200}) || counts != want {
		t.Errorf("thresholds %v give %+v", thresholds, counts)
	}
	if got := sorted.EER(); got != 0.25 {
		t.Errorf("the EER is %v", got)
	}
}

func TestNearestEERTakesTheHigherThresholdOnADraw(t *testing.T) {
	// FAR and FRR are (3/4, 1/4) at the threshold 2, and (0, 1/2) at 3.
	if got := curveOf([]float64{1, 2, 3, 3}, []float64{0, 2, 2, 2}).NearestEER(); got != 0.25 {
		t.Errorf("got %v", got)
	}
	if got := curveOf([]float64{failed}, []float64{failed}).NearestEER(); got != 0.5 {
		t.Errorf("a failed enrollment gives %v", got)
	}
}

func TestFailuresToAcquireLeaveOutTheUnenrolled(t *testing.T) {
	s := tried(tried(&trials.Scored{Unenrolled: []int32{1}}, 0, 0, 1, 1, 1, failed), 0, 2, failed)
	if got := metrics.FailuresToAcquire(tried(s, 1, 1, failed, failed)); got != 0.25 {
		t.Errorf("got %v", got)
	}
}

// flawless has a genuine stream for each subject, then the impostor pairs, each with so many trials.
func flawless(subjects, pairs, repeats int32) *trials.Scored {
	s := &trials.Scored{}
	for subject := range subjects {
		tried(s, subject, subject, slices.Repeat([]float64{1}, int(repeats))...)
	}
	for pair := range pairs {
		tried(s, pair%subjects, subjects+pair/subjects, make([]float64, repeats)...)
	}
	return s
}

func TestVerdictsAtTheirBoundaries(t *testing.T) {
	anonymous := func(genuine, impostor int) *trials.Scored {
		s := &trials.Scored{Set: trials.Set{Anonymous: true}}
		return tried(tried(s, 0, 0, slices.Repeat([]float64{1}, genuine)...), 0, 2, make([]float64, impostor)...)
	}
	rejecting := func(genuine int, s *trials.Scored) *trials.Scored {
		copy(s.Scores, slices.Repeat([]float64{failed}, genuine))
		return s
	}
	accepting := func(s *trials.Scored) *trials.Scored {
		s.Scores[len(s.Scores)-1] = 2
		return s
	}
	// With one error, the one-sided bound takes 473 observations for 1 %, and 474,385 for 0.001 %.
	for name, c := range map[string]struct {
		scored *trials.Scored
		want   metrics.Verdict
	}{
		"just enough":                      {flawless(299, 299_572, 1), metrics.Meets},
		"a subject short":                  {flawless(298, 299_572, 1), metrics.Unproven},
		"a pair short":                     {flawless(299, 299_571, 1), metrics.Unproven},
		"many trials of few subjects":      {flawless(60, 1540, 250), metrics.Unproven},
		"just enough, without ids":         {anonymous(299, 299_572), metrics.Meets},
		"a trial short, without ids":       {anonymous(299, 299_571), metrics.Unproven},
		"FRR at the limit":                 {rejecting(1, anonymous(100, 10)), metrics.Unproven},
		"FRR over the limit":               {rejecting(1, anonymous(99, 10)), metrics.Fails},
		"FAR at the limit":                 {accepting(anonymous(10, 100_000)), metrics.Unproven},
		"FAR over the limit":               {accepting(anonymous(10, 99_999)), metrics.Fails},
		"one error of each kind":           {rejecting(1, accepting(anonymous(473, 474_385))), metrics.Meets},
		"one false reject in too few":      {rejecting(1, anonymous(472, 299_572)), metrics.Unproven},
		"one false accept in too few":      {accepting(anonymous(299, 474_384)), metrics.Unproven},
		"half a subject's error rounds up": {rejecting(1, flawless(299, 299_572, 2)), metrics.Unproven},
	} {
		r := sortOne(c.scored)
		got := r.EN50133()
		if got.Verdict != c.want || (got.Thresholds == nil) == (c.want == metrics.Meets) {
			t.Errorf("%s: %+v, want %s", name, got, c.want)
		}
		for _, threshold := range got.Thresholds {
			if n := r.Models[0].At(threshold); n.FAR() > 1e-5 || n.FRR() > 0.01 {
				t.Errorf("%s: the threshold gives %+v", name, n)
			}
		}
	}
	if pairs, subjects := metrics.Needed(metrics.FARLimit), metrics.Needed(metrics.FRRLimit); pairs != 299_572 || subjects != 299 {
		t.Errorf("proof takes %d pairs and %d subjects", pairs, subjects)
	}
}

func TestIntervalsNeedTenSubjectsAndNeverClaimPerfection(t *testing.T) {
	few, enough := sortOne(flawless(9, 40, 2)), sortOne(flawless(50, 200, 2))
	if _, _, ok := few.Interval(few.Resample(1)); ok {
		t.Error("nine subjects have an interval")
	}
	lateSession := flawless(1, 1, 2)
	for claimed := range int32(30) {
		tried(lateSession, 2*claimed+2, 0, 0, 1)
	}
	if r := sortOne(lateSession); r.Resample(1).EERs != nil {
		t.Error("one subject's genuine trials have an interval")
	}
	if low, high, ok := enough.Interval(enough.Resample(1)); !ok || low != 0 || math.Abs(high-0.071) > 0.0005 {
		t.Errorf("fifty flawless subjects: %v to %v, %v", low, high, ok)
	}
}
