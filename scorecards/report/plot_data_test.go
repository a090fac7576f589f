package report

import (
	"slices"
	"testing"

	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/scorecards/metrics"
)

func TestFNMRLeavesOutFailedTrials(t *testing.T) {
	sorted := &metrics.Sorted{Models: []*metrics.Model{{Curve: metrics.Curve{
		Genuine: metrics.Side{Scores: []float64{2}, Trials: 4}, Impostor: metrics.Side{Scores: []float64{1}, Trials: 1},
	}}}}
	for matching, want := range map[bool]plots.Point{false: {X: 0, Y: 0.75}, true: {X: 0, Y: 0}} {
		if got := (Options{DET: plots.DETOptions{Matching: matching}}).detCurve(sorted); !slices.Contains(got, want) {
			t.Errorf("matching %v: %v has no %v", matching, got, want)
		}
	}
}
