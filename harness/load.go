package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/plugin"
	"github.com/keybench/keybench/internal/snapshot"
	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/scorecards"
)

// Data is a dataset with the source that read it.
type Data struct {
	*datasets.Dataset
	// Training is --train-data, less the subjects who are in the dataset too.
	Training *datasets.Dataset
	Source   scorecards.Plugin
	// Program is the source's. Spec repeats it from any folder, and Versions are those of its interpreter and libraries.
	Program  Program
	Spec     params.Spec
	Versions map[string]string
}

// Load reads the data that the settings name, through its source's process. It uses a snapshot of the source if it is given one.
func Load(ctx context.Context, catalog Catalog, settings Settings, snapshots ...*Snapshot) (*Data, error) {
	r := &Run{settings: settings, options: Options{Catalog: catalog, Snapshots: snapshots}}
	defer r.Close()
	return r.load(ctx)
}

func (r *Run) load(ctx context.Context) (*Data, error) {
	settings, catalog, spec := r.settings, r.options.Catalog, r.settings.Source
	for _, given := range [][2]string{{"data", settings.Data}, {"subjects", settings.Subjects}, {"train-data", settings.TrainData}} {
		if _, err := os.Stat(given[1]); err != nil && given[1] != "" {
			return nil, fmt.Errorf("--%s %s: %w", given[0], given[1], errors.Unwrap(err))
		}
	}
	if settings.Data != "" && spec.Name == "" {
		spec.Name = catalog.Recognize(settings.Data)
	}
	for name, value := range spec.Given {
		if value == Withheld {
			return nil, fmt.Errorf("a run keeps no typed text, so give --source again, with its parameter %s", name)
		}
	}
	request, err := catalog.Request(Source, spec)
	if err != nil {
		return nil, err
	}
	var closing sync.WaitGroup // the source's process ends while the data is checked
	defer closing.Wait()
	builder, err := r.read(ctx, request, &closing)
	if err != nil {
		return nil, fmt.Errorf("source %s: %w", spec.Name, err)
	}
	data := &Data{Source: r.source.Identity, Program: request.Program, Spec: request.Spec, Versions: r.source.Description.Versions}
	builder.Labels = r.source.Labels
	if settings.Subjects != "" {
		if err := builder.KeepSubjects(settings.Subjects); err != nil {
			return nil, fmt.Errorf("--subjects: %w", err)
		}
	}
	if data.Dataset, err = builder.Build(settings.Password); err != nil {
		return nil, settings.inData(err)
	}
	if settings.TrainData != "" {
		err = r.loadTraining(ctx, data)
	}
	return data, err
}

func (r *Run) read(ctx context.Context, request plugin.Request, closing *sync.WaitGroup) (*datasets.Builder, error) {
	options, path := snapshot.Options{Launch: r.settings.LaunchOptions(r.runFolders()...), Near: r.nearOut()}, absolute(r.settings.Data)
	if path != "" {
		options.Launch.Readable = []string{path}
	}
	source, process, err := r.openPlugin(ctx, request, r.storedSourceHash(), options)
	if err != nil {
		return nil, err
	} else if source.Failure != nil {
		return nil, source.Failure
	}
	defer closing.Go(process.Close)
	r.source = source
	return client.Read(ctx, process, &wire.ReadRequest{Path: path, Parameters: source.Values.Texts()}, r.settings.Timeout)
}

// Cut turns the data into attempts as the settings ask.
func (d *Data) Cut(settings Settings) (*datasets.Attempts, error) {
	attempts, err := datasets.NewAttempts(d.Dataset, settings.Attempts)
	if err != nil || d.Training == nil {
		return attempts, settings.inData(err)
	}
	return attempts, settings.inTraining(attempts.TrainOn(d.Training, settings.Attempts))
}

// Describe says what a scorecard records of the data.
func (d *Data) Describe(attempts *datasets.Attempts) scorecards.Dataset {
	described := scorecards.Dataset{
		Source: d.Source.Name, Fingerprint: d.Fingerprint, Synthetic: d.Synthetic,
		Subjects: len(d.Subjects), Profile: new(attempts.Profile()), Notes: d.Notes,
	}
	if d.Source.External {
		described.Plugin = new(d.Source)
		described.Plugin.Parameters = map[string]any{}
		for name, value := range d.Source.Parameters {
			if attempts.Quoted(fmt.Sprint(value)) {
				value = Withheld
			}
			described.Plugin.Parameters[name] = value
		}
	}
	return described
}

// inData names the file that an error is about.
func (s Settings) inData(err error) error {
	if err == nil || s.Data == "" {
		return err
	}
	return fmt.Errorf("%s: %w", s.Data, err)
}
