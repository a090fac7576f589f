package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// checkResult refuses what keybench never writes, and would take a result out from under the rules.
// A committed scorecard gets edited by hand and merged.
func checkResult(card *scorecards.Scorecard, r *scorecards.Result) error {
	switch {
	case !slices.Contains([]scorecards.Status{scorecards.OK, scorecards.NotApplicable, scorecards.Failed}, r.Status):
		return fmt.Errorf("the status %q is unknown", r.Status)
	case card.Method(r.Method).Label == "":
		return errors.New(`its method is not among the "methods"`)
	case !slices.ContainsFunc(card.Protocols, func(p protocols.Identity) bool { return p.Name == r.Protocol }):
		return errors.New(`its protocol is not among the "protocols"`)
	}
	for _, m := range gated() {
		for k := range len(r.Attempts) + 1 {
			if value := m.at(r, k).Float(); !m.Count && (value < -scorecards.Noise || value > 1+scorecards.Noise) {
				return fmt.Errorf("%s is %v, but rates are fractions from 0 to 1", m.Title, value)
			}
		}
	}
	return nil
}
