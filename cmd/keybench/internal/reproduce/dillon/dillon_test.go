package dillon

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keybench/keybench/datasets"
)

func TestWindowsByHand(t *testing.T) {
	const ms, backspace = 1000, 1
	k := datasets.Keystrokes{
		Keys:    []uint16{0, backspace, 0, 0},
		Press:   []int64{0, 1100 * ms, 2300 * ms, 6400 * ms},
		Release: []int64{100 * ms, 1400 * ms, 2500 * ms, 7100 * ms},
	}
	want := rows{
		{200, math.Sqrt(20000.0 / 3), 950, 50, 100.0 / 3},
		{250, 50, 950, 50, 50}, // the flight from the first key still counts
		{200, 0, 900, 0, 0},    // the last key is not released by 7 s
		// Every later window holds the flight of 3.9 s.
	}
	if diff := cmp.Diff(want, appendWindows(nil, k, backspace), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func series(n int, value func(i float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(float64(i))
	}
	return values
}

func TestKSIsNearSciPysExactTest(t *testing.T) {
	x := series(200, func(i float64) float64 { return i })
	for _, c := range []struct {
		y    []float64
		want KS
	}{
		{x, KS{0, 1}},
		{series(150, func(i float64) float64 { return i + 25 }), KS{0.125, 0.1276}},
		{series(150, func(i float64) float64 { return i + 10 }), KS{0.2, 0.001821}},
		{series(150, func(i float64) float64 { return i + 55 }), KS{0.275, 3.49e-06}},
		{series(150, func(i float64) float64 { return math.Floor(i/10) * 14 }), KS{0.06166666667, 0.8828}},
	} {
		got := testKS(x, c.y)
		if math.Abs(got.Distance-c.want.Distance) > 1e-9 || math.Abs(math.Log(got.P/c.want.P)) > 0.05*(1-math.Log(c.want.P)) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

func TestUndistortedSplitSharesNoTime(t *testing.T) {
	var starts rows
	for second := range minWindows {
		starts = append(starts, []float64{float64(second)})
	}
	s := undistorted.split(starts, rand.New(rand.NewPCG(1, 1)))
	if len(s.test) == 0 || s.test[0][0] != s.train[len(s.train)-1][0]+window.Seconds() {
		t.Errorf("training windows start at %v, and test windows at %v", s.train, s.test)
	}
}

func TestVerdictsFollowTheFigures(t *testing.T) {
	summary := func(calledDifferent, svmEER, forestEER float64) Summary {
		return Summary{SVMEER: svmEER, ForestEER: forestEER, Groups: []Group{
			{Relation: SameTypist, Significant: []float64{0}},
			{Relation: OtherTypist, Significant: []float64{0.1}, CalledDifferent: calledDifferent},
		}}
	}
	var got []string
	for _, c := range conclude(summary(0.9, 0.4, 0.5), summary(0.77, 0.15, 0.05)) {
		got = append(got, c.Verdict)
	}
	want := []string{
		"holds in neither experiment", "survives, by a narrow margin", "cannot be tested on this data",
		"does not survive", "holds only without the distortions",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
