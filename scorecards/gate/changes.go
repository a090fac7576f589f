package gate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

// changes lists what may explain a change in the figures.
func changes(baseline, card *scorecards.Scorecard) []string {
	var found []string
	if baseline.Seed != card.Seed {
		found = append(found, fmt.Sprintf("The seed went from %d to %d.", baseline.Seed, card.Seed))
	}
	for _, before := range baseline.Methods {
		if after := card.Method(before.Label); after.Label != "" {
			if parts := methodChanges(before, after); len(parts) > 0 {
				found = append(found, before.Label+": "+strings.Join(parts, "; ")+".")
			}
		}
	}
	return found
}

func methodChanges(before, after scorecards.Method) []string {
	var parts []string
	note := func(what string, before, after any) {
		spell := func(value any) string {
			if value == nil {
				value = ""
			}
			return cmp.Or(fmt.Sprint(value), "none")
		}
		if a, b := spell(before), spell(after); a != b {
			parts = append(parts, fmt.Sprintf("%s went from %s to %s", what, a, b))
		}
	}
	if note("the plugin", before.Name, after.Name); before.Name != after.Name {
		return parts
	}
	note("the version", before.Version, after.Version)
	note("external", before.External, after.External)
	note("pretrained on this dataset", before.Pretrained, after.Pretrained)
	for _, name := range compare.Keys(before.Parameters, after.Parameters) {
		note("parameter "+name, before.Parameters[name], after.Parameters[name])
	}
	if before.Hash != after.Hash {
		parts = append(parts, "its files changed")
	}
	return parts
}
