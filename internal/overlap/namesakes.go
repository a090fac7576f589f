package overlap

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/datasets"
)

// Namesakes returns the ids that both datasets have, and whether those stand for the same people, as in one dataset that
// was split by session. They do if a subject's rhythm tends to be nearer to the namesake's than to the others'.
// Unrelated datasets show that less than once in 2,000, and fewer than six subjects never do.
func Namesakes(a, b *datasets.Dataset) (ids map[string]bool, samePeople bool) {
	const mostCompared, leastZ = 500, 3.3
	var subjects []string
	var inA [][]datasets.Recording
	for _, own := range bySubject(a.Recordings) {
		subjects, inA = append(subjects, own[0].Subject), append(inA, own)
	}
	ids, index := map[string]bool{}, datasets.NewSubjectIndex(subjects)
	var ours, theirs [][]float64
	for _, own := range bySubject(b.Recordings) {
		if namesake, known := index.Find(own[0].Subject); known {
			if ids[own[0].Subject] = true; len(ours) < mostCompared {
				ours, theirs = append(ours, rhythm(inA[namesake])), append(theirs, rhythm(own))
			}
		}
	}
	ours, theirs = ranked(ours), ranked(theirs)
	n, lead := float64(len(ours)), 0.0
	for i := range ours {
		own := floats.Distance(ours[i], theirs[i], 2)
		for _, other := range theirs {
			lead += float64(cmp.Compare(floats.Distance(ours[i], other, 2), own)) / n
		}
	}
	// Among strangers, each subject adds a number that is uniform from -1 to 1.
	return ids, lead > leastZ*math.Sqrt(n/3)
}

// rhythm is some quantiles of a subject's holds and of the times between presses.
func rhythm(own []datasets.Recording) (quantiles []float64) {
	holds, gaps := []float64{0}, []float64{0} // never empty
	for _, r := range own {
		for i := 1; i < r.Len(); i++ {
			holds, gaps = append(holds, float64(r.Hold(i))), append(gaps, float64(r.PressToPress(i-1)))
		}
	}
	for _, times := range [][]float64{holds, gaps} {
		slices.Sort(times)
		for _, p := range []float64{0.2, 0.5, 0.8} {
			quantiles = append(quantiles, stat.Quantile(p, stat.Empirical, times, nil))
		}
	}
	return quantiles
}

// ranked has each value's rank in its column, so that practice or another keyboard, which move everyone, do not count.
func ranked(rows [][]float64) (ranks [][]float64) {
	for _, row := range rows {
		rank := make([]float64, len(row))
		for _, other := range rows {
			for column := range row {
				rank[column] += float64(cmp.Compare(row[column], other[column]))
			}
		}
		ranks = append(ranks, rank)
	}
	return ranks
}
