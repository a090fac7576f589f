package abm

import (
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/datasets/keys"
	"github.com/keybench/keybench/plugins/sdk"
)

// typing gathers a subject's times, in milliseconds.
type typing struct {
	holds, intervals     []float64
	overlaps, backspaces float64
}

func bySubject(recordings []sdk.Recording) map[string]*typing {
	subjects := map[string]*typing{}
	for _, r := range recordings {
		s := subjects[r.Subject]
		if s == nil {
			s = &typing{}
			subjects[r.Subject] = s
		}
		for i, k := range r.Keystrokes {
			s.holds = append(s.holds, float64(k.Release-k.Press)/1000)
			if keys.Name(k.Key) == keys.Backspace {
				s.backspaces++
			}
			if i == 0 {
				continue
			}
			s.intervals = append(s.intervals, float64(k.Press-r.Keystrokes[i-1].Press)/1000)
			if k.Press < r.Keystrokes[i-1].Release {
				s.overlaps++
			}
		}
	}
	return subjects
}

func quantile(p float64, x []float64) float64 {
	return stat.Quantile(p, stat.LinInterp, slices.Sorted(slices.Values(x)), nil)
}

// aalto holds the 10th, 50th and 90th percentiles over 202 typists of Dhakal et al., CHI 2018.
var aalto = []struct {
	name    string
	real    [3]float64
	isShare bool
	of      func(*typing) float64
}{
	{"median hold", [3]float64{77, 101, 129}, false, func(s *typing) float64 { return quantile(0.5, s.holds) }},
	{"median press-to-press", [3]float64{112, 188, 263}, false, func(s *typing) float64 { return quantile(0.5, s.intervals) }},
	{"overlapping keys", [3]float64{.04, .14, .44}, true, func(s *typing) float64 { return s.overlaps / float64(len(s.intervals)) }},
	{"backspaces", [3]float64{.02, .05, .11}, true, func(s *typing) float64 { return s.backspaces / float64(len(s.holds)) }},
}

func TestPercentilesAreThoseOfRealTypists(t *testing.T) {
	t.Run("default", func(t *testing.T) { checkPercentiles(t, generated(t, "")) })
	t.Run("large", func(t *testing.T) { checkPercentiles(t, generated(t, "subjects=2000,sessions=1,keystrokes=500")) })
}

func checkPercentiles(t *testing.T, recordings []sdk.Recording) {
	subjects := slices.Collect(maps.Values(bySubject(recordings)))
	for _, measure := range aalto {
		values := make([]float64, len(subjects))
		for i, s := range subjects {
			values[i] = measure.of(s)
		}
		for i, p := range []float64{0.1, 0.5, 0.9} {
			got, want := quantile(p, values), measure.real[i]
			allowed := 0.15 * want
			if measure.isShare {
				allowed = 0.05
			}
			t.Logf("%s, percentile %.0f: generated %.3g, real %g", measure.name, 100*p, got, want)
			if math.Abs(got-want) > allowed {
				t.Errorf("that is off by more than %.3g", allowed)
			}
		}
	}
}

func TestWPMSetsTheSpeed(t *testing.T) {
	for given, want := range map[string]float64{`{"wpm":30}`: 30, `{"wpm":60}`: 60, `{"wpm":90}`: 90} {
		var characters, minutes float64
		for _, r := range generated(t, "subjects=100,sessions=1,agents="+given) {
			for _, k := range r.Keystrokes {
				switch k.Key {
				case shift.name:
				case backspace.name:
					characters--
				default:
					characters++
				}
			}
			minutes += float64(r.Keystrokes[len(r.Keystrokes)-1].Release) / 60e6
		}
		if got := characters / 5 / minutes; math.Abs(got/want-1) > 0.1 {
			t.Errorf("%s types %.1f words a minute", given, got)
		}
	}
}

// pairTimes gives the mean log interval of each letter pair, less the same mean for another typist.
func pairTimes(r, other sdk.Recording) map[string]float64 {
	logTimes := func(r sdk.Recording) map[string][]float64 {
		times := map[string][]float64{}
		for i, k := range r.Keystrokes[1:] {
			if before := r.Keystrokes[i]; len(before.Key) == 1 && len(k.Key) == 1 {
				times[before.Key+k.Key] = append(times[before.Key+k.Key], math.Log(float64(k.Press-before.Press)))
			}
		}
		return times
	}
	differences, others := map[string]float64{}, logTimes(other)
	for pair, times := range logTimes(r) {
		if len(times) >= 20 && len(others[pair]) >= 20 {
			differences[pair] = stat.Mean(times, nil) - stat.Mean(others[pair], nil)
		}
	}
	return differences
}

func TestHabitsLastOnlyInThePopulation(t *testing.T) {
	for preset, lasting := range map[string]bool{"population": true, "paper": false} {
		r := generated(t, `agents={"hand":"right"},subjects=2,sessions=2,keyboards=laptop,keystrokes=30000,preset=`+preset)
		var first, second []float64
		later := pairTimes(r[1], r[3])
		for pair, x := range pairTimes(r[0], r[2]) {
			if y, ok := later[pair]; ok {
				first, second = append(first, x), append(second, y)
			}
		}
		if c := stat.Correlation(first, second, nil); lasting && !(c > 0.7) || !lasting && !(c < 0.3) {
			t.Errorf("%s: two typists' differences on %d key pairs correlate at %.2f between sessions", preset, len(first), c)
		}
	}
}
