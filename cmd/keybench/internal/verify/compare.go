package verify

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/keybench/keybench/scorecards"
)

// differencesOf lists how two scorecards differ as JSON, so that no field escapes by being unknown to a Go type.
// The stored one may lack the optional fields, which are named as in "results.folds.eer".
func differencesOf(stored, computed []byte, optional []string) ([]string, error) {
	was, err := parse(stored)
	if err != nil {
		return nil, err
	}
	now, err := parse(computed)
	if err != nil {
		return nil, err
	}
	c := comparison{optional: optional}
	c.values(place{}, was, now)
	return c.differences, nil
}

// place is where a value stands: as shown to people, and as a field without any index.
type place struct{ shown, field string }

func (p place) in(name string) place {
	return place{strings.TrimPrefix(p.shown+"."+name, "."), strings.TrimPrefix(p.field+"."+name, ".")}
}

func (p place) at(index any) place { return place{fmt.Sprintf("%s[%v]", p.shown, index), p.field} }

type comparison struct {
	optional    []string
	differences []string
}

func (c *comparison) note(p place, format string, args ...any) {
	c.differences = append(c.differences, strings.TrimSpace(p.shown+" "+fmt.Sprintf(format, args...)))
}

func (c *comparison) values(p place, stored, computed any) {
	switch now := computed.(type) {
	case map[string]any:
		if was, ok := stored.(map[string]any); ok {
			c.members(was, now, p.in, c.optional)
			return
		}
	case []any:
		if was, ok := stored.([]any); ok {
			c.members(byName(p, was), byName(p, now), func(name string) place { return p.at(name) }, nil)
			return
		}
	case json.Number:
		if was, ok := stored.(json.Number); ok && agree(was, now) {
			return
		}
	default:
		if stored == computed {
			return
		}
	}
	c.note(p, "is %s, but the run gives %s", brief(stored), brief(computed))
}

func (c *comparison) members(stored, computed map[string]any, placeOf func(string) place, optional []string) {
	for _, name := range slices.Sorted(maps.Keys(computed)) {
		if was, there := stored[name]; there {
			c.values(placeOf(name), was, computed[name])
		} else if !slices.Contains(optional, placeOf(name).field) {
			c.note(placeOf(name), "is missing")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		if _, there := computed[name]; !there {
			c.note(placeOf(name), "was added")
		}
	}
}

// byName knows a result by its method and case, so that one that is gone shifts no others, and anything else by its index.
func byName(p place, list []any) map[string]any {
	named := make(map[string]any, len(list))
	for i, element := range list {
		name := fmt.Sprint(i)
		if result, ok := element.(map[string]any); ok && p.field == "results" {
			var parts []string
			for _, field := range []string{"method", "protocol", "enroll_keyboard", "probe_keyboard", "variant"} {
				if text, _ := result[field].(string); text != "" {
					parts = append(parts, text)
				}
			}
			name = strings.Join(parts, ", ")
			if _, taken := named[name]; taken {
				name = fmt.Sprintf("%s; again at %d", name, i)
			}
		}
		named[name] = element
	}
	return named
}

func agree(a, b json.Number) bool {
	if !strings.ContainsAny(string(a+b), ".eE") {
		return strings.Replace(string(a), "-0", "0", 1) == strings.Replace(string(b), "-0", "0", 1) // a seed has more digits than a float
	}
	x, errA := a.Float64()
	y, errB := b.Float64()
	return errA == nil && errB == nil && math.Abs(x-y) <= scorecards.Noise
}

func brief(value any) string {
	const most = 120
	text, _ := json.Marshal(value) // it came from JSON
	if len(text) > most {
		return fmt.Sprintf("%.*s...", most, text)
	}
	return string(text)
}
