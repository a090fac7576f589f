package likelihood_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/methods/internal/tryout"
	"github.com/keybench/keybench/plugins/methods/likelihood"
	"github.com/keybench/keybench/plugins/sdk"
)

// scene is a kind of text and a size of background.
type scene struct {
	name                      string
	text                      sdk.Text
	length, typists, attempts int
}

var scenes = []scene{
	{"password", sdk.FixedText, 10, 12, 10},
	{"password alone", sdk.FixedText, 10, 0, 0},
	{"password, thinned background", sdk.FixedText, 10, 40, 1},
	{"paragraph", sdk.FixedText, 60, 12, 5},
	{"free text", sdk.FreeText, 50, 12, 5},
	{"free text alone", sdk.FreeText, 50, 0, 0},
	{"free text, thinned background", sdk.FreeText, 50, 40, 1},
}

func eachScene(t *testing.T, test func(*testing.T, scene)) {
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}

func (s scene) typing(typist int, seed uint64, count int) []sdk.Attempt {
	return tryout.Typing(typist, seed, s.text, count, s.length)
}

func (s scene) background() (typists [][]sdk.Attempt) {
	for i := range s.typists {
		typists = append(typists, s.typing(100+i, 0, s.attempts))
	}
	return typists
}

func (s scene) model(tb testing.TB) sdk.Model {
	return tryout.Trained(tb, likelihood.Method(), sdk.Setup{Text: s.text}, s.background()...)
}

func TestOneThresholdSeparatesDistinctTypistsAfterFiveAttempts(t *testing.T) {
	eachScene(t, func(t *testing.T, s scene) {
		model := s.model(t)
		var genuine, impostor []float64
		for typist := range 8 {
			own := s.typing(typist, 0, 5)
			genuine = append(genuine, tryout.Judge(t, model, own, s.typing(typist, 1, 10)...)...)
			impostor = append(impostor, tryout.Judge(t, model, own, s.typing(typist+1, 1, 10)...)...)
		}
		slices.Sort(genuine)
		slices.Sort(impostor)
		if low, high := genuine[1], impostor[len(impostor)-2]; !(low > high) {
			t.Errorf("genuine scores go down to %v and impostors' up to %v", low, high)
		}
	})
}

func TestAScoreDependsOnItsTemplateAndAttemptAlone(t *testing.T) {
	eachScene(t, func(t *testing.T, s scene) {
		own, probes := s.typing(1, 0, 6), slices.Concat(s.typing(1, 1, 3), s.typing(2, 1, 3))
		twin := probes[0]
		twin.Release = slices.Clone(twin.Release)
		twin.Release[3] += 20_000
		probes = append(probes, twin)

		used := s.model(t)
		tryout.Judge(t, used, s.typing(2, 0, 6), probes...)
		for i, score := range tryout.Judge(t, used, own, probes...) {
			if alone := tryout.Judge(t, s.model(t), own, probes[i])[0]; alone != score {
				t.Errorf("probe %d scores %v in a fresh process and %v in a used one", i, alone, score)
			}
		}
	})
}

func TestOnePauseDoesNotMakeAnImpostor(t *testing.T) {
	eachScene(t, func(t *testing.T, s scene) {
		paused := s.typing(1, 1, 1)[0]
		for i := 5; i < s.length; i++ {
			paused.Press[i], paused.Release[i] = paused.Press[i]+3e6, paused.Release[i]+3e6
		}
		scores := tryout.Judge(t, s.model(t), s.typing(1, 0, 20), append(s.typing(2, 1, 10), paused)...)
		if slices.Max(scores) != scores[10] {
			t.Errorf("the last score should be the highest: %v", scores)
		}
	})
}

func TestOneAttemptEnrolls(t *testing.T) {
	eachScene(t, func(t *testing.T, s scene) {
		scores := tryout.Judge(t, s.model(t), s.typing(1, 0, 1), slices.Concat(s.typing(1, 1, 10), s.typing(2, 1, 10))...)
		if genuine, impostor := columns.Median(scores[:10]), slices.Max(scores[10:]); !(genuine > impostor) {
			t.Errorf("the median genuine score is %v, and an impostor's best %v", genuine, impostor)
		}
	})
}

