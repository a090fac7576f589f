package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
)

// pluginFlags are those of every command that starts plugins. They fill in settings.
type pluginFlags struct {
	settings         harness.Settings
	folders          []string
	sandboxGigabytes float64
}

func (p *pluginFlags) addTo(cmd *cobra.Command) {
	flags, s := cmd.Flags(), &p.settings
	flags.StringArrayVar(&p.folders, "plugins", nil, "a `DIR` whose plugins are found by name; repeatable")
	flags.DurationVar(&s.Timeout, "timeout", 10*time.Minute, "the limit on each call to a plugin, except training")
	flags.DurationVar(&s.TrainTimeout, "train-timeout", 12*time.Hour, "the limit on each call that trains")
	flags.BoolVar(&s.NoSandbox, "no-sandbox", false, "run external plugins unconfined; their results are marked")
	flags.StringArrayVar(&s.AllowRead, "allow-read", nil, "a `PATH` that confined plugins may also read; repeatable")
	flags.StringArrayVar(&s.Env, "env", nil, "a `VARIABLE` that plugins also get: NAME, PREFIX_* or NAME=value; repeatable")
	flags.BoolVar(&s.Sandbox, "sandbox", false, "keep external plugins from the network, the data and your files (Linux)")
	flags.Float64Var(&p.sandboxGigabytes, "sandbox-memory", 8, "the memory of a sandboxed process, in `GiB`; 0 is no limit")
	flags.BoolVar(&s.SandboxGPUs, "sandbox-gpus", false, "let sandboxed plugins use the GPUs")
}

// addDataTo also adds the flags that say what to read, and how to cut it.
func (p *pluginFlags) addDataTo(cmd *cobra.Command) {
	p.addTo(cmd)
	flags, s := cmd.Flags(), &p.settings
	flags.StringVar(&s.Data, "data", "", "the `PATH` of a file or folder of typing (default: generated typists)")
	flags.Var(oneSpec(&s.Source), "source", "the reader or generator, as `NAME[,key=value...]` (default: the one that recognizes the data)")
	flags.IntVar(&s.Password, "password", 0, "which of several passwords to keep; 1 is the commonest")
	flags.StringVar(&s.Attempts.Text, "text", "", "the `KIND` of text, fixed or free (default: from the data)")
	flags.StringVar(&s.Attempts.Cut, "cut", "", "the `SIZE` of free text's attempts: keystrokes such as 50, a sliding window such as 5s/1s, or whole (default: from the data)")
	flags.StringVar(&s.Attempts.Features, "features", "", "the features, as a comma-separated `LIST` of: "+strings.Join(datasets.FeatureGroups, ", "))
	flags.StringVar(&s.Attempts.Dither, "dither", "", "add uniform noise of this `WIDTH`, such as 16ms, to every time")
	var sources []string
	for _, source := range builtinSources() {
		sources = append(sources, source.Name)
	}
	complete(cmd, "source", sources)
	complete(cmd, "text", []string{datasets.Fixed, datasets.Free})
}

// resolve checks the flags and fills in the defaults.
func (p *pluginFlags) resolve() (harness.Settings, harness.Catalog, error) {
	s := p.settings
	if s.Timeout < 0 || s.TrainTimeout < 0 || s.Password < 0 || !(p.sandboxGigabytes >= 0 && p.sandboxGigabytes < 1<<20) {
		return s, nil, errors.New("--timeout, --train-timeout, --password and --sandbox-memory cannot be negative")
	}
	if s.Sandbox && s.NoSandbox {
		return s, nil, errors.New("--sandbox and --no-sandbox cannot be given together")
	}
	for i, path := range s.AllowRead {
		var err error
		if _, err = os.Stat(path); err == nil {
			s.AllowRead[i], err = filepath.Abs(path)
		}
		if err != nil {
			return s, nil, fmt.Errorf("--allow-read: %w", err)
		}
	}
	s.SandboxMemory = int64(p.sandboxGigabytes * (1 << 30))
	catalog, err := newCatalog(p.folders)
	err = cmp.Or(err, catalog.CheckUnique(harness.Source, s.Source.Name))
	for _, method := range s.Methods {
		err = cmp.Or(err, catalog.CheckUnique(harness.Method, method.Name))
	}
	if s.Data == "" && s.Source.Name == "" {
		s.Source.Name = defaultSource
	}
	return s, catalog, err
}
