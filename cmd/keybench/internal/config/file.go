package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/keybench/keybench/internal/suggest"
)

// DefaultFile is read from the working folder where no file is named.
const DefaultFile = "keybench.yaml"

const (
	maxBytes = 1 << 20
	null     = "!!null"
)

func (c *Config) read(path string) error {
	if c.Named = path != ""; !c.Named {
		found, _ := filepath.Glob("keybench.y*ml") // the pattern is valid
		i := slices.IndexFunc(found, func(name string) bool { return name == DefaultFile || name == "keybench.yml" })
		if i < 0 {
			return nil
		}
		path = found[i]
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if c.Path = path; err != nil {
		return err
	} else if len(text) > maxBytes {
		return fmt.Errorf("%s is over the config file's limit of 1 MiB", path)
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	// Decoding the nodes finds keys that are there twice, and aliases that expand without end.
	for _, err := range []error{decoder.Decode(&first), decoder.Decode(&second), first.Decode(new(any))} {
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if len(second.Content) > 0 && second.Content[0].Tag != null {
		return c.at(&second, errors.New(`the settings after this "---" would be lost: remove it`))
	}
	if len(first.Content) == 0 || first.Content[0].Tag == null {
		return nil
	}
	if c.top = first.Content[0]; c.top.Kind != yaml.MappingNode {
		return c.at(c.top, errors.New(`expected lines such as "seed: 1"`))
	}
	return nil
}

func (c *Config) at(node *yaml.Node, err error) error {
	return fmt.Errorf("%s:%d: %w", c.Path, node.Line, err)
}

// BesideFile makes a path in the file count from the file's folder, or with ~/ from home.
func (c *Config) BesideFile(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	if filepath.IsAbs(path) || filepath.Dir(c.Path) == "." {
		return path
	}
	return filepath.Join(filepath.Dir(c.Path), path)
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// valueOf follows keys down from a mapping, and returns nil where one is missing.
func valueOf(node *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) == 0 {
		return node
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == keys[0] {
			return valueOf(resolved(node.Content[i+1]), keys[1:]...)
		}
	}
	return nil
}

func (c *Config) onlyKeys(mapping *yaml.Node, known []string) error {
	if mapping.Kind != yaml.MappingNode {
		return c.at(mapping, errors.New("expected keys with values here, such as "+known[0]))
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if key := mapping.Content[i]; !slices.Contains(known, key.Value) {
			nearest, _ := suggest.Nearest(key.Value, known)
			return c.at(key, fmt.Errorf("unknown key %q: did you mean %q?", key.Value, nearest))
		}
	}
	return nil
}

func (c *Config) setFromFile(flag *pflag.Flag, node *yaml.Node) error {
	from := Origin{FoundFile, fmt.Sprintf("%s:%d: %s", c.Path, node.Line, flag.Name)}
	if c.Named {
		from.Place = NamedFile
	}
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	placeholder, _ := pflag.UnquoteUsage(flag)
	var values []Value
	for _, item := range items {
		value, err := valueAt(resolved(item))
		if err != nil {
			return c.at(item, fmt.Errorf("%s: %w", flag.Name, err))
		}
		if on := false; flag.Value.Type() == "bool" && value.Text != "" && item.Decode(&on) == nil { // YAML also has yes, no, on and off
			value.Text = strconv.FormatBool(on)
		}
		if value.Path = c.BesideFile; placeholder == "LIST" && len(values) > 0 {
			values[0].Text += "," + value.Text
		} else {
			values = append(values, value)
		}
	}
	return c.set(flag, from, values)
}

func valueAt(node *yaml.Node) (Value, error) {
	switch {
	case node.Tag == null:
		return Value{}, nil
	case node.Kind == yaml.ScalarNode:
		return Value{Text: node.Value}, nil
	case node.Kind == yaml.SequenceNode:
		return Value{}, errors.New("expected a plain value")
	}
	fields := map[string]string{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i].Value, resolved(node.Content[i+1])
		if fields[key] = value.Value; value.Tag == null {
			return Value{}, fmt.Errorf("%s is empty", key)
		} else if value.Kind != yaml.ScalarNode {
			var structured any
			_ = value.Decode(&structured) // the whole file has been decoded once
			text, err := json.Marshal(structured)
			if err != nil {
				return Value{}, fmt.Errorf("%s: %w", key, err)
			}
			fields[key] = string(text)
		}
	}
	return Value{Fields: fields}, nil
}

func (c *Config) section(name string) *yaml.Node {
	if node := valueOf(c.top, name); node != nil && node.Tag != null {
		return node
	}
	return nil
}

// Section decodes one of the file's sections, if it is there, into a struct with yaml tags.
// A key that is neither a field nor one of the command's flags is an error.
func (c *Config) Section(name string, into any) error {
	node := c.section(name)
	if node == nil {
		return nil
	}
	var flags []string
	if name == c.command {
		c.flags.VisitAll(func(flag *pflag.Flag) { flags = append(flags, flag.Name) })
	}
	if err := c.checkFields(name, node, reflect.TypeOf(into).Elem(), flags); err != nil {
		return err
	}
	if err := node.Decode(into); err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	return nil
}

// checkFields holds a section to the rules for flags, and spells its whole numbers so that YAML reads them as decimal.
func (c *Config) checkFields(key string, node *yaml.Node, t reflect.Type, known []string) (err error) {
	switch node = resolved(node); {
	case node.Kind == yaml.ScalarNode && (node.Tag == null || node.Value == ""):
		return c.at(node, fmt.Errorf("%s is empty: give it a value, or leave it out", key))
	case reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()):
	case reflect.Zero(t).CanInt() || reflect.Zero(t).CanUint():
		if node.Value, err = decimal(node.Value); err != nil {
			return c.at(node, fmt.Errorf("%s: %w", key, err))
		}
		node.Tag = "!!int"
	case t.Kind() == reflect.Map || t.Kind() == reflect.Slice:
		for i, item := range node.Content {
			if err == nil && (node.Kind != yaml.MappingNode || i%2 == 1) {
				err = c.checkFields("an entry of "+key, item, t.Elem(), nil)
			}
		}
	case t.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
				known = append(known, key)
				if value := valueOf(node, key); value != nil && err == nil {
					err = c.checkFields(key, value, field.Type, nil)
				}
			}
		}
		if err == nil {
			err = c.onlyKeys(node, known)
		}
	}
	return err
}
