package panel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomLanes(rng *rand.Rand, n int, scale float64) []Lanes {
	values := make([]Lanes, n)
	for i := range values {
		for lane := range values[i] {
			values[i][lane] = scale * rng.Float64()
		}
	}
	return values
}

func agree(t *testing.T, name string, got, want Lanes) {
	t.Helper()
	for lane := range got {
		if got[lane] != want[lane] {
			t.Fatalf("%s: lane %d is %v, want %v", name, lane, got[lane], want[lane])
		}
	}
}

func TestHandWorked(t *testing.T) {
	p := Pack([][]float64{{1, 2}, {4, 6}})[0]
	var distances, sums Lanes
	p.SquaredDistances(&distances, []float64{1, 2})
	WeightedSum(&sums, p, []float64{10, 1})
	if [3]float64(distances[:]) != [3]float64{0, 25, 5} || [3]float64(sums[:]) != [3]float64{12, 46, 0} {
		t.Errorf("distances %v, sums %v", distances[:3], sums[:3])
	}
	values := []Lanes{{0, 2, 1e300, math.Inf(1)}}
	Decay(values, 0.5)
	if got := values[0]; got[0] != 1 || math.Abs(got[1]-1/math.E) > 1e-14 || !(got[2] < 1e-250) || got[3] != got[2] {
		t.Errorf("decayed to %v", got[:4])
	}
}

func TestVectorAndPortablePathsAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for width := range Size + 1 {
		p, point := randomLanes(rng, width, 10), randomLanes(rng, 1, 10)[0]
		got, want := point, point
		squaredDistances(&got, p, point[:width])
		squaredDistancesPortable(&want, p, point[:width])
		agree(t, "squared distances", got, want)

		weightedSum(&got, p, point[:width])
		weightedSumPortable(&want, p, point[:width])
		agree(t, "weighted sum", got, want)

		decayed := randomLanes(rng, width, math.Pow(1.4, float64(width)))
		exact := append([]Lanes(nil), decayed...)
		decay(decayed, 0.3)
		decayPortable(exact, 0.3)
		for i := range decayed {
			agree(t, "decay", decayed[i], exact[i])
		}
	}
}

func TestDecayIsTheExponential(t *testing.T) {
	xs := randomLanes(rand.New(rand.NewPCG(1, 3)), 100, 600)
	decayed := append([]Lanes(nil), xs...)
	Decay(decayed, 1)
	for i := range xs {
		for lane, x := range xs[i] {
			if got, want := decayed[i][lane], math.Exp(-x); !(math.Abs(got-want) <= 1e-12*want) {
				t.Fatalf("exp(-%v) is %v, want %v", x, got, want)
			}
		}
	}
}
