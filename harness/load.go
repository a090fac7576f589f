package harness

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/internal/client"
	"github.com/keybench/keybench/internal/launch"
	"github.com/keybench/keybench/plugins/wire"
	"github.com/keybench/keybench/scorecards"
)

// Data is a dataset with the source that read it.
type Data struct {
	*datasets.Dataset
	Source scorecards.Plugin
	// Program is the source's.
	Program launch.Program
}

// Load reads the data that the settings name, through its source's process.
func Load(ctx context.Context, catalog Catalog, settings Settings) (*Data, error) {
	spec := settings.Source
	if settings.Data != "" {
		if _, err := os.Stat(settings.Data); err != nil {
			return nil, fmt.Errorf("--data %s: %w", settings.Data, errors.Unwrap(err))
		}
		if spec.Name == "" {
			spec.Name = catalog.recognize(settings.Data)
		}
	}
	for name, value := range spec.Given {
		if value == Withheld {
			return nil, fmt.Errorf("a run keeps no typed text, so give --source again, with its parameter %s", name)
		}
	}
	program, err := catalog.Find(Source, spec.Name)
	if err != nil {
		return nil, err
	}
	data := &Data{Program: program}
	builder, err := data.read(ctx, settings)
	if err != nil {
		return nil, fmt.Errorf("source %s: %w", spec.Name, err)
	}
	if data.Dataset, err = builder.Build(settings.Password); err != nil {
		return nil, settings.inData(err)
	}
	return data, nil
}

func (d *Data) read(ctx context.Context, settings Settings) (*datasets.Builder, error) {
	options, path := settings.LaunchOptions(), absolute(settings.Data)
	if path != "" {
		options.Readable = []string{path}
	}
	process, err := launch.Start(ctx, d.Program, options)
	if err != nil {
		return nil, err
	}
	defer process.Close()
	source, values, err := Identify(process, d.Program, settings.Source.Given)
	if err != nil {
		return nil, err
	}
	d.Source = source
	return client.Read(ctx, process, &wire.ReadRequest{Path: path, Parameters: values.Texts()}, settings.Timeout)
}

// Cut turns the data into attempts as the settings ask.
func (d *Data) Cut(settings Settings) (*datasets.Attempts, error) {
	attempts, err := datasets.NewAttempts(d.Dataset, settings.Attempts)
	return attempts, settings.inData(err)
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
