package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/keybench/keybench/cmd/keybench/internal/config"
	"github.com/keybench/keybench/cmd/keybench/internal/scorefile"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/plugins/params"
)

type seedsFlag []uint64

func (*seedsFlag) String() string { return "" }
func (*seedsFlag) Type() string   { return "seedArray" }

func (f *seedsFlag) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		seed, err := strconv.ParseUint(strings.TrimSpace(part), 10, 64)
		if err != nil {
			return fmt.Errorf("%q is not a whole decimal number from 0", part)
		}
		*f = append(*f, seed)
	}
	return nil
}

var (
	// sourceKey takes all that follows it, since a source's parameters can have the names of a dataset's keys.
	sourceKey  = regexp.MustCompile(`,\s*source\s*=`)
	leadingKey = regexp.MustCompile(`^(name|source|path)=`)
)

// pathFields reads PATH[,key=value...], or takes a mapping from the config file. The path has the key "path".
func pathFields(value config.Value) (map[string]string, error) {
	if value.Path == nil {
		value.Path = func(path string) string { return path }
	}
	fields, text := value.Fields, value.Text
	if _, err := os.Stat(value.Path(text)); fields == nil && err == nil {
		fields = map[string]string{"path": text}
	} else if fields == nil {
		if !leadingKey.MatchString(text) {
			text = "path=" + text
		}
		parts := sourceKey.Split("_,"+text, 2)
		spec, err := params.ParseSpec(parts[0])
		if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "_: "))
		}
		fields = map[string]string{}
		if maps.Copy(fields, spec.Given); len(parts) > 1 {
			fields["source"] = parts[1]
		}
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if strings.TrimSpace(fields[key]) == "" {
			return nil, fmt.Errorf("%s is empty: give it a value, or leave it out", key)
		}
	}
	return fields, nil
}

// datasetsFlag keeps each value until the flags that it overrides are known.
type datasetsFlag []config.Value

func (*datasetsFlag) String() string          { return "" }
func (*datasetsFlag) Type() string            { return "dataArray" }
func (f *datasetsFlag) Set(text string) error { return f.SetFromFile(config.Value{Text: text}) }

func (f *datasetsFlag) SetFromFile(value config.Value) (err error) {
	if value.Fields, err = pathFields(value); err == nil {
		_, err = datasetOf(value, harness.DefaultSettings())
	}
	*f = append(*f, value)
	return err
}

func (f datasetsFlag) resolve(shared harness.Settings, sources []params.Spec) (datasets []harness.StudyDataset, _ error) {
	if len(f) == 0 && len(sources) == 0 {
		sources = []params.Spec{{Name: defaultSource}}
	} else if len(f) > 0 && len(sources) > 1 {
		return nil, errors.New("with --data, give --source once, or give each dataset its own, as in --data PATH,source=NAME")
	}
	shared.Source = params.Spec{}
	for _, source := range sources {
		if shared.Source = source; len(f) == 0 {
			datasets = append(datasets, harness.StudyDataset{Settings: shared})
		}
	}
	for _, value := range f {
		d, err := datasetOf(value, shared)
		if err != nil {
			return nil, err
		}
		datasets = append(datasets, d)
	}
	return datasets, nil
}

// datasetOf overrides the shared settings with a dataset's keys, which are named as the flags are.
func datasetOf(value config.Value, shared harness.Settings) (harness.StudyDataset, error) {
	d := harness.StudyDataset{Name: value.Fields["name"], Settings: shared}
	flags, known := pflag.NewFlagSet("", pflag.ContinueOnError), []string{"name"}
	for _, flag := range d.Settings.Flags() {
		if flag.Name == "data" {
			flag.Name = "path"
		}
		if flag.OfDataset() {
			bind(flags, flag)
			known = append(known, flag.Name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(value.Fields)) {
		if !slices.Contains(known, key) {
			return d, suggest.Unknown("key of a dataset", key, known)
		} else if key == "name" {
			continue
		}
		if err := config.SetWithin(flags, key, nestedValue(value.Fields[key], value.Path)); err != nil {
			return d, fmt.Errorf("%s: %w", key, err)
		}
	}
	if value.Fields["path"] == "" && value.Fields["source"] == "" {
		return d, errors.New("a dataset needs a path or a source")
	}
	return d, nil
}

// nestedValue undoes the JSON in which the config file hands over a list or mapping within a mapping.
func nestedValue(text string, path func(string) string) config.Value {
	var list []string
	var mapping map[string]json.RawMessage
	value := config.Value{Text: text, Path: path}
	if path != nil && json.Unmarshal([]byte(text), &list) == nil && list != nil {
		value.Text = strings.Join(list, ",")
	} else if path != nil && json.Unmarshal([]byte(text), &mapping) == nil && mapping != nil {
		value.Fields = map[string]string{}
		for key, raw := range mapping {
			plain := string(raw)
			_ = json.Unmarshal(raw, &plain) // what is no string keeps its spelling
			value.Fields[key] = plain
		}
	}
	return value
}

type scoresFlag []harness.StudyScores

func (*scoresFlag) String() string          { return "" }
func (*scoresFlag) Type() string            { return "scoresArray" }
func (f *scoresFlag) Set(text string) error { return f.SetFromFile(config.Value{Text: text}) }

func (f *scoresFlag) SetFromFile(value config.Value) error {
	fields, err := pathFields(value)
	if err != nil {
		return err
	}
	path := fields["path"]
	if delete(fields, "path"); path == "" {
		return errors.New("it needs a path")
	} else if value.Path != nil {
		path = value.Path(path)
	}
	given, err := params.Resolve([]params.Param{
		params.String("as", "", ""), params.String("data", "", ""), params.Bool("distances", false, ""), params.Int("models", 1, "").Between(1, 2),
	}, fields)
	if err != nil {
		return err
	}
	*f = append(*f, harness.StudyScores{
		Path: path, Label: cmp.Or(given.String("as"), harness.DataName(path)), Dataset: given.String("data"),
		Distances: given.Bool("distances"), TwoModels: given.Int("models") == 2, Read: scorefile.ReadOnTrials,
	})
	return nil
}
