package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/plugins"
	"github.com/keybench/keybench/plugins/params"
)

// defaultSource runs when the user names neither a source nor data.
const defaultSource = "abm"

// pluginFlags are those of every command that starts plugins. They fill in settings.
type pluginFlags struct {
	settings harness.Settings
	flags    *pflag.FlagSet
}

// add gives the command the settings of every group up to this one, and those that are named. A flag that it has already stays its own.
func (p *pluginFlags) add(cmd *cobra.Command, group harness.FlagGroup, named ...string) {
	p.settings, p.flags = harness.DefaultSettings(), cmd.Flags()
	for _, flag := range p.settings.Flags() {
		if (flag.Group <= group || slices.Contains(named, flag.Name)) && p.flags.Lookup(flag.Name) == nil {
			bind(p.flags, flag)
		}
	}
	if group >= harness.ReadsData {
		var sources []string
		for _, source := range plugins.Sources() {
			sources = append(sources, source.Name)
		}
		complete(cmd, "source", sources)
		complete(cmd, "text", []string{datasets.Fixed, datasets.Free})
	}
}

func bind(flags *pflag.FlagSet, flag harness.Flag) {
	switch field := flag.Field.(type) {
	case *string:
		flags.StringVar(field, flag.Name, *field, flag.Help)
	case *[]string:
		flags.StringArrayVar(field, flag.Name, *field, flag.Help)
	case *bool:
		flags.BoolVar(field, flag.Name, *field, flag.Help)
	case *int:
		flags.IntVar(field, flag.Name, *field, flag.Help)
	case *uint64:
		flags.Uint64Var(field, flag.Name, *field, flag.Help)
	case *time.Duration:
		flags.DurationVar(field, flag.Name, *field, flag.Help)
	case *params.Spec:
		flags.Var(oneSpec(field), flag.Name, flag.Help)
	case *[]params.Spec:
		flags.Var(manySpecs(field), flag.Name, flag.Help)
	default:
		flags.Var(field.(pflag.Value), flag.Name, flag.Help)
	}
}

func (p *pluginFlags) origin(name string) config.Origin { return config.OriginOf(p.flags.Lookup(name)) }

// resolve checks the flags and fills in the defaults.
func (p *pluginFlags) resolve() (harness.Settings, harness.Catalog, error) {
	s := p.settings
	for _, flag := range s.Flags() {
		from := p.origin(flag.Name)
		if field := reflect.ValueOf(flag.Field).Elem(); field.CanInt() && field.Int() < 0 {
			return s, nil, fmt.Errorf("%s cannot be negative", from.Where)
		} else if flag.Loosens && from.Place == config.FoundFile {
			return s, nil, notFromAFoundFile(from.Where)
		}
	}
	if s.Sandbox && s.NoSandbox {
		return s, nil, errSandboxAndNone
	}
	for i, path := range s.AllowRead {
		var err error
		if _, err = os.Stat(path); err == nil {
			s.AllowRead[i], err = filepath.Abs(path)
		}
		if err != nil {
			return s, nil, fmt.Errorf("%s: %w", p.origin("allow-read").Where, err)
		}
	}
	catalog, err := plugins.Catalog()
	if err == nil {
		catalog, err = catalog.WithFolders(s.PluginFolders)
	}
	err = cmp.Or(err, catalog.CheckUnique(harness.Source, s.Source.Name))
	for _, method := range s.Methods {
		err = cmp.Or(err, catalog.CheckUnique(harness.Method, method.Name))
	}
	if s.Data == "" && s.Source.Name == "" {
		s.Source.Name = defaultSource
	}
	return s, catalog, err
}

var errSandboxAndNone = errors.New("--sandbox and --no-sandbox cannot be given together")

// notFromAFoundFile is for a config file that may have come with a submission.
func notFromAFoundFile(setting string) error {
	return fmt.Errorf("%s loosens protection, which a file that only lies in the working folder cannot do: "+
		"if you trust the file, name it with --config; otherwise take the setting out", setting)
}
