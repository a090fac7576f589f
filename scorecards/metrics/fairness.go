package metrics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Fairness compares groups as the KVC challenge does. A measure is NaN with one group, with an
// undefined rate, or where it would divide by 0.
type Fairness struct {
	// FDR, the fairness discrepancy rate, is 1 for equal rates, as is IR, the inequity rate.
	// GARBE, the Gini aggregation rate for biometric equitability, is then 0.
	FDR, IR, GARBE float64
}

// FairnessOf takes each group's FAR and FRR.
func FairnessOf(far, frr []float64) Fairness {
	if len(far) < 2 {
		return Fairness{math.NaN(), math.NaN(), math.NaN()}
	}
	spread := func(rates []float64) float64 { return slices.Max(rates) - slices.Min(rates) }
	ratio := func(rates []float64) float64 {
		if slices.Min(rates) == 0 {
			return math.NaN()
		}
		return slices.Max(rates) / slices.Min(rates)
	}
	return Fairness{1 - (spread(far)+spread(frr))/2, math.Sqrt(ratio(far) * ratio(frr)), (gini(far) + gini(frr)) / 2}
}

func gini(rates []float64) float64 {
	differences := 0.0
	for _, x := range rates {
		for _, y := range rates {
			differences += math.Abs(x - y)
		}
	}
	return differences / (2 * float64(len(rates)-1) * floats.Sum(rates))
}

// Gap is the difference between two groups' rates.
type Gap struct {
	// Higher and Lower number the groups.
	Higher, Lower int
	// Chance is the largest difference that chance could make.
	Difference, Chance float64
}

// Clear reports whether the difference is more than chance.
func (g Gap) Clear() bool { return g.Difference > g.Chance }

// ClearestGap finds the two groups whose difference is largest for its uncertainty, by Newcombe's combination
// of their intervals. The chance of a false finding is shared out among all pairs. It is not ok unless two groups have intervals.
func ClearestGap(rates []Rate, chance float64) (clearest Gap, ok bool) {
	var measured []int
	for group, rate := range rates {
		if _, _, has := rate.Interval(chance); has {
			measured = append(measured, group)
		}
	}
	if len(measured) < 2 {
		return Gap{}, false
	}
	under, over := make([]float64, len(rates)), make([]float64, len(rates))
	for _, group := range measured {
		low, high, _ := rates[group].Interval(chance / float64(len(measured)*(len(measured)-1)/2))
		under[group], over[group] = rates[group].Value()-low, high-rates[group].Value()
	}
	for _, a := range measured {
		for _, b := range measured {
			gap := Gap{a, b, rates[a].Value() - rates[b].Value(), math.Hypot(under[a], over[b])}
			if a != b && gap.Difference >= 0 && (!ok || gap.Difference*clearest.Chance > clearest.Difference*gap.Chance) {
				clearest, ok = gap, true
			}
		}
	}
	return clearest, ok
}
