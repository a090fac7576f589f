package distance

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/methods/internal/panel"
	"github.com/keybench/keybench/plugins/sdk"
)

// Mahalanobis is the negated Mahalanobis distance to the enrollment mean.
func Mahalanobis() sdk.Method {
	return preset("mahalanobis", "Mahalanobis distance to the enrollment mean",
		func(rows [][]float64) (sdk.Template, error) {
			return nearest(rows, [][]float64{columns.Each(rows, columns.Mean)})
		})
}

// NearestNeighbor is the negated Mahalanobis distance to the nearest enrollment attempt.
func NearestNeighbor() sdk.Method {
	return preset("nearest-neighbor", "Mahalanobis distance to the nearest enrollment attempt",
		func(rows [][]float64) (sdk.Template, error) { return nearest(rows, rows) })
}

// nearest scores by the distance to the nearest target, under the covariance of the rows.
func nearest(rows, targets [][]float64) (sdk.Template, error) {
	whiten, err := whitening(rows)
	if err != nil {
		return nil, err
	}
	targets = whiten.All(targets)
	return panel.Template{Transform: whiten, Scores: func(probes panel.Panel) (least panel.Lanes) {
		var distances panel.Lanes
		probes.SquaredDistances(&least, targets[0])
		for _, target := range targets[1:] {
			probes.SquaredDistances(&distances, target)
			for lane, d := range &distances {
				least[lane] = min(least[lane], d)
			}
		}
		for lane, d := range &least {
			least[lane] = -math.Sqrt(d)
		}
		return least
	}}, nil
}

// leastVariance, as a share of the largest, drops the directions in which the enrollment does not vary.
// Fixed text always has some, because a press-to-press time is a hold plus a flight.
const leastVariance = 1.49e-8

// whitening turns Mahalanobis distances into Euclidean ones.
func whitening(rows [][]float64) (columns.Transform, error) {
	axes, variances, err := columns.PrincipalAxes(rows)
	if err != nil {
		return columns.Transform{}, err
	}
	kept := 0
	for ; kept < len(axes) && variances[kept] >= leastVariance*variances[0] && variances[0] >= 1e-18; kept++ {
		floats.Scale(1/math.Sqrt(variances[kept]), axes[kept])
	}
	if kept == 0 {
		// Identical attempts: as in the other methods, no spread counts as a spread of 1.
		return columns.Identity(len(axes)), nil
	}
	return columns.Project(columns.Each(rows, columns.Mean), axes[:kept]), nil
}
