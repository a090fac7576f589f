// Package suggest names what a user may have meant by a misspelt name.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown is the error for a misspelt name of some kind, such as "method". It names the nearest known one.
func Unknown(kind, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q: there are none", kind, name)
	}
	nearest, _ := Nearest(name, known)
	return fmt.Errorf("unknown %s %q: did you mean %q? (known: %s)", kind, name, nearest, strings.Join(known, ", "))
}

// Nearest returns the known name that is the fewest edits away, and that number. known must not be empty.
func Nearest(name string, known []string) (nearest string, edits int) {
	distance := func(other string) int {
		return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other))
	}
	nearest = slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return nearest, distance(nearest)
}
