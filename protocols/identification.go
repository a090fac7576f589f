package protocols

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// Identification is a protocol's name.
const Identification = "identification"

var ranks = []int{1, 5, 10, 50}

var identification = Protocol{
	Name: Identification, Version: 1,
	Summary:       "how often a typist's own template is among the best, on typenet's subjects",
	Params:        typeNetParams,
	RankedVariant: "1",
	AcrossFolds:   "it ranks the templates of both folds together",
	Figures:       rankFigures(),
	Layout: Layout{
		Caption: "the share of probes whose own template is within each rank", Variant: "Attempts",
		Plots: []Plot{{Name: Identification, Caption: "Hit rate against rank", XTitle: "Rank", YTitle: "Hit rate (%)", Logarithmic: true}},
	},
	plan: func(p *planner, values params.Values) error {
		for _, s := range p.typeNetSplits(values) {
			result := s.result(p, typeNetGallery, "all", typeNetAttempts-typeNetGallery)
			result.Variant = "1"
			p.add(result)
			// Thresholds chosen on single scores do not suit their means.
			result.Variant, result.Thresholds = "5", ""
			p.add(result)
		}
		return nil
	},
	selectTrials: func(variant string, scored *trials.Scored, _ []trials.Probe) *trials.Scored {
		if variant == "1" {
			return scored
		}
		return meanOfEachPair(scored)
	},
	measure: func(o Outcome, _ params.Values) []float64 { return hitRates(o.Scored) },
}

func rankFigures() (figures []Figure) {
	for _, rank := range ranks {
		key := strconv.Itoa(rank)
		figures = append(figures, Figure{Name: "rank_" + key, Group: "rank", Key: key, Title: "Rank " + key, HigherIsBetter: true, X: float64(rank)})
	}
	return figures
}

// meanOfEachPair makes one trial of all that a typist has against a template. It fails if any of them does.
func meanOfEachPair(scored *trials.Scored) *trials.Scored {
	means := &trials.Scored{Set: trials.Set{Claimed: scored.Claimed}, Unenrolled: scored.Unenrolled}
	var sums [][]float64
	for stream, scores := range scored.All() {
		if last := len(means.Streams) - 1; last >= 0 && stream.SamePair(means.Streams[last]) {
			sums[last] = append(slices.Clip(sums[last]), scores...)
		} else {
			stream.Count = 1
			means.Streams, sums = append(means.Streams, stream), append(sums, scores)
		}
	}
	for _, scores := range sums {
		// Sorted, so that rounding does not break a tie between the same scores in another order.
		mean := stat.Mean(slices.Sorted(slices.Values(scores)), nil)
		if math.IsInf(mean, 0) {
			mean = math.NaN()
		}
		means.Scores = append(means.Scores, mean)
	}
	return means
}

// hitRates are the shares of probes within each of the ranks. A probe's rank is the number of templates
// that score it at least as high as its own does. One that its own does not score is within none.
func hitRates(scored *trials.Scored) []float64 {
	own := map[int32]float64{}
	for stream, scores := range scored.All() {
		for i := 0; i < len(scores) && stream.Genuine(); i++ {
			own[stream.Probe+int32(i)] = scores[i]
		}
	}
	rankOf := map[int32]int{}
	for stream, scores := range scored.All() {
		for i, score := range scores {
			if probe := stream.Probe + int32(i); score >= own[probe] {
				rankOf[probe]++
			}
		}
	}
	rates := make([]float64, len(ranks))
	for i, limit := range ranks {
		for _, rank := range rankOf {
			if rank <= limit {
				rates[i]++
			}
		}
		rates[i] /= float64(len(own))
	}
	return rates
}
