package overlap

import (
	"testing"

	"github.com/keybench/keybench/datasets"
)

// paced has people who each type at a speed of their own, which the second seed chooses.
func paced(typing, speeds uint64, subjects int) *datasets.Dataset {
	d, pace := people(typing, subjects, 1, 30), people(speeds, subjects, 1, 9)
	for i, r := range d.Recordings {
		hold, gap := pace.Recordings[i].Press[8]%997, pace.Recordings[i].Release[7]%991
		for j := range r.Keys {
			r.Press[j], r.Release[j] = r.Press[j]*(500+gap), r.Press[j]*(500+gap)+r.Hold(j)*(500+hold)
		}
	}
	return d
}

func TestNamesakesAreTheSamePeopleOnlyIfTheyTypeAlike(t *testing.T) {
	if ids, same := Namesakes(paced(1, 3, 40), paced(2, 3, 30)); len(ids) != 30 || !same {
		t.Errorf("got %d namesakes, and %v for the same people", len(ids), same)
	}
	mistaken := 0
	for seed := range uint64(1000) {
		if _, same := Namesakes(paced(4*seed, 4*seed+1, 12), paced(4*seed+2, 4*seed+3, 12)); same {
			mistaken++
		}
	}
	if mistaken > 2 {
		t.Errorf("%d of 1,000 pairs of unrelated datasets were taken for one", mistaken)
	}
}