func TestTypingAtHalfTheSpeedStillLooksLikeItsTypist(t *testing.T) {
	for _, s := range []scene{{"password", sdk.FixedText, 20, 20, 10}, {"free text", sdk.FreeText, 50, 20, 5}} {
		var probes []sdk.Attempt
		for typist := range 10 {
			slow := s.typing(typist, 1, 1)[0]
			for i := range slow.Keys {
				slow.Press[i], slow.Release[i] = 2*slow.Press[i], slow.Release[i]+slow.Press[i]
			}
			probes = append(probes, slow)
		}
		model := s.model(t)
		for typist := range probes {
			if scores := tryout.Judge(t, model, s.typing(typist, 0, 10), probes...); slices.Max(scores) != scores[typist] {
				t.Errorf("%s: score %d should be the highest: %v", s.name, typist, scores)
			}
		}
	}
}

// touched gives the attempts a pressure near the level, and a size that never varies.
func touched(attempts []sdk.Attempt, level float64) []sdk.Attempt {
	for i := range attempts {
		pressure := make([]float64, len(attempts[i].Keys))
		for j := range pressure {
			pressure[j] = level * (1 + 0.1*math.Sin(float64(attempts[i].Release[j])))
		}
		attempts[i].Channels = map[string][]float64{"pressure": pressure, "size": slices.Repeat([]float64{0.3}, len(pressure))}
	}
	return attempts
}

func TestPressureCountsInAnyUnit(t *testing.T) {
	eachScene(t, func(t *testing.T, s scene) {
		scores := func(unit float64) []float64 {
			typists := s.background()
			for i := range typists {
				touched(typists[i], unit*(1+float64(i%6)/3))
			}
			model := tryout.Trained(t, likelihood.Method(), sdk.Setup{Text: s.text, Channels: []string{"pressure", "size"}}, typists...)
			return tryout.Judge(t, model, touched(s.typing(1, 0, 8), unit),
				touched(s.typing(1, 1, 1), unit)[0], touched(s.typing(1, 1, 1), 2*unit)[0])
		}
		small := scores(0.01)
		if !(small[0] > small[1]) {
			t.Errorf("the usual pressure scores %v, and twice that %v", small[0], small[1])
		}
		tryout.Near(t, scores(1000), small, 1e-4)
	})
}

func TestAConstantChannelChangesNoScore(t *testing.T) {
	eachScene(t, func(t *testing.T, s scene) {
		scores := func(channels ...string) []float64 {
			typists := s.background()
			for i := range typists {
				touched(typists[i], 1)
			}
			model := tryout.Trained(t, likelihood.Method(), sdk.Setup{Text: s.text, Channels: channels}, typists...)
			return tryout.Judge(t, model, touched(s.typing(1, 0, 8), 1), touched(s.typing(1, 1, 3), 1)...)
		}
		tryout.Near(t, scores("pressure", "size"), scores("pressure"), 0)
	})
}

func TestAnyTimesGetAFiniteScore(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		length := rapid.IntRange(2, 5).Draw(r, "length")
		// Few distinct values make for ties and constant columns.
		times := rapid.SliceOfN(rapid.SampledFrom([]float64{0, -8, 0.001, 80, 1e11}), length, length)
		attempts := func(least int) *rapid.Generator[[]sdk.Attempt] {
			return rapid.Custom(func(r *rapid.T) []sdk.Attempt {
				distinct := rapid.SliceOfN(rapid.Custom(func(r *rapid.T) sdk.Attempt {
					return tryout.Typed("abaca"[:length], times.Draw(r, "holds"), times.Draw(r, "gaps"))
				}), 1, 3).Draw(r, "distinct")
				return slices.Repeat(distinct, rapid.IntRange(least, 30).Draw(r, "repeats"))
			})
		}
		setup := sdk.Setup{Text: rapid.SampledFrom([]sdk.Text{sdk.FixedText, sdk.FreeText}).Draw(r, "text")}
		model := tryout.Trained(t, likelihood.Method(), setup, rapid.SliceOfN(attempts(1), 0, 3).Draw(r, "background")...)
		for _, score := range tryout.Judge(t, model, attempts(1).Draw(r, "own"), attempts(1).Draw(r, "probes")...) {
			if math.IsNaN(score) || math.IsInf(score, 0) {
				r.Fatalf("score %v", score)
			}
		}
	})
}

// BenchmarkFold times training, then 25 subjects who each meet everyone's probes.
func BenchmarkFold(b *testing.B) {
	for _, s := range []scene{{"password", sdk.FixedText, 11, 25, 200}, {"free text", sdk.FreeText, 50, 25, 30}} {
		b.Run(s.name, func(b *testing.B) {
			var probes []sdk.Attempt
			for typist := range s.typists {
				probes = append(probes, s.typing(typist, 1, s.attempts)...)
			}
			for b.Loop() {
				model := s.model(b)
				for typist := range s.typists {
					tryout.Judge(b, model, s.typing(typist, 0, s.attempts), probes...)
				}
			}
		})
	}
}
