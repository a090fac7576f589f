package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/plugins/params"
)

// choice is a flag with a fixed set of values.
type choice struct {
	value   *string
	choices []string
}

func (c choice) String() string { return *c.value }
func (choice) Type() string     { return "string" }

func (c choice) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return params.Unknown("value", text, c.choices)
	}
	*c.value = text
	return nil
}

// formatFlag adds --format, with the first as the default.
func formatFlag(cmd *cobra.Command, formats ...string) *string {
	format := formats[0]
	cmd.Flags().Var(choice{&format, formats}, "format", "the output's `FORMAT`: "+strings.Join(formats, ", "))
	complete(cmd, "format", formats)
	return &format
}

// complete offers values for a flag to the shell.
func complete(cmd *cobra.Command, flag string, values []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveDefault)))
}

// specsFlag is a repeatable NAME[,key=value...].
type specsFlag struct{ specs *[]params.Spec }

func (specsFlag) String() string { return "" }
func (specsFlag) Type() string   { return "specs" }

func (f specsFlag) Set(text string) error {
	spec, err := params.ParseSpec(text)
	*f.specs = append(*f.specs, spec)
	return err
}

// specFlag is a single NAME[,key=value...].
type specFlag struct{ spec *params.Spec }

func (specFlag) String() string { return "" }
func (specFlag) Type() string   { return "spec" }

func (f specFlag) Set(text string) (err error) {
	if f.spec.Name != "" {
		return errors.New("there can be only one")
	}
	*f.spec, err = params.ParseSpec(text)
	return err
}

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
	flags.Var(specFlag{&s.Source}, "source", "the reader or generator, as `NAME[,key=value...]` (default: the one that recognizes the data)")
	flags.IntVar(&s.Password, "password", 0, "which of several passwords to keep; 1 is the commonest")
	flags.StringVar(&s.Attempts.Text, "text", "", "the `KIND` of text, fixed or free (default: from the data)")
	flags.StringVar(&s.Attempts.Cut, "cut", "", "free text's attempts: a `SIZE` in keystrokes (50), a sliding window (5s/1s), or whole")
	flags.StringVar(&s.Attempts.Features, "features", "", "a comma `LIST` of: "+strings.Join(datasets.FeatureGroups, ", "))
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
	if s.Timeout < 0 || s.Password < 0 || !(p.sandboxGigabytes >= 0 && p.sandboxGigabytes < 1<<20) {
		return s, nil, errors.New("--timeout, --password and --sandbox-memory cannot be negative")
	}
	s.SandboxMemory = int64(p.sandboxGigabytes * (1 << 30))
	if s.Data == "" && s.Source.Name == "" {
		s.Source.Name = defaultSource
	}
	catalog, err := newCatalog(p.folders)
	return s, catalog, err
}

func flagNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

func nameNearestFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		nearest, _ := params.Nearest(unknown.GetSpecifiedName(), flagNames(cmd.Flags()))
		return fmt.Errorf("%w: did you mean --%s?", err, nearest)
	}
	return err
}
