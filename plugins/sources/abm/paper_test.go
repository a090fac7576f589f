package abm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestPaperFlightsFollowTheFormula(t *testing.T) {
	const agent = `preset=paper,keyboards=laptop,sessions=1000,samples=1,agents={"agility":0.8,"fatigue":0,"hand":"left"},text=`
	for text, want := range map[string]float64{
		"qp": 120 * (0.5 + 9.0/2) / 0.8,
		"ff": 120 * (0.5 + 0.2/2) * 0.9 / 0.8,
		"re": 120 * (0.5 + 1.0/2) * 0.9 * 0.85 / 0.8,
		"ht": 120 * (0.5 + math.Hypot(1.25, 1)/2) * 0.85 / 0.8,
		"um": 120 * (0.5 + math.Hypot(0.75, 2)/2) * 1.05 / 0.8,
		"z ": 120 * (0.5 + math.Hypot(4.75, 1)/2) / 0.8,
	} {
		var flights []float64
		for _, r := range generated(t, agent+text+"x") {
			flights = append(flights, float64(r.Keystrokes[1].Press-r.Keystrokes[0].Release)/1000)
		}
		if got := stat.Mean(flights, nil); math.Abs(got/want-1) > 0.02 {
			t.Errorf("%q: mean flight %.1f ms, want %.1f", text, got, want)
		}
	}
}

func TestPaperHoldsPausesAndCorrections(t *testing.T) {
	times := map[string][]float64{}
	typed := generated(t, `preset=paper,keyboards=mechanical,sessions=1,keystrokes=100000,agents={"fatigue":1,"error_rate":0.1}`)[0].Keystrokes
	for i, k := range typed[1:] {
		add := func(what string, x float64) { times[what] = append(times[what], x) }
		hold, flight := float64(k.Release-k.Press)/1000, float64(k.Press-typed[i].Release)/1000
		if flight < 0 {
			t.Fatalf("keystroke %d overlaps the one before", i+1)
		}
		if k.Key == backspace.name {
			add("backspace hold", hold)
		} else {
			add("tired hold", hold)
		}
		switch before := typed[i].Key; {
		case before == space.name:
			add("after space", flight)
		case before == backspace.name && k.Key == backspace.name:
			add("between backspaces", flight)
		case before == backspace.name:
			add("after backspaces", flight)
		}
	}
	bursts, spaces := float64(len(times["after backspaces"])), float64(len(times["after space"]))
	typedLetters := float64(len(times["tired hold"])) - spaces
	times["burst"] = []float64{float64(len(times["backspace hold"])) / bursts}
	times["error rate"] = []float64{bursts / typedLetters}
	times["word"] = []float64{typedLetters / spaces}
	for what, want := range map[string]float64{
		"tired hold": 60 / 0.7, "backspace hold": 40, "after space": 200, "between backspaces": 30, "after backspaces": 5,
		"burst": 3.5, "error rate": 0.1, "word": 4.2,
	} {
		if got := stat.Mean(times[what], nil); !(math.Abs(got/want-1) < 0.03) {
			t.Errorf("%s: mean %.3f, want %.3f", what, got, want)
		}
	}
}
