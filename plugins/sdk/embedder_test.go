package sdk

import (
	"slices"
	"testing"
)

// numbered are attempts of 50 keystrokes that differ in their last release alone.
func numbered(numbers ...int) []Attempt {
	attempts := make([]Attempt, len(numbers))
	for i, n := range numbers {
		attempts[i] = Attempt{Features: make([]float64, 5), Keys: make([]uint16, 50), Press: make([]int64, 50), Release: make([]int64, 50)}
		attempts[i].Release[49] = int64(n)
	}
	return attempts
}

// counting embeds an attempt as its number.
func counting(limit int, batches *[]int) *Embedder[int] {
	return NewEmbedder(limit, func(attempts []Attempt) (numbers []int, _ error) {
		*batches = append(*batches, len(attempts))
		for _, a := range attempts {
			numbers = append(numbers, int(a.Release[49]))
		}
		return numbers, nil
	})
}

func TestEmbedderIsRightWithinAnyLimitAndEmbedsOnceWithinALargeOne(t *testing.T) {
	for _, limit := range []int{1, 40, 1000} {
		var batches []int
		e, rng, seen := counting(limit, &batches), newRand(1), map[int]bool{}
		for range 20 {
			numbers := make([]int, rng.IntN(700))
			for i := range numbers {
				numbers[i] = rng.IntN(1000)
				seen[numbers[i]] = true
			}
			if got, err := e.Embed(numbered(numbers...)); err != nil || !slices.Equal(got, numbers) {
				t.Fatalf("limit %d: got %v, %v for %v", limit, got, err, numbers)
			}
		}
		embedded := 0
		for _, n := range batches {
			embedded += n
		}
		if len(e.places) > limit || len(e.kept) > limit || slices.Max(batches) > embedBatch || limit == 1000 && embedded != len(seen) {
			t.Errorf("limit %d: kept %d, and embedded %d attempts in the batches %v", limit, len(e.places), len(seen), batches)
		}
	}
}

func TestEmbedderTellsAttemptsApartByAnyField(t *testing.T) {
	var batches []int
	attempts := numbered(0, 0, 0, 0, 0, 0, 0)
	attempts[1].Features[0], attempts[2].Keys[3], attempts[3].Press[3] = 1, 1, 1
	attempts[4].Channels, attempts[5].Channels = map[string][]float64{"x": {1}}, map[string][]float64{"y": {1}}
	if _, err := counting(10, &batches).Embed(attempts); err != nil || !slices.Equal(batches, []int{6}) {
		t.Errorf("batches of %v, error %v", batches, err)
	}
}

func TestEmbedderRefusesTooFewEmbeddings(t *testing.T) {
	e := NewEmbedder(10, func([]Attempt) ([]int, error) { return []int{1}, nil })
	if _, err := e.Template(func(int) float64 { return 0 }).Score(numbered(1, 2)); err == nil {
		t.Error("one embedding served two attempts")
	}
}

func BenchmarkEmbedderTrial(b *testing.B) {
	attempts := numbered(newRand(1).Perm(1000)...)
	template := counting(1000, new([]int)).Template(func(n int) float64 { return float64(n) })
	for b.Loop() {
		if _, err := template.Score(attempts); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(attempts)), "ns/trial")
}
