package dillon

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strconv"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/plugins/params"
)

// Paper is the experiment's name on the command line.
const Paper = "dillon-2025"

const maxDatasets = 100

// Report is the outcome of the experiment.
type Report struct {
	Paper       string       `json:"paper"`
	Synthetic   bool         `json:"synthetic"`
	Features    []string     `json:"features"`
	Conclusions []Conclusion `json:"conclusions"`
	Inliers     []Inliers    `json:"inliers"`
	AsPublished Summary      `json:"as_published"`
	Undistorted Summary      `json:"undistorted"`
	Trials      []Trial      `json:"datasets"`

	methods methods
}

func (r *Report) summary(d design) Summary { return [designs]Summary{r.AsPublished, r.Undistorted}[d] }

// Run does the experiment under both designs: on the data that the settings name, or else on so many generated datasets.
func Run(ctx context.Context, given harness.Settings, o harness.Options, generated int) (*Report, error) {
	if generated < 1 || generated > maxDatasets {
		return nil, fmt.Errorf("--datasets is from 1 to %d", maxDatasets)
	}
	r := &Report{Paper: Paper, Features: featureNames, methods: methods{o.Catalog, given.LaunchOptions()}}
	r.methods.options.Threads = 1
	all := settingsOfDatasets(given, generated)
	for i, settings := range all {
		if o.Progress != nil {
			o.Progress(i, len(all))
		}
		data, err := harness.Load(ctx, o.Catalog, settings)
		if err != nil {
			return nil, err
		}
		t := Trial{Source: data.Source.Name, Fingerprint: data.Fingerprint, Notes: data.Notes}
		if t.Sessions, err = sessionsOf(data.Dataset); err != nil {
			return nil, fmt.Errorf("%s: %w", cmp.Or(settings.Data, settings.Source.Name), err)
		}
		if err := t.run(ctx, r.methods, settings.Seed, cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))); err != nil {
			return nil, err
		}
		r.Synthetic, r.Trials = data.Synthetic, append(r.Trials, t)
	}
	r.AsPublished, r.Undistorted = summarize(r.Trials, asPublished), summarize(r.Trials, undistorted)
	r.Inliers, r.Conclusions = printedInliers(r.Trials), conclude(r.AsPublished, r.Undistorted)
	return r, nil
}

func settingsOfDatasets(settings harness.Settings, generated int) (all []harness.Settings) {
	if settings.Data != "" || settings.Source.Name != "" {
		return []harness.Settings{settings}
	}
	for seed := 1; seed <= generated; seed++ {
		settings.Source = params.Spec{Name: "abm", Given: map[string]string{"preset": "paper", "seed": strconv.Itoa(seed)}}
		all = append(all, settings)
	}
	return all
}
