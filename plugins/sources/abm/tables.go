package abm

import (
	"math"
	"math/rand/v2"
	"sync"
)

const (
	laplaceSteps = 1 << 11
	// Times run from e^1 to e^11 ms, that is from 3 ms to a minute.
	leastLog, greatestLog = 1, 11
	stepsPerLog           = 32
)

// tables stand in for the logarithms and exponentials that would take most of a keystroke's time.
type tables struct {
	laplaceQuantiles [laplaceSteps]float64
	exp              [greatestLog*stepsPerLog + 2]float64
	pause            [slots][slots]float64
}

var sharedTables = sync.OnceValue(func() *tables {
	t := &tables{}
	for i := range laplaceSteps / 2 {
		x := math.Log((float64(i) + 0.5) / (laplaceSteps / 2))
		t.laplaceQuantiles[2*i], t.laplaceQuantiles[2*i+1] = x, -x
	}
	for i := range t.exp {
		t.exp[i] = math.Exp(float64(i) / stepsPerLog)
	}
	for from := range pairs() {
		for to, p := range &pairs()[from] {
			t.pause[from][to] = strideTiming[p.stride].pause
		}
	}
	return t
})

// laplace has the shape of people's log times about their own medians, with tails that a normal lacks.
func (t *tables) laplace(random *rand.Rand) float64 {
	return t.laplaceQuantiles[random.Uint64()%laplaceSteps]
}

// ms undoes a logarithm, to within 0.013 %.
func (t *tables) ms(logMs float64) float64 {
	at := clip(logMs, leastLog, greatestLog) * stepsPerLog
	i := int(at)
	return t.exp[i] + (at-float64(i))*(t.exp[i+1]-t.exp[i])
}
