package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// NotComparableError says that two runs did not measure the same thing.
type NotComparableError struct {
	Mismatches []Mismatch
}

// Mismatch is one setting with its value in each of two runs.
type Mismatch struct{ What, A, B string }

func (e *NotComparableError) Error() string {
	var parts []string
	for _, d := range e.Mismatches {
		parts = append(parts, fmt.Sprintf("%s differs (%s against %s)", d.What, d.A, d.B))
	}
	return "not comparable: " + document.OneLine(strings.Join(parts, "; "))
}

// Comparable returns a *NotComparableError unless both scorecards have the same data, cut into the
// same attempts, and agree on every protocol that both ran. Seeds and methods may differ.
func Comparable(a, b *scorecards.Scorecard) error {
	var found []Mismatch
	check := func(what, a, b string) {
		if a != b {
			found = append(found, Mismatch{what, cmp.Or(a, "standard"), cmp.Or(b, "standard")})
		}
	}
	check("the dataset's fingerprint", cmp.Or(a.Dataset.Fingerprint, "none"), cmp.Or(b.Dataset.Fingerprint, "none"))
	for i, flag := range a.CustomSettings.Flags() {
		check("the custom setting --"+flag[0], flag[1], b.CustomSettings.Flags()[i][1])
	}
	check("the fingerprint of --train-data", cmp.Or(a.CustomSettings.TrainData, "none"), cmp.Or(b.CustomSettings.TrainData, "none"))
	for _, p := range a.Protocols {
		i := slices.IndexFunc(b.Protocols, func(q protocols.Identity) bool { return q.Name == p.Name })
		if i < 0 {
			continue
		}
		q := b.Protocols[i]
		check("the version of protocol "+p.Name, fmt.Sprint(p.Version), fmt.Sprint(q.Version))
		for _, name := range Keys(p.Custom, q.Custom) {
			check(fmt.Sprintf("the custom parameter %s of protocol %s", name, p.Name), p.Custom[name], q.Custom[name])
		}
	}
	if len(found) > 0 {
		return &NotComparableError{found}
	}
	return nil
}

// Keys lists, in order, the keys that either map has.
func Keys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
