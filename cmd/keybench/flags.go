package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/internal/plugin"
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

func annotate(cmd *cobra.Command, key, value string, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(cmd.Flags().SetAnnotation(flag, key, []string{value}))
	}
}

// specFlag takes NAME[,key=value...], or in the config file a mapping of "name" and the parameters.
type specFlag struct {
	repeatable bool
	add        func(params.Spec)
}

func oneSpec(spec *params.Spec) specFlag { return specFlag{false, func(s params.Spec) { *spec = s }} }

func manySpecs(specs *[]params.Spec) specFlag {
	return specFlag{true, func(s params.Spec) { *specs = append(*specs, s) }}
}

func (specFlag) String() string { return "" }

func (f specFlag) Type() string {
	if f.repeatable {
		return "specArray"
	}
	return "spec"
}

func (f specFlag) Set(text string) error {
	spec, err := params.ParseSpec(text)
	f.add(spec)
	return err
}

func (f specFlag) SetFromFile(value config.Value) (err error) {
	spec := params.Spec{Name: value.Fields["name"], Given: value.Fields}
	if delete(spec.Given, "name"); value.Fields == nil {
		spec, err = params.ParseSpec(value.Text)
	} else if spec.Name == "" {
		err = errors.New(`expected NAME[,key=value...], or a mapping with "name" and the parameters`)
	}
	switch {
	case err != nil:
		return err
	case plugin.FileName(spec.Name) != spec.Name:
		spec.Name = value.Path(spec.Name)
	case strings.Contains(spec.Name, "="):
		return fmt.Errorf(`%q has no name: within [ ], a comma ends an entry unless it is quoted, as in ["oc-svm,nu=0.1"]`, spec.Name)
	}
	f.add(spec)
	return nil
}

func nameNearestFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		nearest, _ := suggest.Nearest(unknown.GetSpecifiedName(), append(config.FlagNames(cmd), "config", "help"))
		return fmt.Errorf("%w: did you mean --%s?", err, nearest)
	}
	return err
}

// explainArguments has a wrong number of arguments answered with how the command is used.
func explainArguments(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		explainArguments(sub)
	}
	check := cmd.Args
	if check == nil || cmd.ValidArgs != nil { // which names them itself
		return
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) == nil {
			return nil
		}
		return fmt.Errorf("the arguments %q do not fit: %s\nFor example:\n%s", args, cmd.UseLine(), cmd.Example)
	}
}
