package forest

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
	"github.com/keybench/keybench/plugins/methods/internal/tryout"
)

func TestSeparableClasses(t *testing.T) {
	own, background := slices.Repeat([][]float64{{7, 10}}, 30), slices.Repeat([][]float64{{7, 20}}, 60)
	template := tryout.Enroll(t, Method(), "", own, background)
	probes := [][]float64{{0, -1e9}, {0, 15}, {0, 15.001}, {0, 1e9}}
	tryout.Near(t, tryout.Score(t, template, probes...), []float64{1, 1, 0, 0}, 0)
	tryout.Near(t, template.(*forest).Importances(), []float64{0, 1}, 1e-12)
}

func TestClassesWeighTheSame(t *testing.T) {
	template := tryout.Enroll(t, Method(), "", slices.Repeat([][]float64{{1}}, 50), slices.Repeat([][]float64{{1}}, 450))
	tryout.Near(t, tryout.Score(t, template, []float64{1}), []float64{0.5}, 0.01)
}

func TestOptionsShapeTheTrees(t *testing.T) {
	own, background := tryout.Typists(1, 1, 60, 9), tryout.Typists(2, 10, 140, 9)
	grow := func(options string) *forest { return tryout.Enroll(t, Method(), options, own, background).(*forest) }
	// A bootstrap holds about 126 of the 200 rows.
	for options, nodes := range map[string]int{
		"trees=7,depth=1": 21, "trees=7,min_split=201": 7, "trees=7,min_leaf=101": 7, "trees=7,min_leaf=50": 21,
	} {
		if got := len(grow(options).nodes); got != nodes {
			t.Errorf("%s: %d nodes, want %d", options, got, nodes)
		}
	}
	// Stumps that see every feature agree on the best ones, and those that see one cannot choose.
	if all, one := grow("depth=1,features=9"), grow("depth=1,features=1"); stat.Entropy(all.importances) > 0.8*stat.Entropy(one.importances) {
		t.Errorf("importances %v with all features tried, %v with one", all.importances, one.importances)
	}
	if _, err := tryout.New(Method(), "features=10", 9); err == nil || !strings.Contains(err.Error(), "only 9 features") {
		t.Errorf("error %v", err)
	}
}

// giniFall works out a split's merit from the definition, or gives -1 if a side has too few rows.
func giniFall(g *grower, bag []sample, cut int32) float64 {
	var sides [2]tally
	for _, s := range bag {
		if g.features[0].levels[s.row] <= cut {
			sides[0] += s.tally
		} else {
			sides[1] += s.tally
		}
	}
	if min(sides[0].rows(), sides[1].rows()) < g.minLeaf {
		return -1
	}
	impurity := func(t tally) float64 {
		own, others := float64(t.own())/float64(len(g.draws)-g.others), float64(t.others())/float64(g.others)
		return 2 * own * others / (own + others)
	}
	return impurity(sides[0]+sides[1]) - impurity(sides[0]) - impurity(sides[1])
}

func TestSplitsAreTheBestByGiniOnEveryPath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		size := rapid.SampledFrom([]int{8, 33, 200, 700, 1023, 1024}).Draw(t, "rows")
		others, distinct := rapid.IntRange(1, size-1).Draw(t, "others"), 1+rng.IntN(2*size)
		rows := make([][]float64, size)
		for i := range rows {
			rows[i] = []float64{float64(rng.IntN(distinct) + i*distinct/size)}
		}
		f := mergeColumns(sortColumns(rows[:others], 0)[0], sortColumns(rows[others:], others)[0])
		g := newGrower(settings{minLeaf: 1 + rng.IntN(4)}, []feature{f}, others, rng)
		for range 2 { // the second search finds whatever the first left behind
			bag, total := g.bootstrap()
			got, portable := g.bestSplit(0, bag, total), g.bestSplitPortable(0, bag, total)
			if got != portable {
				t.Fatalf("split %v, but %v on the portable path", got, portable)
			}
			falls := make([]float64, len(f.values))
			for cut := range falls {
				falls[cut] = giniFall(g, bag, int32(cut))
			}
			if best := floats.Max(falls); (got.gain < 0) != (best == -1) || got.gain >= 0 && falls[got.level] < best-1e-6 {
				t.Fatalf("split %v lowers the impurity by %v, and the best by %v", got, falls[got.level], best)
			}
		}
	})
}

// walk follows one probe down the tree at the start of nodes, and returns the nodes after that tree.
func walk(nodes []node, thresholds, probe []float64) (share float64, rest []node) {
	n := nodes[0]
	if n.feature < 0 {
		return float64(n.share) / wholeShare, nodes[1:]
	}
	lower, rest := walk(nodes[1:], thresholds, probe)
	upper, rest := walk(rest, thresholds, probe)
	if probe[n.feature] <= thresholds[n.cut] {
		return lower, rest
	}
	return upper, rest
}

func TestScoresAreThoseOfWalkingEachTree(t *testing.T) {
	f := tryout.Enroll(t, Method(), "trees=40", tryout.Typists(1, 1, 60, 4), tryout.Typists(2, 10, 140, 4)).(*forest)
	probes, thresholds := tryout.Typists(1, 5, blockSize+70, 4), slices.Concat(f.thresholds...)
	for j, cuts := range f.thresholds {
		probes[j][j] = cuts[len(cuts)/2]
	}
	for i, got := range tryout.Score(t, f, probes...) {
		sum := 0.0
		for nodes := f.nodes; len(nodes) > 0; {
			var share float64
			share, nodes = walk(nodes, thresholds, probes[i])
			sum += share
		}
		if math.Abs(got-sum/40) > 1e-12 {
			t.Fatalf("probe %d scores %v, want %v", i, got, sum/40)
		}
	}
}

func TestSound(t *testing.T) {
	for _, options := range []string{"trees=50", "trees=20,depth=100,min_split=2,min_leaf=1", "trees=3,depth=1"} {
		t.Run(options, func(t *testing.T) { tryout.Sound(t, Method(), options) })
	}
}

func BenchmarkTemplate(b *testing.B) { tryout.Benchmark(b, Method(), "") }
