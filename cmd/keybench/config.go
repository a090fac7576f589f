package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/keybench/keybench/internal/suggest"
)

const (
	defaultConfig  = "keybench.yaml"
	envPrefix      = "KEYBENCH_"
	maxConfigBytes = 1 << 20
)

// ownKeysAnnotation marks a command that reads further keys from its section, with config.section.
const ownKeysAnnotation = "own-keys"

// config fills in the flags that the command line leaves out. The environment comes before the
// file, and in both a key for one command (KEYBENCH_GATE_FORMAT, gate.format) before a general one.
type config struct {
	path string
	// top is the file as written. viper has its plain values, but would lower-case the names in
	// plugins' parameters, and knows no line numbers.
	top   *yaml.Node
	plain *viper.Viper
	// onCommandLine are the flags that the user typed, or set in a file that they named.
	onCommandLine map[string]bool
	flags         *pflag.FlagSet
}

func (c *config) apply(cmd *cobra.Command) error {
	c.flags, c.onCommandLine = cmd.Flags(), map[string]bool{}
	c.flags.Visit(func(flag *pflag.Flag) { c.onCommandLine[flag.Name] = true })
	command := strings.Fields(cmd.CommandPath() + " help")[1]
	if command == "help" || command == "completion" || strings.HasPrefix(command, "__") {
		return nil
	}
	// A script's empty variable, or a failed "$(keybench data fetch cmu)", must not fall back on generated typists.
	if c.onCommandLine["data"] && !c.onCommandLine["source"] && c.flags.Lookup("data").Value.String() == "" {
		return errors.New("--data is empty: name a file or folder, or add --source abm for generated typists")
	}
	c.plain = viper.New()
	c.plain.SetEnvPrefix(strings.TrimSuffix(envPrefix, "_"))
	c.plain.SetEnvKeyReplacer(strings.NewReplacer("-", "_", ".", "_"))
	c.plain.AutomaticEnv()
	if err := c.read(); err != nil {
		return err
	}
	if err := errors.Join(c.checkKeys(cmd.Root()), checkEnvironment(cmd.Root())); err != nil {
		return err
	}
	var err error
	c.flags.VisitAll(func(flag *pflag.Flag) {
		// A standing update would turn every gate into a pass.
		if err == nil && !flag.Changed && !slices.Contains([]string{"config", "help", "update"}, flag.Name) {
			err = c.fill(flag, command)
		}
	})
	return err
}

func (c *config) read() error {
	c.top = &yaml.Node{Kind: yaml.MappingNode}
	if c.path == "" {
		c.path = c.plain.GetString("config")
	}
	named := c.path != ""
	if !named {
		c.path = defaultConfig
		if found, _ := filepath.Glob("keybench.y*ml"); slices.Equal(found, []string{"keybench.yml"}) {
			c.path = found[0]
		}
	}
	info, err := os.Stat(c.path)
	if errors.Is(err, fs.ErrNotExist) && !named {
		return nil
	} else if err == nil && info.Size() > maxConfigBytes {
		return fmt.Errorf("%s is over the config file's limit of 1 MiB", c.path)
	}
	text, err := os.ReadFile(c.path)
	if err != nil {
		return err
	}
	var file, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for _, document := range []*yaml.Node{&file, &second} {
		if err := decoder.Decode(document); err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("%s: %w", c.path, err)
		}
	}
	if len(second.Content) > 0 && second.Content[0].Tag != "!!null" {
		return c.at(&second, errors.New(`the settings after this "---" would be lost: remove it`))
	}
	if len(file.Content) == 0 || file.Content[0].Tag == "!!null" {
		return nil
	}
	if c.top = file.Content[0]; c.top.Kind != yaml.MappingNode {
		return c.at(c.top, errors.New(`expected lines such as "seed: 1"`))
	}
	c.plain.SetConfigType("yaml")
	if err := c.plain.ReadConfig(bytes.NewReader(text)); err != nil {
		return fmt.Errorf("%s: %w", c.path, errors.Unwrap(err))
	}
	return nil
}

// at places an error in the file.
func (c *config) at(node *yaml.Node, err error) error {
	return fmt.Errorf("%s:%d: %w", c.path, node.Line, err)
}

// commandFlags lists the flags of a command and its subcommands.
func commandFlags(cmd *cobra.Command) []string {
	names := flagNames(cmd.LocalFlags())
	for _, sub := range cmd.Commands() {
		if sub.Name() != "completion" {
			names = append(names, commandFlags(sub)...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "help" || name == "version" })
}

func (c *config) checkKeys(root *cobra.Command) error {
	flags := commandFlags(root)
	known := append(slices.Clone(flags), extraSections...)
	for _, cmd := range root.Commands() {
		if len(commandFlags(cmd)) == 0 || slices.Contains(flags, cmd.Name()) {
			continue
		}
		known = append(known, cmd.Name())
		if section := valueOf(c.top, cmd.Name()); section != nil && cmd.Annotations[ownKeysAnnotation] == "" {
			if err := c.onlyKeys(section, commandFlags(cmd)); err != nil {
				return err
			}
		}
	}
	return c.onlyKeys(c.top, known)
}

// extraSections are the file's keys that are neither a flag nor a command.
var extraSections = []string{"slurm"}

// checkEnvironment refuses only near misses, since other programs may have variables with our prefix.
func checkEnvironment(root *cobra.Command) error {
	known := []string{envPrefix + "PYTHON"}
	for _, cmd := range append(root.Commands(), root) {
		for _, flag := range commandFlags(cmd) {
			known = append(known, envName(flag), envName(cmd.Name()+"."+flag))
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

func envName(key string) string {
	return envPrefix + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(key))
}

func (c *config) fill(flag *pflag.Flag, command string) error {
	keys := []string{command + "." + flag.Name, flag.Name}
	// A general out is run's folder, and a general format may be one that this command lacks.
	if formats, isFormat := flag.Value.(choice); command != "run" && (flag.Name == "out" || isFormat && !slices.Contains(formats.choices, c.plain.GetString(flag.Name))) {
		keys = keys[:1]
	}
	if command == "export" || command == "compare" && flag.Name == "protocol" {
		keys = keys[:1] // the general method and protocol say what to run, not which result to take
	}
	// A project's own data is not a paper's.
	if command == "reproduce" && (flag.Name == "data" || flag.Name == "source") {
		keys = keys[:1]
	}
	for _, key := range keys {
		if os.Getenv(envName(key)) != "" {
			return c.fillFromEnvironment(flag, key)
		}
	}
	for _, key := range keys {
		if node := valueOf(c.top, strings.Split(key, ".")...); node != nil {
			c.onCommandLine[flag.Name] = c.onCommandLine["config"]
			return c.fillFromFile(flag, node)
		}
	}
	return nil
}

func isRepeatable(flag *pflag.Flag) bool {
	return flag.Value.Type() == "specs" || flag.Value.Type() == "stringArray"
}

func (c *config) fillFromEnvironment(flag *pflag.Flag, key string) error {
	values := []string{c.plain.GetString(key)}
	if isRepeatable(flag) && strings.Contains(values[0], ";") {
		values = strings.FieldsFunc(values[0], func(r rune) bool { return r == ';' })
	} else if isRepeatable(flag) {
		values = c.plain.GetStringSlice(key)
	}
	for _, value := range values {
		if err := c.flags.Set(flag.Name, strings.TrimSpace(value)); err != nil {
			return fmt.Errorf("%s: %w", envName(key), err)
		}
	}
	return nil
}
