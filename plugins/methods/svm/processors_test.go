package svm

import (
	"math/rand/v2"
	"testing"

	"github.com/keybench/keybench/plugins/methods/internal/tryout"
	"github.com/keybench/keybench/plugins/sdk"
)

// One bit of difference can send the solver down another path, and move scores by its tolerance.
// A baseline must hold on every processor, so these are exact.
func TestScoresAreTheSameOnEveryProcessor(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	rows := make([][]float64, 402)
	for i := range rows {
		for range 31 {
			rows[i] = append(rows[i], float64(rng.IntN(9000)+rng.IntN(9000)+2000*min(1, i/150))/100)
		}
	}
	for _, c := range []struct {
		method  sdk.Method
		options string
		want    []float64
	}{
		{OneClass(), "", []float64{-5.899482091175272, -0.3385404205932012}},
		{OneClass(), "nu=0.07", []float64{-0.6026931320643116, 0.0899632667084469}},
		{TwoClass(), "", []float64{-1.2478217269379066, -0.6404881576625259}},
		{TwoClass(), "mrmr=9,C=30", []float64{-1.8719753906176488, -1.8947321075059569}},
		{TwoClass(), "kernel=linear", []float64{-10.58056032573593, -1.1907620028383217}},
	} {
		template := tryout.Enroll(t, c.method, c.options, rows[:150], rows[150:400])
		tryout.Near(t, tryout.Score(t, template, rows[400:]...), c.want, 0)
	}
}
