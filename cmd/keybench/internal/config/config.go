// Package config gives a command's flags their values: from the command line, else the environment, else the
// config file. In the last two, a key for one command (KEYBENCH_GATE_FORMAT, gate.format) goes before a general one.
//
// The same rules hold for every flag, wherever its value comes from: no value is empty, only a flag whose type ends
// in Array or Slice takes several, and numbers are decimal. The file's PATH, FILE or DIR, as a flag's help names its
// value, counts from the file's folder, and a LIST may be a YAML list.
package config

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/keybench/keybench/internal/suggest"
)

// OwnKeys annotates a command that reads further keys from its section, with [Config.Section].
const OwnKeys = "own-keys"

const envPrefix = "KEYBENCH_"

// Place is where a value was given.
type Place string

// FoundFile is a config file that nobody named, and that lies in the working folder.
const (
	FoundFile   Place = "found file"
	NamedFile   Place = "named file"
	Environment Place = "environment"
	CommandLine Place = "command line"
)

// Origin says where a flag's value was given.
type Origin struct {
	Place Place
	// Where is for messages: "--seed", "KEYBENCH_SEED" or "keybench.yaml:3: seed".
	Where string
}

// Rules are what a program's commands add to the general ones.
type Rules struct {
	// Sections are the file's keys that are neither a flag nor a command.
	Sections []string
	// Reaches reports whether a general key with this value is meant for this command's flag.
	Reaches func(command string, flag *pflag.Flag, value string) bool
	// TypedOnly are flags that only the command line can set.
	TypedOnly []string
}

// Config is the file that was read.
type Config struct {
	// Path is empty if there is no file. Named says that --config or its variable named it.
	Path  string
	Named bool

	rules   Rules
	top     *yaml.Node
	command string
	flags   *pflag.FlagSet
}

// Load sets the flags of a command that has been parsed under [Watch]. Its flag "config" names the file.
func Load(cmd *cobra.Command, rules Rules) (*Config, error) {
	c := &Config{rules: rules, top: &yaml.Node{Kind: yaml.MappingNode}, flags: cmd.Flags()}
	c.command = strings.Fields(cmd.CommandPath() + " help")[1]
	if c.command == "help" || c.command == "completion" || strings.HasPrefix(c.command, "__") {
		return c, nil
	}
	file := c.flags.Lookup("config")
	if err := c.fill(file); err != nil {
		return nil, err
	}
	if err := c.read(file.Value.String()); err != nil {
		return nil, err
	}
	err := errors.Join(c.checkKeys(cmd.Root()), checkEnvironment(cmd.Root()))
	c.flags.VisitAll(func(flag *pflag.Flag) {
		if err == nil && flag != file && flag.Name != "help" {
			err = c.fill(flag)
		}
	})
	return c, err
}

// OriginOf is the zero value for a flag that is nil or has its default.
func OriginOf(flag *pflag.Flag) Origin {
	if flag == nil || flag.Annotations[origin] == nil {
		return Origin{}
	}
	return Origin{Place(flag.Annotations[origin][0]), flag.Annotations[origin][1]}
}

func (c *Config) fill(flag *pflag.Flag) error {
	if t, ok := flag.Value.(*typed); ok {
		if flag.Value = t.Value; len(t.values) > 0 {
			return c.set(flag, Origin{CommandLine, "--" + flag.Name}, t.values)
		}
	}
	if slices.Contains(c.rules.TypedOnly, flag.Name) {
		return nil
	}
	keys := [][]string{{c.command, flag.Name}, {flag.Name}}
	for i, key := range keys {
		if text, isSet := os.LookupEnv(envName(key...)); isSet && (i == 0 || c.rules.Reaches(c.command, flag, text)) {
			return c.set(flag, Origin{Environment, envName(key...)}, valuesOfVariable(flag, text))
		}
	}
	for i, key := range keys {
		if node := valueOf(c.top, key...); node != nil && (i == 0 || c.rules.Reaches(c.command, flag, node.Value)) {
			return c.setFromFile(flag, node)
		}
	}
	return nil
}

func envName(key ...string) string {
	return envPrefix + strings.ToUpper(strings.ReplaceAll(strings.Join(key, "_"), "-", "_"))
}

func valuesOfVariable(flag *pflag.Flag, text string) (values []Value) {
	texts := []string{text}
	if repeatable(flag) && strings.Contains(text, ";") {
		texts = strings.FieldsFunc(text, func(r rune) bool { return r == ';' })
	} else if repeatable(flag) {
		texts = strings.Fields(text)
	}
	for _, text := range texts {
		values = append(values, Value{Text: strings.TrimSpace(text)})
	}
	return values
}

// FlagNames lists the flags of a command and its subcommands.
func FlagNames(cmd *cobra.Command) (names []string) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	for _, sub := range cmd.Commands() {
		if sub.Name() != "completion" {
			names = append(names, FlagNames(sub)...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "help" || name == "version" })
}

func (c *Config) checkKeys(root *cobra.Command) error {
	flags := FlagNames(root)
	known := slices.Concat(flags, c.rules.Sections)
	for _, cmd := range root.Commands() {
		if len(FlagNames(cmd)) == 0 || slices.Contains(flags, cmd.Name()) {
			continue
		}
		known = append(known, cmd.Name())
		if section := c.section(cmd.Name()); section != nil && cmd.Annotations[OwnKeys] == "" {
			if err := c.onlyKeys(section, FlagNames(cmd)); err != nil {
				return err
			}
		}
	}
	return c.onlyKeys(c.top, known)
}

// checkEnvironment refuses only near misses, since other programs may have variables with our prefix.
func checkEnvironment(root *cobra.Command) error {
	known := []string{envPrefix + "PYTHON"}
	for _, cmd := range append(root.Commands(), root) {
		for _, flag := range FlagNames(cmd) {
			known = append(known, envName(flag), envName(cmd.Name(), flag))
		}
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, envPrefix) && !slices.Contains(known, name) {
			if nearest, edits := suggest.Nearest(name, known); 3*edits <= len(nearest)-len(envPrefix)+2 && edits <= 2 {
				return fmt.Errorf("unknown variable %s: did you mean %s?", name, nearest)
			}
		}
	}
	return nil
}
