package params

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Spec names a plugin or protocol with its parameters, as in "oc-svm,nu=0.1".
type Spec struct {
	Name  string            `json:"name"`
	Given map[string]string `json:"parameters,omitempty"`
}

var keyStart = regexp.MustCompile(`,\s*([A-Za-z_][\w.-]*)\s*=`)

// ParseSpec reads NAME[,key=value...]. Only a comma before "key=" separates, so that paths and
// values such as "5,10,20" may hold commas.
func ParseSpec(text string) (Spec, error) {
	keys := keyStart.FindAllStringSubmatchIndex(text, -1)
	spec := Spec{Name: text}
	if len(keys) > 0 {
		spec = Spec{Name: text[:keys[0][0]], Given: map[string]string{}}
	}
	if spec.Name = strings.TrimSpace(spec.Name); spec.Name == "" {
		return Spec{}, fmt.Errorf("%q has no name: write NAME[,key=value...]", text)
	}
	for i, at := range keys {
		end := len(text)
		if i+1 < len(keys) {
			end = keys[i+1][0]
		}
		key := text[at[2]:at[3]]
		if _, twice := spec.Given[key]; twice {
			return Spec{}, fmt.Errorf("%s: parameter %s is given twice", spec.Name, key)
		}
		spec.Given[key] = text[at[1]:end]
	}
	return spec, nil
}

// String spells the spec as it is typed on the command line.
func (s Spec) String() string {
	parts := []string{s.Name}
	for _, key := range slices.Sorted(maps.Keys(s.Given)) {
		parts = append(parts, key+"="+s.Given[key])
	}
	return strings.Join(parts, ",")
}
