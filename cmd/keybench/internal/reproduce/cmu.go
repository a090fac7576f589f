package reproduce

import (
	"context"
	"errors"

	"github.com/keybench/keybench/cmd/keybench/internal/fetch"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/scorecards"
)

const cmuPaper = "cmu-2009"

// CMUReport is the table of Killourhy and Maxion (DSN 2009), published and measured.
type CMUReport struct {
	Paper     string             `json:"paper"`
	Dataset   scorecards.Dataset `json:"dataset"`
	Detectors []Detector         `json:"detectors"`
}

// Detector is one row of that table.
type Detector struct {
	// Name is the paper's, and Method is keybench's.
	Name      string     `json:"name"`
	Method    string     `json:"method"`
	Published SubjectEER `json:"published"`
	Measured  SubjectEER `json:"measured"`
}

// SubjectEER is the mean and the SD of the subjects' own EERs.
type SubjectEER struct {
	Mean scorecards.Figure `json:"subject_eer_mean"`
	SD   scorecards.Figure `json:"subject_eer_sd"`
}

func publishedDetectors() []Detector {
	row := func(name, method string, mean, sd float64) Detector {
		return Detector{Name: name, Method: method, Published: SubjectEER{scorecards.Of(mean), scorecards.Of(sd)}}
	}
	return []Detector{
		row("Manhattan (scaled)", "scaled-manhattan", .0962, .0694),
		row("Nearest neighbor", "nearest-neighbor", .0996, .0642),
		row("Outlier count", "outlier-count", .1022, .0767),
		row("One-class SVM", "oc-svm", .1025, .0650),
		row("Mahalanobis", "mahalanobis", .1101, .0645),
		row("Manhattan", "manhattan", .1529, .0925),
		row("Euclidean", "euclidean", .1706, .0952),
	}
}

// CMU runs the seven detectors. It keeps the run only if the options name a folder.
func CMU(ctx context.Context, settings harness.Settings, options harness.Options) (report *CMUReport, err error) {
	if settings.Data == "" && settings.Source.Name == "" {
		if settings.Data, err = fetchedCMU(); err != nil {
			return nil, err
		}
	}
	report = &CMUReport{Paper: cmuPaper, Detectors: publishedDetectors()}
	var methods []string
	for _, d := range report.Detectors {
		methods = append(methods, d.Method)
	}
	card, err := benchmark(ctx, settings, options, cmuPaper, methods)
	if err != nil {
		return nil, err
	}
	report.Dataset = card.Dataset
	for i := range report.Detectors {
		d := &report.Detectors[i]
		for _, result := range card.Select(func(r *scorecards.Result) bool { return r.Method == d.Method }) {
			d.Measured = SubjectEER{result.SubjectEERMean, result.SubjectEERSD}
		}
	}
	return report, nil
}

func fetchedCMU() (string, error) {
	dataset, err := fetch.Named("cmu")
	if err != nil {
		return "", err
	}
	if cache, err := fetch.DefaultCache(); err == nil {
		if path, ok := dataset.Cached(cache); ok {
			return path, nil
		}
	}
	return "", errors.New("cmu-2009 needs the CMU data: run \"keybench data fetch cmu\" once, or give --data " + dataset.File)
}
