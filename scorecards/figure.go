package scorecards

import (
	"encoding/json"
	"math"
)

// Noise is how far the same figure may differ between CPUs.
const Noise = 1e-9

// Figure is a number that may be undefined, which JSON spells null. The zero value is undefined,
// so that a missing figure never passes for 0.
type Figure struct {
	value   float64
	defined bool
}

// Of makes a Figure, which is undefined unless x is finite.
func Of(x float64) Figure {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return Figure{}
	}
	return Figure{x, true}
}

// Defined reports whether there is a number.
func (f Figure) Defined() bool { return f.defined }

// Float returns the number, or NaN.
func (f Figure) Float() float64 {
	if !f.defined {
		return math.NaN()
	}
	return f.value
}

// MarshalJSON implements json.Marshaler.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.defined {
		return []byte("null"), nil
	}
	return json.Marshal(f.value)
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *Figure) UnmarshalJSON(text []byte) error {
	x := math.NaN() // null leaves it so
	err := json.Unmarshal(text, &x)
	*f = Of(x)
	return err
}
