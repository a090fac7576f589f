package control_test

import (
	"math"
	"testing"

	"github.com/keybench/keybench/plugins/methods/control"
	"github.com/keybench/keybench/plugins/methods/internal/tryout"
	"github.com/keybench/keybench/plugins/sdk"
)

type ms = []float64

func TestClockOnlySeesTheTickAndNotTheSpeed(t *testing.T) {
	// Every tick divides 2000 ms. At 1000 ms, only that of 16 ms is half a period out.
	own := tryout.Typed("ab", ms{2000, 2000}, ms{100})
	model := tryout.Trained(t, control.ClockOnly(), sdk.Setup{})
	tryout.Near(t, tryout.Judge(t, model, []sdk.Attempt{own, own},
		tryout.Typed("yz", ms{0, 6000}, ms{777}),
		tryout.Typed("ab", ms{1000, 1000}, ms{100}),
		tryout.Typed("ab", ms{1000, 2000}, ms{100}),
	), ms{0, -2, -1}, 1e-9)
}

func TestKeysOnlySeesTheKeysAndNotTheTimes(t *testing.T) {
	quick, slow := ms{50, 50}, ms{900, 900}
	// With one added for each of 26 keys, the background's shares are 3/28 for a and 1/28 for b.
	model := tryout.Trained(t, control.KeysOnly(), sdk.Setup{}, []sdk.Attempt{tryout.Typed("aa", quick, quick)})
	own := tryout.Typed("bb", quick, quick)
	a, b := math.Log(200.0/204), math.Log((4*28+200.0)/204)
	tryout.Near(t, tryout.Judge(t, model, []sdk.Attempt{own, own},
		own, tryout.Typed("bb", slow, slow), tryout.Typed("ab", quick, quick),
	), ms{b, b, (a + b) / 2}, 1e-12)
}
