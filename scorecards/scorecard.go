// Package scorecards turns stored scores into the figures that keybench publishes.
package scorecards

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/protocols"
)

// Schema is the version of scorecard.json. Adding a field does not change it.
// Schema 1 pooled the scores of a method's two models.
const Schema = 2

// Scorecard is scorecard.json. It holds no clock time, duration or absolute path, so the same
// inputs give the same bytes.
type Scorecard struct {
	Schema int `json:"schema"`
	// Keybench is the version that started the run.
	Keybench string  `json:"keybench,omitempty"`
	Dataset  Dataset `json:"dataset"`
	Seed     uint64  `json:"seed"`
	// Custom marks a scorecard with CustomSettings or a protocol with custom parameters.
	Custom         bool                 `json:"custom"`
	CustomSettings datasets.Options     `json:"custom_settings"`
	Protocols      []protocols.Identity `json:"protocols"`
	Methods        []Method             `json:"methods"`
	Ranking        Ranking              `json:"ranking"`
	Results        []Result             `json:"results"`
	// Assessments are there if every protocol was asked for.
	Assessments []Assessment `json:"scheme,omitempty"`
}

// Dataset identifies the data.
type Dataset struct {
	Source      string `json:"source"`
	Fingerprint string `json:"fingerprint"`
	Synthetic   bool   `json:"synthetic"`
	Subjects    int    `json:"subjects"`
	// Profile is nil for scores from elsewhere.
	*datasets.Profile
	// Notes count what was dropped or repaired.
	Notes []datasets.Note `json:"notes,omitempty"`
	// Plugin is set for an external source.
	Plugin *Plugin `json:"plugin,omitempty"`
}

// Plugin identifies a method or source.
type Plugin struct {
	Name       string         `json:"name"`
	Version    string         `json:"version"`
	Parameters map[string]any `json:"parameters"`
	External   bool           `json:"external"`
	// Hash is a SHA-256 over Files: an external plugin's entry file, modules and assets.
	Hash  string `json:"hash,omitempty"`
	Files []File `json:"files,omitempty"`
}

// File is one of a plugin's files, named from the plugin's folder.
type File struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// Method is a plugin in one run.
type Method struct {
	// Label is what results call the method.
	Label string `json:"label"`
	Plugin
	// Channels are those that the method needs.
	Channels []string `json:"channels,omitempty"`
	// Neither a control nor a method that was pretrained on this dataset is ranked.
	Control    bool `json:"control,omitempty"`
	Pretrained bool `json:"pretrained,omitempty"`
	// SelfReported scores come from a file. Distances are then stored negated, as are their thresholds.
	SelfReported bool `json:"self_reported,omitempty"`
	Distances    bool `json:"distances,omitempty"`
	// Marks are those that the run gave it. [Scorecard.Marks] has them all.
	Marks []Mark `json:"marks,omitempty"`
}

// Method returns the one with this label, or the zero value.
func (s *Scorecard) Method(label string) Method {
	if i := slices.IndexFunc(s.Methods, func(m Method) bool { return m.Label == label }); i >= 0 {
		return s.Methods[i]
	}
	return Method{}
}

// Select returns the results that keep accepts.
func (s *Scorecard) Select(keep func(*Result) bool) []*Result {
	var kept []*Result
	for i := range s.Results {
		if keep(&s.Results[i]) {
			kept = append(kept, &s.Results[i])
		}
	}
	return kept
}

// Distinct lists the values that a field has among the results, each once and in their order.
func Distinct[T comparable](results []*Result, field func(*Result) T) []T {
	var values []T
	for _, r := range results {
		if value := field(r); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// MethodsWith lists the labels of the methods with a result that matches.
func (s *Scorecard) MethodsWith(matches func(*Result) bool) []string {
	return Distinct(s.Select(matches), func(r *Result) string { return r.Method })
}

// IsCustom reports whether any setting or protocol departs from the standard.
func IsCustom(settings datasets.Options, asked []protocols.Identity) bool {
	return settings != datasets.Options{} || slices.ContainsFunc(asked, func(p protocols.Identity) bool { return len(p.Custom) > 0 })
}

// JSON is the bytes of scorecard.json.
func (s *Scorecard) JSON() ([]byte, error) { return IndentedJSON(s) }

// IndentedJSON is how keybench writes JSON for people and for diffs.
func IndentedJSON(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// Parse reads scorecard.json.
func Parse(text []byte) (*Scorecard, error) {
	// The version is read alone first, since a newer schema may give any field another type.
	var version struct{ Schema int }
	if err := json.Unmarshal(text, &version); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n")), err)
		}
		return nil, fmt.Errorf("not a scorecard: %w", err)
	}
	if version.Schema > Schema {
		return nil, fmt.Errorf("the scorecard has schema %d, and this keybench reads up to %d: %w", version.Schema, Schema, ErrNewer)
	}
	if version.Schema < 1 {
		return nil, errors.New(`not a scorecard: it has no "schema"`)
	}
	var s Scorecard
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, fmt.Errorf("not a scorecard: %w", err)
	}
	for i := range s.Methods {
		s.Methods[i].Migrate()
	}
	return &s, nil
}
