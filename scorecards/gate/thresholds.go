package gate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/scorecards"
)

// MovedThresholds has each side's: fold A's, then fold B's.
type MovedThresholds struct {
	Baseline []float64 `json:"baseline"`
	New      []float64 `json:"new"`
}

func (t *MovedThresholds) String() string {
	return fmt.Sprintf("the thresholds went from %s to %s", spellThresholds(t.Baseline), spellThresholds(t.New))
}

func spellThresholds(thresholds []float64) string {
	return strings.ReplaceAll(fmt.Sprintf("%.6g", thresholds), " ", ", ")
}

// thresholds are those that are defined, as the method's user would set them.
func (s side) thresholds() (all []float64) {
	for _, fold := range s.Folds {
		all = append(all, fold.Used()...)
	}
	if s.method().Distances {
		floats.Scale(-1, all)
	}
	return all
}

func (e *Entry) checkThresholds(tolerance scorecards.Figure) {
	both := &MovedThresholds{e.before.thresholds(), e.after.thresholds()}
	if len(both.Baseline) == 0 {
		return
	} else if e.modelsWerePooled() {
		e.NotComparable = append(e.NotComparable, threshold)
		return
	}
	moved := math.Inf(1)
	if len(both.Baseline) == len(both.New) {
		moved = 0
		for i, was := range both.Baseline {
			moved = max(moved, math.Abs(both.New[i]-was))
		}
	}
	if moved > tolerance.Float()+scorecards.Noise {
		e.MovedThresholds = both
		e.fail("%s, beyond the tolerance of %g", both, tolerance.Float())
	} else if spellThresholds(both.Baseline) != spellThresholds(both.New) && (!e.drawsRandomNumbers() || moved > unsettled(both.Baseline)) {
		e.MovedThresholds = both
	}
}

// unsettled is a move too small to show where random numbers move every threshold a little. Neighbors in the list
// are the same threshold chosen on other subjects, so their gap is how well it is known.
func unsettled(thresholds []float64) (most float64) {
	for pair := range slices.Chunk(thresholds, 2) {
		most = max(most, min(slices.Max(pair)-slices.Min(pair), math.Abs(pair[0])/10))
	}
	return most
}
