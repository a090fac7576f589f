package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keybench/keybench/internal/suggest"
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
		return suggest.Unknown("value", text, c.choices)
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

func flagNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

func nameNearestFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		nearest, _ := suggest.Nearest(unknown.GetSpecifiedName(), flagNames(cmd.Flags()))
		return fmt.Errorf("%w: did you mean --%s?", err, nearest)
	}
	return err
}
