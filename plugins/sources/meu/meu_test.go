package meu_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/plugins/sources/internal/sourcetest"
	"github.com/keybench/keybench/plugins/sources/meu"
)

const sample = `Subject,Hold .,Hold Shift,Hold Shift,DD ..Shift,DD Shift.Shift,Pressure .,Pressure Shift,Pressure Shift,AvH
1,80,90,70,200,300,0.1,0.2,0.3,80
2,50,50,50,100,100,0.1,0.1,0.1,50
1,81,91,71,201,301,0.25,0.500000000000001,0.75,81
`

func TestRead(t *testing.T) {
	got := sourcetest.MustRead(t, meu.Source(), sourcetest.Folder(t, "a.csv", sample), "")
	const want = `1|||1: . 0-80, shift 200-290, shift 500-570
1|||2: . 0-81, shift 201-292, shift 502-573
2|||1: . 0-50, shift 100-150, shift 200-250`
	if got.String() != want || !slices.Equal(got.Recordings["1|||2"].Channels["pressure"], []float64{0.25, 0.5, 0.75}) {
		t.Errorf("got %s with %v", got, got.Recordings["1|||2"].Channels)
	}
}

func TestColumnsInAnyOrder(t *testing.T) {
	names := strings.Split("Subject,Hold e,Hold Shift,Hold 5,Hold Shift,Hold r,DD e.Shift,DD Shift.5,DD 5.Shift,DD Shift.r,UD e.Shift,UD Shift.5,UD 5.Shift,UD Shift.r", ",")
	cells := strings.Split("1.0,80.0,90,70,60,50,200,300,400,500,120,210,330,440", ",")
	const want = "1|||1: e 0-80, shift 200-290, 5 500-570, shift 900-960, r 1400-1450"
	for seed := range uint64(30) {
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(names), func(i, j int) {
			names[i], names[j], cells[i], cells[j] = names[j], names[i], cells[j], cells[i]
		})
		content := strings.Join(names, ",") + "\n" + strings.Join(cells, ",") + "\n"
		if got := sourcetest.MustRead(t, meu.Source(), sourcetest.Folder(t, "a.csv", content), "").String(); got != want {
			t.Errorf("%s: got %s", content, got)
		}
	}
}

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, meu.Source(), "", sample) }
