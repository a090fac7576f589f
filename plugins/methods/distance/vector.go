// Package distance holds the methods that measure how far an attempt lies from the enrollment.
// None of them needs other people's typing.
package distance

import (
	"math"
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/methods/internal/columns"
	"github.com/keybench/keybench/plugins/sdk"
)

// Vector is distance-vector: the negated distance to the center of the enrollment, each feature over its spread.
func Vector() sdk.Method {
	method := preset("distance-vector", "Distance to the enrollment median, each feature over its SD", nil)
	method.Params = []sdk.Param{
		sdk.String("center", "median", "the middle of each feature").OneOf("median", "mean"),
		sdk.String("scale", "sd", "what each feature is divided by; mad is the mean absolute deviation").
			OneOf("sd", "minmax", "mad", "none"),
		sdk.String("distance", "manhattan", "how features add up").OneOf("manhattan", "euclidean"),
	}
	method.New = func(setup sdk.Setup) (sdk.Model, error) {
		centers := map[string]summary{"median": columns.Median, "mean": columns.Mean}
		scales := map[string]summary{"sd": columns.SD, "minmax": columns.Range, "mad": columns.MeanDeviation, "none": unit}
		distances := map[string]comparison{"manhattan": manhattan, "euclidean": euclidean}
		given := setup.Params.String
		return perFeature(centers[given("center")], scales[given("scale")], distances[given("distance")]), nil
	}
	return method
}

// MedianVector is median-vector (Al-Jarrah 2012).
func MedianVector() sdk.Method {
	return preset("median-vector", "Share of features within one SD of the enrollment median",
		perFeature(columns.Median, columns.SD, shareWithin))
}

// Manhattan is the negated Manhattan distance to the enrollment mean.
func Manhattan() sdk.Method {
	return unscaled("manhattan", "Manhattan distance to the enrollment mean", manhattan)
}

// Euclidean is the negated Euclidean distance to the enrollment mean.
func Euclidean() sdk.Method {
	return unscaled("euclidean", "Euclidean distance to the enrollment mean", euclidean)
}

// ScaledManhattan is Manhattan with each feature over its mean absolute deviation.
func ScaledManhattan() sdk.Method {
	return preset("scaled-manhattan", "Manhattan distance to the mean, each feature over its mean absolute deviation",
		perFeature(columns.Mean, columns.MeanDeviation, manhattan))
}

// OutlierCount is the negated number of features more than 1.96 SD from the enrollment mean.
func OutlierCount() sdk.Method {
	return preset("outlier-count", "Number of features more than 1.96 SD from the enrollment mean",
		perFeature(columns.Mean, columns.SD, outliers))
}

func preset(name, summary string, model enroller) sdk.Method {
	return sdk.Method{
		Name: name, Version: "1", Deterministic: true, Summary: summary,
		Needs: sdk.Needs{FeaturesOnly: true},
		New:   func(sdk.Setup) (sdk.Model, error) { return model, nil },
	}
}

// unscaled is a distance to the enrollment mean. It needs no spread, and so no second attempt.
func unscaled(name, summary string, compare comparison) sdk.Method {
	method := preset(name, summary, perFeature(columns.Mean, unit, compare))
	method.EnrollsOnOne = true
	return method
}

// enroller is a Model that needs only the features of the enrollment.
type enroller func(rows [][]float64) (sdk.Template, error)

func (enroll enroller) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	return enroll(columns.Rows(attempts))
}

type (
	summary    func(column []float64) float64
	comparison func(centers, spreads []float64) sdk.ScoreEach
)

func perFeature(center, spread summary, compare comparison) enroller {
	return func(rows [][]float64) (sdk.Template, error) {
		return compare(columns.Each(rows, center), columns.Each(rows, spread)), nil
	}
}

func unit([]float64) float64 { return 1 }

func manhattan(centers, spreads []float64) sdk.ScoreEach {
	weights := columns.Reciprocals(spreads)
	return func(a *sdk.Attempt) float64 {
		centers, weights, sum := centers[:len(a.Features)], weights[:len(a.Features)], 0.0
		for j, x := range a.Features {
			sum += float64(math.Abs(x-centers[j]) * weights[j]) // never fused, so the same on every processor
		}
		return -sum
	}
}

func euclidean(centers, spreads []float64) sdk.ScoreEach {
	weights := columns.Reciprocals(spreads)
	return func(a *sdk.Attempt) float64 {
		centers, weights, sum := centers[:len(a.Features)], weights[:len(a.Features)], 0.0
		for j, x := range a.Features {
			d := (x - centers[j]) * weights[j]
			sum += float64(d * d)
		}
		return -math.Sqrt(sum)
	}
}

func shareWithin(centers, spreads []float64) sdk.ScoreEach {
	return func(a *sdk.Attempt) float64 {
		return float64(countWithin(a.Features, centers, spreads)) / float64(len(centers))
	}
}

func outliers(centers, limits []float64) sdk.ScoreEach {
	for j := range limits {
		limits[j] *= 1.96
	}
	return func(a *sdk.Attempt) float64 {
		return float64(countWithin(a.Features, centers, limits) - len(centers))
	}
}

func countWithin(features, centers, limits []float64) int {
	centers, limits = centers[:len(features)], limits[:len(features)]
	count := 0
	for j, x := range features {
		if math.Abs(x-centers[j]) <= limits[j] {
			count++
		}
	}
	return count
}
