package likelihood

import (
	"cmp"
	"math"
	"slices"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
)

const (
	// A histogram has this many knots a side, which reach this many spreads from everyone's center.
	knots, knotReach = 8, 2.4
	// commonKeys is the number of keys whose holds are summarized one by one.
	commonKeys = 24
	// meanShrinkage is the number of values at which the mean for a key or a movement is believed by half.
	meanShrinkage = 2
	// softLimit, in the attempt's own mean deviations, is what a value's part in such a mean approaches as it grows.
	softLimit = 2.5
	// longestDeviation, in spreads, is the most that a value adds to that mean deviation.
	longestDeviation = 5
)

// jointKinds are the pairs of measures that get a histogram. Between them, they show how keys overlap.
var jointKinds = [...][2]kind{{hold, pressToPress}, {nextHold, flight}, {nextHold, releaseToRelease}}

// habitKeys are those whose frequency tells how a person types, and little of what they write.
var habitKeys = [...]string{"shift", "caps_lock", "backspace"}

// summarizer describes an attempt of running text by a row of fixed length. A row shows what a profile
// leaves out: how the measures go together, and the shapes of their distributions.
type summarizer struct {
	measures   []measure
	vocabulary *vocabulary
	// joint has the numbers of each histogram's measures.
	joint [][2]int
	// keyRanks numbers the keys from the background's most common one.
	keyRanks []int
}

func newSummarizer(measures []measure, v *vocabulary, typed []float64) *summarizer {
	s := &summarizer{measures: measures, vocabulary: v, keyRanks: make([]int, len(v.keyNames))}
	find := func(k kind) int { return slices.IndexFunc(measures, func(m measure) bool { return m.kind == k }) }
	for _, kinds := range jointKinds {
		if x, y := find(kinds[0]), find(kinds[1]); x >= 0 && y >= 0 {
			s.joint = append(s.joint, [2]int{x, y})
		}
	}
	counts, keys := make([]float64, len(v.keyNames)), make([]int, len(v.keyNames))
	for number, count := range typed {
		counts[v.digraphs[number][firstKey]] += count
	}
	for key := range keys {
		keys[key] = key
	}
	slices.SortFunc(keys, func(a, b int) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(v.keyNames[a], v.keyNames[b]))
	})
	for rank, key := range keys {
		s.keyRanks[key] = rank
	}
	return s
}

func (s *summarizer) summarizeEach(passages []passage) [][]float64 {
	rows := make([][]float64, len(passages))
	for i, text := range passages {
		rows[i] = s.summarize(text)
	}
	return rows
}

func (s *summarizer) summarize(text passage) []float64 {
	row := make([]float64, 0, len(s.joint)*knots*knots+len(s.measures)*(movements+2)+commonKeys+len(habitKeys))
	for _, pair := range s.joint {
		row = append(row, make([]float64, knots*knots)...)
		addHistogram(row[len(row)-knots*knots:], text.values[pair[0]], text.values[pair[1]], text.weights)
	}
	keys, moves := make([]int, len(text.digraphs)), make([]int, len(text.digraphs))
	var habits [len(habitKeys)]float64
	total := 0.0
	for i, number := range text.digraphs {
		d := &s.vocabulary.digraphs[number]
		keys[i], moves[i], total = s.keyRanks[d[firstKey]], int(d[movement]), total+text.weights[i]
		if habit := slices.Index(habitKeys[:], s.vocabulary.keyNames[d[firstKey]]); habit >= 0 {
			habits[habit] += text.weights[i]
		}
	}
	// The root of a share varies about as much whatever its size.
	row = append(row, habits[:]...)
	for j, weight := range row {
		row[j] = math.Sqrt(weight / total)
	}
	for m, residuals := range text.residuals {
		own, pattern := patternAboutMedian(residuals)
		row = appendMeans(append(row, own.center, math.Log(own.spread)), pattern, text.weights, moves, movements)
		if s.measures[m].kind == hold {
			row = appendMeans(row, pattern, text.weights, keys, commonKeys)
		}
	}
	return row
}

// addHistogram shares each point's weight among the four knots around it, so that a clock's tick moves little of it.
func addHistogram(histogram, xs, ys, weights []float64) {
	locate := func(x float64) (knot int, beyond float64) {
		place := float64(min(max(x/knotReach+1, 0), 2) * (knots - 1) / 2)
		knot = min(int(place), knots-2)
		return knot, place - float64(knot)
	}
	for i, w := range weights {
		x, right := locate(xs[i])
		y, up := locate(ys[i])
		for side, share := range [...]float64{w * (1 - right), w * right} {
			histogram[(x+side)*knots+y] += float64(share * (1 - up))
			histogram[(x+side)*knots+y+1] += float64(share * up)
		}
	}
}

// patternAboutMedian describes the values, and gives each one's bounded distance from their median.
func patternAboutMedian(values []float64) (own student, pattern []float64) {
	pattern = slices.Clone(values)
	own = student{columns.Median(pattern), 1}
	for _, x := range values {
		own.spread += min(math.Abs(x-own.center), longestDeviation)
	}
	own.spread /= float64(len(values) + 1)
	for i, x := range values {
		z := own.standardize(x)
		pattern[i] = z / (1 + math.Abs(z)/softLimit)
	}
	return own, pattern
}

// appendMeans adds the values' shrunken mean for each of the first n classes.
func appendMeans(row, values, weights []float64, classes []int, n int) []float64 {
	sums, counts := make([]float64, n), make([]float64, n)
	for i, class := range classes {
		if class < n {
			sums[class] += float64(weights[i] * values[i])
			counts[class] += weights[i]
		}
	}
	for class, sum := range sums {
		row = append(row, sum/(counts[class]+meanShrinkage))
	}
	return row
}
