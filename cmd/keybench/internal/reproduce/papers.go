// Package reproduce repeats published experiments through the ordinary plugins and harness, and
// sets the published figures beside the measured ones.
package reproduce

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/keybench/keybench/cmd/keybench/internal/reproduce/dillon"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/scorecards"
)

// Papers are those that Run knows.
var Papers = []string{cmuPaper, dillon.Paper, typeNetPaper}

// Run repeats a paper's experiment. Where the settings name no data, cmu-2009 takes the fetched
// file, and dillon-2025 generates so many datasets. Nothing is kept unless the options name a folder.
func Run(ctx context.Context, paper string, settings harness.Settings, options harness.Options, datasets int) (*document.Document, error) {
	if entries, _ := os.ReadDir(options.Out); len(entries) > 0 { // any other fault shows on writing
		return nil, fmt.Errorf("%s is not empty: name a new folder with --out", options.Out)
	}
	switch paper {
	case cmuPaper:
		report, err := CMU(ctx, settings, options)
		if err != nil {
			return nil, err
		}
		return report.Document(), nil
	case typeNetPaper:
		report, err := TypeNet(ctx, settings, options)
		if err != nil {
			return nil, err
		}
		return report.Document(), nil
	case dillon.Paper:
		report, err := dillon.Run(ctx, settings, options, datasets)
		if err != nil {
			return nil, err
		}
		if options.Out != "" {
			err = report.Save(ctx, options.Out)
		}
		return report.Document(), err
	}
	return nil, suggest.Unknown("paper", paper, Papers)
}

// benchmark runs built-in methods under one protocol, in a temporary folder unless the options name one.
func benchmark(ctx context.Context, settings harness.Settings, options harness.Options, protocol string, methods []string) (*scorecards.Scorecard, error) {
	if options.Out == "" {
		scratch, err := os.MkdirTemp("", "keybench-reproduce-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		options.Out = filepath.Join(scratch, "run")
	}
	settings.Protocols, settings.Methods = []params.Spec{{Name: protocol}}, nil
	for _, name := range methods {
		settings.Methods = append(settings.Methods, params.Spec{Name: name})
	}
	card, err := harness.Benchmark(ctx, settings, options)
	if err != nil {
		return nil, err
	}
	for _, result := range card.Results {
		if result.Status == scorecards.Failed {
			return nil, fmt.Errorf("method %s: %w", result.Method, &launch.Failure{Reason: result.Reason})
		}
	}
	return card, nil
}
