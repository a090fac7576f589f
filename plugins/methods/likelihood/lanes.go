package likelihood

// lanes holds a number for each measure of running text, so that one vector instruction serves them all.
// Spare lanes are never read back. The instructions and the portable loops below give the same bits.
type lanes [8]float32

// prediction is the expected distribution of a digraph's values. It fills one cache line.
type prediction struct {
	// height is 1 over the fourth root of the spread.
	center, height lanes
}

// standardize gives the distance of measure m's value from its center, in spreads.
func (p *prediction) standardize(m int, x float32) float32 {
	squared := p.height[m] * p.height[m]
	return float32((x - p.center[m]) * (squared * squared))
}

// observation is a digraph's values in a probe, with their weights in the score and in estimating the attempt's shift.
type observation struct{ x, weight, shiftWeight lanes }

// moments are weighted sums over a probe: of its distances z from their predictions, of z², and of the predictions' heights.
type moments struct{ sum, squares, heights lanes }

var sumMoments, sumPowers = sumMomentsPortable, sumPowersPortable

// sumMomentsPortable compares observation i with predictions[places[i]].
func sumMomentsPortable(out *moments, observations []observation, predictions []prediction, places []int32) {
	*out = moments{}
	for i, place := range places {
		o, p := &observations[i], &predictions[place]
		for m := range o.x {
			z := p.standardize(m, o.x[m])
			weighted := float32(o.shiftWeight[m] * z)
			out.sum[m] += weighted
			out.squares[m] += float32(weighted * z)
			out.heights[m] += float32(o.weight[m] * p.height[m])
		}
	}
}

// sumPowersPortable adds up the weighted height / (width + (z - shift)²).
func sumPowersPortable(out, shift, width *lanes, observations []observation, predictions []prediction, places []int32) {
	*out = lanes{}
	for i, place := range places {
		o, p := &observations[i], &predictions[place]
		for m := range o.x {
			z := p.standardize(m, o.x[m]) - shift[m]
			out[m] += o.weight[m] * p.height[m] / (width[m] + float32(z*z))
		}
	}
}
