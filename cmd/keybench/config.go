package main

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
)

func (a *app) loadConfig(cmd *cobra.Command, _ []string) (err error) {
	// A standing update would turn every gate into a pass.
	a.config, err = config.Load(cmd, config.Rules{Sections: []string{"slurm"}, Reaches: reaches, TypedOnly: []string{"update", "force"}})
	if err == nil && a.config.Path != "" {
		a.say("using the config file %s", a.config.Path)
	}
	return err
}

// reaches keeps a general key, which says what to run, from a flag of the same name that means something else.
func reaches(command string, flag *pflag.Flag, value string) bool {
	formats, isChoice := flag.Value.(choice)
	switch {
	case command == "run", command == "study":
		return true
	case command == "export", flag.Name == "out", command == "compare" && flag.Name == "protocol":
		return false
	case command == "analyze" && slices.Contains([]string{"method", "protocol", "plots"}, flag.Name):
		return false
	case command == "reproduce" && (flag.Name == "data" || flag.Name == "source"):
		return false
	}
	return !isChoice || value == "" || slices.Contains(formats.choices, value)
}
