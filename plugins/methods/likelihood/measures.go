package likelihood

import (
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// measure is one thing observed of each keystroke, or of each digraph: two keystrokes in a row.
type measure struct {
	kind kind
	// digraphs is 1 for a measure of digraphs, which are one fewer than the keystrokes, and otherwise 0.
	digraphs int
	at       func(a *sdk.Attempt, i int) float64
	// typical is assumed of people in general where there is no background. Channels have none,
	// since their units depend on the device.
	typical student
	// weight is the measure's part in a password's pattern score, or in the score of running text.
	weight float64
}

type kind int

const (
	hold kind = iota
	nextHold
	channel
	pressToPress
	flight
	releaseToRelease
)

// isGap says that the measure is a time between two keys.
func (m measure) isGap() bool { return m.kind >= pressToPress }

// touchChannels are used where every keystroke has them. Position and motion are left out: they
// tell screens and sittings apart as much as people.
var touchChannels = []string{"pressure", "size"}

const (
	// linearTime is the time, in milliseconds, around which warp turns from linear to logarithmic.
	// It is well above any clock's tick, so that the tick's size makes little difference.
	linearTime = 40
	// longestGap is what a time between keys approaches as it grows: the length of a pause says little.
	longestGap = 500
)

// warp is a logarithm for long times that also takes zero and negative ones.
func warp(milliseconds float64) float64 { return asinh(milliseconds / linearTime) }

func warpGap(milliseconds float64) float64 {
	return warp(milliseconds / (1 + math.Abs(milliseconds)/longestGap))
}

// asinh is math.Asinh for values that need no care for overflow, at half the cost.
func asinh(x float64) float64 {
	return math.Copysign(math.Log(math.Abs(x)+math.Sqrt(1+float64(x*x))), x)
}

func holdAt(a *sdk.Attempt, i int) float64         { return warp(a.Hold(i)) }
func nextHoldAt(a *sdk.Attempt, i int) float64     { return warp(a.Hold(i + 1)) }
func pressToPressAt(a *sdk.Attempt, i int) float64 { return warpGap(a.PressToPress(i)) }
func flightAt(a *sdk.Attempt, i int) float64       { return warpGap(a.Flight(i)) }
func releaseToReleaseAt(a *sdk.Attempt, i int) float64 {
	return warpGap(a.Flight(i) + a.Hold(i+1))
}

var (
	typicalHold   = student{warp(90), 0.3}
	typicalGap    = student{warpGap(220), 0.45}
	typicalFlight = student{warpGap(130), 0.85}
)

func passwordMeasures(channels []string) []measure {
	return append([]measure{
		{hold, 0, holdAt, typicalHold, 0.9},
		{pressToPress, 1, pressToPressAt, typicalGap, 0},
		{flight, 1, flightAt, typicalFlight, 0},
	}, channelMeasures(channels, 0, 0.15)...)
}

// textMeasures are all of digraphs. They repeat each other in part, for which their weights allow.
func textMeasures(channels []string) []measure {
	return append([]measure{
		{hold, 1, holdAt, typicalHold, 0.55},
		{nextHold, 1, nextHoldAt, typicalHold, 0.55},
		{pressToPress, 1, pressToPressAt, typicalGap, 0.4},
		{flight, 1, flightAt, typicalFlight, 0.6},
		{releaseToRelease, 1, releaseToReleaseAt, typicalGap, 0.4},
	}, channelMeasures(channels, 1, 0.5)...)
}

func channelMeasures(channels []string, digraphs int, weight float64) (measures []measure) {
	for _, name := range touchChannels {
		if slices.Contains(channels, name) {
			at := func(a *sdk.Attempt, i int) float64 { return a.Channels[name][i] }
			measures = append(measures, measure{kind: channel, digraphs: digraphs, at: at, weight: weight})
		}
	}
	return measures
}

// varies is false for a measure with one value throughout, as pressure has on many screens.
// Such a value fits better the longer the enrollment, which would move each subject's threshold.
func (m measure) varies(attempts []sdk.Attempt) bool {
	first := m.at(&attempts[0], 0)
	return slices.ContainsFunc(attempts, func(a sdk.Attempt) bool {
		return slices.ContainsFunc(m.appendValues(nil, &a), func(x float64) bool { return x != first })
	})
}

func (m measure) count(a *sdk.Attempt) int { return len(a.Keys) - m.digraphs }

// appendValues adds what the measure observes of an attempt.
func (m measure) appendValues(values []float64, a *sdk.Attempt) []float64 {
	for i := range m.count(a) {
		values = append(values, m.at(a, i))
	}
	return values
}

// pooled describes all of the measure's values in these attempts.
func (m measure) pooled(attempts []sdk.Attempt) student {
	var values []float64
	for i := range attempts {
		values = m.appendValues(values, &attempts[i])
	}
	return student{columns.Mean(values), columns.MeanDeviation(values)}
}

// assumed describes people in general without a background. On a channel they are taken to
// resemble the subject, with a wider spread.
func (m measure) assumed(enrollment []sdk.Attempt) student {
	if m.kind != channel {
		return m.typical
	}
	own := m.pooled(enrollment)
	return student{own.center, own.spread / ownShare}
}
