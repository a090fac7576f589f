package trials_test

import (
	"fmt"

	"github.com/keybench/keybench/protocols/trials"
)

// Subject 0's template meets two probes of its own, and one of subject 2.
func ExampleScored_All() {
	scored := trials.Scored{
		Set: trials.Set{
			Claimed: []int32{0},
			Streams: []trials.Stream{{Claimed: 0, Typist: 0, Probe: 4, Count: 2}, {Claimed: 0, Typist: 2, Probe: 9, Count: 1}},
		},
		Scores: []float64{0.9, 0.8, 0.1},
	}
	for stream, scores := range scored.All() {
		fmt.Println("genuine:", stream.Genuine(), scores)
	}
	// Output:
	// genuine: true [0.9 0.8]
	// genuine: false [0.1]
}
