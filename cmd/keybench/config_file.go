package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins/params"
)

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// valueOf follows keys down from a mapping, and returns nil where there is no value.
func valueOf(node *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) == 0 {
		if node.Tag == "!!null" {
			return nil
		}
		return node
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == keys[0] {
			return valueOf(resolved(node.Content[i+1]), keys[1:]...)
		}
	}
	return nil
}

func (c *config) onlyKeys(mapping *yaml.Node, known []string) error {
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

func (c *config) fillFromFile(flag *pflag.Flag, node *yaml.Node) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var values []string
	for _, item := range items {
		item = resolved(item)
		var err error
		switch value := flag.Value.(type) {
		case specFlag:
			if *value.spec, err = c.spec(item); len(items) > 1 {
				err = errors.New("there can be only one")
			}
		case specsFlag:
			var spec params.Spec
			spec, err = c.spec(item)
			*value.specs = append(*value.specs, spec)
		default:
			var on bool
			if flag.Value.Type() == "bool" && item.Decode(&on) == nil { // YAML also has yes, no, on and off
				item = &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(on)}
			}
			if values = append(values, item.Value); item.Kind != yaml.ScalarNode {
				err = errors.New("expected a plain value")
			}
		}
		if err != nil {
			return c.at(item, fmt.Errorf("%s: %w", flag.Name, err))
		}
	}
	if !isRepeatable(flag) && len(values) > 0 {
		values = []string{strings.Join(values, ",")}
	}
	for _, value := range values {
		if slices.Contains([]string{"data", "out", "plugins"}, flag.Name) {
			value = c.besideFile(value)
		}
		if err := c.flags.Set(flag.Name, value); err != nil {
			return c.at(node, err)
		}
	}
	return nil
}

// besideFile makes a path in the config file count from that file's folder, or with ~/ from home.
func (c *config) besideFile(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	if filepath.IsAbs(path) || filepath.Dir(c.path) == "." {
		return path
	}
	return filepath.Join(filepath.Dir(c.path), path)
}

// spec reads NAME[,key=value...], or a mapping of "name" and the parameters.
func (c *config) spec(node *yaml.Node) (spec params.Spec, err error) {
	if node.Kind == yaml.ScalarNode {
		spec, err = params.ParseSpec(node.Value)
	} else {
		spec, err = specOfMapping(node)
	}
	if harness.PluginName(spec.Name) != spec.Name {
		spec.Name = c.besideFile(spec.Name)
	} else if strings.Contains(spec.Name, "=") {
		err = fmt.Errorf(`%q has no name: within [ ], a comma ends an entry unless it is quoted, as in ["oc-svm,nu=0.1"]`, spec.Name)
	}
	return spec, err
}

func specOfMapping(node *yaml.Node) (params.Spec, error) {
	name := valueOf(node, "name")
	if name == nil {
		return params.Spec{}, errors.New(`expected NAME[,key=value...], or a mapping with "name" and the parameters`)
	}
	spec := params.Spec{Name: name.Value, Given: map[string]string{}}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i].Value, resolved(node.Content[i+1])
		if key == "name" {
			continue
		}
		if spec.Given[key] = value.Value; value.Kind == yaml.ScalarNode {
			continue
		}
		var structured any
		if err := value.Decode(&structured); err != nil {
			return spec, err
		}
		text, err := json.Marshal(structured)
		if err != nil {
			return spec, fmt.Errorf("%s: %w", key, err)
		}
		spec.Given[key] = string(text)
	}
	return spec, nil
}

// section decodes one of the file's sections, if it is there, into a struct with yaml tags.
// A key that is neither a field nor one of the command's flags is an error.
func (c *config) section(name string, into any) error {
	node := valueOf(c.top, name)
	if node == nil {
		return nil
	}
	var flags []string
	if !slices.Contains(extraSections, name) {
		flags = flagNames(c.flags)
	}
	if err := c.checkFields(node, reflect.TypeOf(into), flags); err != nil {
		return err
	}
	if err := node.Decode(into); err != nil {
		return fmt.Errorf("%s: %w", c.path, err)
	}
	return nil
}

func (c *config) checkFields(node *yaml.Node, t reflect.Type, alsoKnown []string) error {
	node = resolved(node)
	switch {
	case node.Tag == "!!null" || reflect.PointerTo(t).Implements(reflect.TypeFor[yaml.Unmarshaler]()):
	case t.Kind() == reflect.Pointer:
		return c.checkFields(node, t.Elem(), alsoKnown)
	case t.Kind() == reflect.Map || t.Kind() == reflect.Slice:
		for i, item := range node.Content {
			if node.Kind == yaml.MappingNode && i%2 == 0 {
				continue
			}
			if err := c.checkFields(item, t.Elem(), nil); err != nil {
				return err
			}
		}
	case t.Kind() == reflect.Struct:
		var known []string
		for _, field := range reflect.VisibleFields(t) {
			key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			if key == "" || key == "-" {
				continue
			}
			known = append(known, key)
			if value := valueOf(node, key); value != nil {
				if err := c.checkFields(value, field.Type, nil); err != nil {
					return err
				}
			}
		}
		return c.onlyKeys(node, append(known, alsoKnown...))
	}
	return nil
}
