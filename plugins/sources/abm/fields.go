package abm

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/suggest"
)

const maxDefinitions = 10_000

// A field reads one value of a JSON definition into its place.
type field func(json.RawMessage) error

// splitList returns the items of a JSON list. A single definition counts as a list of one.
func splitList(text string) ([]json.RawMessage, error) {
	if strings.HasPrefix(text, "{") {
		text = "[" + text + "]"
	}
	var items []json.RawMessage
	if err := json.Unmarshal([]byte(text), &items); err != nil {
		return nil, fmt.Errorf(`must be a JSON list such as [{"name": "a"}]: %w`, err)
	}
	if len(items) == 0 || len(items) > maxDefinitions {
		return nil, fmt.Errorf("must list 1 to %d, not %d", maxDefinitions, len(items))
	}
	return items, nil
}

func readFields(item json.RawMessage, fields map[string]field) error {
	var given map[string]json.RawMessage
	if json.Unmarshal(item, &given) != nil || given == nil {
		return errors.New("must be a map of fields")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		read, known := fields[name]
		if !known {
			return suggest.Unknown("field", name, slices.Sorted(maps.Keys(fields)))
		}
		if err := read(given[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func textField(to *string, choices ...string) field {
	return func(raw json.RawMessage) error {
		if json.Unmarshal(raw, to) != nil || *to == "" {
			return errors.New("must be text, and not empty")
		}
		if len(choices) > 0 && !slices.Contains(choices, *to) {
			return suggest.Unknown("value", *to, choices)
		}
		return nil
	}
}

func numberField(to *float64, low, high float64) field {
	return func(raw json.RawMessage) error {
		var x *float64
		if json.Unmarshal(raw, &x) != nil || x == nil || *x < low || *x > high {
			return fmt.Errorf("must be a number from %g to %g", low, high)
		}
		*to = *x
		return nil
	}
}

// A span is the range of a uniform draw.
type span struct{ low, high float64 }

// drawOr uses one random number even for a nil span, so that setting one trait leaves the others alone.
func (s *span) drawOr(random *rand.Rand, otherwise float64) float64 {
	u := random.Float64()
	if s == nil {
		return otherwise
	}
	return s.low + u*(s.high-s.low)
}

// spanField reads a number, or a pair [low, high].
func spanField(to **span, low, high float64) field {
	return func(raw json.RawMessage) error {
		var ends []json.RawMessage
		if json.Unmarshal(raw, &ends) != nil {
			ends = []json.RawMessage{raw, raw}
		}
		s := &span{}
		if len(ends) != 2 || numberField(&s.low, low, high)(ends[0]) != nil || numberField(&s.high, s.low, high)(ends[1]) != nil {
			return fmt.Errorf("must be a number or a pair [low, high], from %g to %g", low, high)
		}
		*to = s
		return nil
	}
}
