package meu_test

import (
	"slices"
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

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, meu.Source(), "", sample) }
