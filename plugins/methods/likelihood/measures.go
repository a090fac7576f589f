package likelihood

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// measure is one thing observed of each keystroke, or of each gap between two.
type measure struct {
	// gaps is 1 for a measure of gaps, which are one fewer than the keystrokes, and otherwise 0.
	gaps int
	at   func(a *sdk.Attempt, i int) float64
	// typical is assumed of people in general where there is no background. Channels have none,
	// since their units depend on the device.
	typical bell
	// weight is the measure's part in the score of running text. Press-to-press and flight
	// say much the same, so they share one part.
	weight float64
}

// The timings' places among the measures, and their number.
const (
	hold = iota
	pressToPress
	flight
	timings
)

// touchChannels are used where every keystroke has them. Position and motion are left out: they
// tell screens and sittings apart as much as people.
var touchChannels = []string{"pressure", "size"}

// knee is the time, in milliseconds, around which warp turns from linear to logarithmic. It is
// well above any clock's tick, so that the tick's size makes little difference.
const knee = 40

// warp is a logarithm for long times that also takes zero and negative ones.
func warp(milliseconds float64) float64 { return asinh(milliseconds / knee) }

// asinh is math.Asinh for values that need no care for overflow, at half the cost.
func asinh(x float64) float64 { return math.Copysign(math.Log(math.Abs(x)+math.Sqrt(1+x*x)), x) }

func measuresFor(channels []string) []measure {
	measures := []measure{
		hold: {
			at:      func(a *sdk.Attempt, i int) float64 { return warp(a.Hold(i)) },
			typical: bell{warp(90), 0.3}, weight: 1,
		},
		pressToPress: {
			gaps: 1, at: func(a *sdk.Attempt, i int) float64 { return warp(a.PressToPress(i)) },
			typical: bell{warp(220), 0.6}, weight: 0.4,
		},
		flight: {
			gaps: 1, at: func(a *sdk.Attempt, i int) float64 { return warp(a.Flight(i)) },
			typical: bell{warp(130), 1}, weight: 0.6,
		},
	}
	for _, name := range touchChannels {
		if slices.Contains(channels, name) {
			measures = append(measures, measure{
				at: func(a *sdk.Attempt, i int) float64 { return a.Channels[name][i] }, weight: 0.5,
			})
		}
	}
	return measures
}

// varying leaves out the measures that have one value throughout, as pressure has on many screens.
// Such a value fits better the longer the enrollment, which would move each subject's threshold.
func varying(measures []measure, attempts []sdk.Attempt) []measure {
	return slices.DeleteFunc(slices.Clone(measures), func(m measure) bool {
		first := m.at(&attempts[0], 0)
		return !slices.ContainsFunc(attempts, func(a sdk.Attempt) bool {
			return slices.ContainsFunc(m.appendValues(nil, &a), func(x float64) bool { return x != first })
		})
	})
}

func (m measure) count(a *sdk.Attempt) int { return len(a.Keys) - m.gaps }

// appendValues adds what the measure observes of an attempt.
func (m measure) appendValues(values []float64, a *sdk.Attempt) []float64 {
	for i := range m.count(a) {
		values = append(values, m.at(a, i))
	}
	return values
}

// pooled describes all of the measure's values in these attempts.
func (m measure) pooled(attempts []sdk.Attempt) bell {
	var values []float64
	for i := range attempts {
		values = m.appendValues(values, &attempts[i])
	}
	return bell{columns.Mean(values), columns.MeanDeviation(values)}
}

// assumed describes people in general without a background. On a channel they are taken to
// resemble the subject, with a wider spread.
func (m measure) assumed(enrollment []sdk.Attempt) bell {
	if m.typical != (bell{}) {
		return m.typical
	}
	own := m.pooled(enrollment)
	return bell{own.center, own.spread / ownShare}
}
