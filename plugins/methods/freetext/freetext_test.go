package freetext_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/plugins/methods/freetext"
	"github.com/keybench/keybench/plugins/methods/internal/tryout"
	"github.com/keybench/keybench/plugins/sdk"
)

type ms = []float64

func judge(t *testing.T, method sdk.Method, own []sdk.Attempt, probes ...sdk.Attempt) []float64 {
	t.Helper()
	return tryout.Judge(t, tryout.Trained(t, method, sdk.Setup{Text: sdk.FreeText}), own, probes...)
}

func TestITADHandWorked(t *testing.T) {
	// a is held for 10, 20, 30 and 40; b for 50 and 50; ab takes 100 and 200.
	own := []sdk.Attempt{tryout.Typed("aba", ms{10, 50, 20}, ms{100, 70}), tryout.Typed("aba", ms{30, 50, 40}, ms{200, 70})}
	tryout.Near(t, judge(t, freetext.ITAD(), own,
		tryout.Typed("ab", ms{25, 50}, ms{150}),
		tryout.Typed("ab", ms{35, 51}, ms{100}),
		tryout.Typed("az", ms{20, 50}, ms{150}), // only a was enrolled
	), ms{0.5, (0.25 + 0 + 0.25) / 3, 1.5 / 4}, 1e-12)
}

func TestGunettiPicardiHandWorked(t *testing.T) {
	// The means are ab 100, bc 200 and cd 300.
	holds := ms{1, 1, 1, 1}
	own := []sdk.Attempt{tryout.Typed("abcd", holds, ms{90, 200, 250}), tryout.Typed("abcd", holds, ms{110, 200, 350})}
	tryout.Near(t, judge(t, freetext.GunettiPicardi(), own,
		tryout.Typed("abcd", holds, ms{125, 160, 300}), // a ratio of exactly 1.25 is alike
		tryout.Typed("abcd", holds, ms{300, 200, 100}), // reversed: 4 moves of 4
		tryout.Typed("abcd", holds, ms{100, 245, 244}), // one swap: 2 moves of 4
		tryout.Typed("abab", holds, ms{50, 999, 150}),  // ab averages 100, and ba is not shared
		tryout.Typed("ab", holds, ms{-5}),
	), ms{0, -1 - 2.0/3, -0.5, 0, -1}, 1e-12)
}

func TestRefusesWhereNothingIsShared(t *testing.T) {
	ab := tryout.Typed("ab", ms{80, 80}, ms{100})
	for _, method := range []sdk.Method{freetext.ITAD(), freetext.GunettiPicardi()} {
		if score := judge(t, method, []sdk.Attempt{ab, ab}, tryout.Typed("yz", ms{80, 80}, ms{100}))[0]; !math.IsNaN(score) {
			t.Errorf("%s scores %v", method.Name, score)
		}
	}
}

func TestAnAttemptIsThePerfectMatchForItself(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		times := rapid.SliceOfN(rapid.Float64Range(-20, 2000), 8, 8)
		a := tryout.Typed("abcdefgh", times.Draw(r, "holds"), times.Draw(r, "gaps"))
		other := tryout.Typed("abcdefgh", times.Draw(r, "other holds"), times.Draw(r, "other gaps"))
		itad := judge(t, freetext.ITAD(), []sdk.Attempt{a, a}, a, other)
		gunetti := judge(t, freetext.GunettiPicardi(), []sdk.Attempt{a, a}, a, other)
		if itad[0] != 0.5 || itad[1] < 0 || itad[1] > 0.5 || gunetti[0] != 0 || gunetti[1] < -2 || gunetti[1] > 0 {
			r.Errorf("itad scores %v and gunetti-picardi %v", itad, gunetti)
		}
	})
}
