package gate

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/keybench/keybench/scorecards"
)

const (
	// falseAlarms is the share of harmless changes that all of a gate's figures together may fail. It is well under
	// the 5 % aimed at, since a standard error from few subjects is itself uncertain, and subjects are judged too.
	falseAlarms = 0.003
	// mostBinomialErrors caps a paired standard error, since a harm that hits people unevenly widens its own.
	// Random numbers move a figure less than fresh trials would, were those independent, or not much more.
	mostBinomialErrors = 3
	// unpairedFRR is what chance explains of the FRR at 1 % FAR where there are no subjects to pair.
	unpairedFRR = 0.15
	// mostSpreads of the baseline's seeds cap the spread of both sides, since a harm that hits seeds unevenly widens that too.
	mostSpreads = 3
	// enoughDegrees of freedom let the seeds speak alone, as with three on each side.
	enoughDegrees = 4
)

// mostChance caps the allowance. Few trials or seeds could otherwise excuse a loss that nobody would accept, and other
// draws seldom move a figure so far even with ten subjects of five trials.
var mostChance = map[string]float64{eer: 0.05, frrAtFAR: 0.3}

// drawsRandomNumbers is true unless both sides were seen not to.
func (e *Entry) drawsRandomNumbers() bool {
	return e.before.drawsBeside(e.after) || e.after.drawsBeside(e.before)
}

func (s side) drawsBeside(other side) bool {
	switch {
	case s.Deterministic || s.card.Schema == 1: // which did not look, so there the other side decides
		return false
	case !s.NoDraws:
		return true
	case len(s.otherSeeds) > 0: // they show whether it reads the run's seed
		return slices.ContainsFunc(s.otherSeeds, func(r *scorecards.Result) bool { return r.EER != s.EER })
	}
	return s.card.Seed != other.card.Seed
}

// standardErrorsFor shares falseAlarms out among two figures of each set of scores that chance can move.
func standardErrorsFor(entries []Entry) float64 {
	tests := 0
	for _, e := range entries {
		if own := e.after.BySubject; own != nil && own.SameAs == "" && e.drawsRandomNumbers() {
			tests += 2
		}
	}
	return -distuv.UnitNormal.Quantile(falseAlarms / float64(max(2, tests)))
}

// chance is how far other random numbers alone could move a figure. It is undefined where none is allowed for.
func (e *Entry) chance(m metric, k int) scorecards.Figure {
	switch {
	case !e.drawsRandomNumbers():
	case m.Name == frrAtFAR:
		return cmp.Or(scorecards.Of(e.reach(m, 0)), scorecards.Of(unpairedFRR))
	case e.after.method().SelfReported: // nothing says that a file's scores come from random numbers
	case m.Name == eer:
		return scorecards.Of(e.reach(m, 0))
	case m.Name == hter:
		return scorecards.Of(float64(k) * e.reach(m, 1))
	}
	return scorecards.Figure{}
}

// reach is how far apart the two sides' means may lie, or NaN without subjects to pair.
func (e *Entry) reach(m metric, k int) float64 {
	before, after := e.before.values(m, k), e.after.values(m, k)
	paired := e.pairedError(m) / math.Sqrt2
	reach := e.standardErrors * paired
	// Only seeds show what moves all subjects at once, such as a network's first weights.
	if degrees := float64(len(before) + len(after) - 2); degrees > 0 {
		sd := math.Sqrt((sumOfSquares(before) + sumOfSquares(after)) / degrees)
		if len(before) > 2 || e.before.Deterministic { // two seeds say too little
			usual := mostSpreads * math.Sqrt(sumOfSquares(before)/float64(max(1, len(before)-1)))
			if paired > usual {
				usual = paired
			}
			sd = min(sd, usual)
		}
		t := distuv.StudentsT{Sigma: 1, Nu: degrees}.Quantile(distuv.UnitNormal.CDF(e.standardErrors))
		if bySeeds := sd * min(t, 2*e.standardErrors); degrees >= enoughDegrees || !(reach > bySeeds) {
			reach = bySeeds
		}
	}
	return reach * math.Sqrt(1/float64(len(before))+1/float64(len(after)))
}

func sumOfSquares(values []float64) float64 {
	return stat.PopVariance(values, nil) * float64(len(values))
}

// weighing says how a figure follows, for small changes, from the errors at some thresholds.
type weighing struct {
	errors func(scorecards.Subject) scorecards.Errors
	// frr and far are the rates there, which count with these weights.
	frr, far, frrWeight, farWeight float64
}

func (e *Entry) weighing(m metric) weighing {
	mean := func(name string) float64 {
		return min(1, max(0, (named(name).Of(e.before.Result).Float()+named(name).Of(e.after.Result).Float())/2))
	}
	switch m.Name {
	case eer:
		return weighing{func(s scorecards.Subject) scorecards.Errors { return s.AtEER }, mean(eer), mean(eer), 0.5, 0.5}
	case hter:
		return weighing{func(s scorecards.Subject) scorecards.Errors { return s.Decided }, mean("frr"), mean("far"), 0.5, 0.5}
	}
	// A false acceptance more raises the threshold, and costs rejections by the slope of a straight DET curve.
	density := func(rate float64) float64 { return distuv.UnitNormal.Prob(distuv.UnitNormal.Quantile(rate)) }
	return weighing{func(s scorecards.Subject) scorecards.Errors { return s.AtFAR }, mean(frrAtFAR), 0.01, 1, density(mean(frrAtFAR)) / density(0.01)}
}

// pairedError is the standard error of the change from one run to another. The change is a sum over the
// subjects, each of whose templates draws its own numbers, so their spread gives it.
func (e *Entry) pairedError(m metric) float64 {
	before, after := e.before.subjects(), e.after.subjects()
	if before == nil || after == nil || len(after.Sample) < 2 || e.after.Trials == nil {
		return math.NaN()
	} else if maps.Equal(before.Sample, after.Sample) {
		return 0 // the draws were the same
	}
	w, genuine, impostor := e.weighing(m), float64(e.after.Trials.Genuine), float64(e.after.Trials.Impostor)
	perRejection, perAcceptance := w.frrWeight/genuine, w.farWeight/impostor
	var parts []float64
	for _, id := range slices.Sorted(maps.Keys(after.Sample)) {
		was, is := w.errors(before.Sample[id]), w.errors(after.Sample[id])
		parts = append(parts, perRejection*float64(is.Rejected-was.Rejected)+perAcceptance*float64(is.Accepted-was.Accepted))
	}
	ofRejections, ofAcceptances := perRejection*perRejection*genuine*w.frr*(1-w.frr), perAcceptance*perAcceptance*impostor*w.far*(1-w.far)
	// No spread among subjects shows how the threshold itself moves with the few trials that set it.
	unseen := 2*perRejection*perRejection + ofAcceptances
	paired := float64(after.Subjects) * stat.Variance(parts, nil)
	return math.Sqrt(unseen + min(paired, mostBinomialErrors*mostBinomialErrors*2*(ofRejections+ofAcceptances)))
}
