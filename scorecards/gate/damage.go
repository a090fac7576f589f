package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// checkDamage refuses what keybench never writes, and would take a result out from under the rules.
// A committed scorecard gets edited by hand and merged.
func (s side) checkDamage() error {
	switch {
	case s.method().Label == "":
		return errors.New(`its method is not among the "methods"`)
	case !s.listsProtocol():
		return errors.New(`its protocol is not among the "protocols"`)
	}
	for _, r := range s.seeds() {
		if !slices.Contains([]scorecards.Status{scorecards.OK, scorecards.NotApplicable, scorecards.Failed}, r.Status) {
			return fmt.Errorf("the status %q is unknown", r.Status)
		}
		for _, m := range gated {
			for k := range len(r.Attempts) + 1 {
				if value := m.at(r, k).Float(); !m.Count && (value < -scorecards.Noise || value > 1+scorecards.Noise) {
					return fmt.Errorf("%s is %v, but rates are fractions from 0 to 1", m.Title, value)
				}
			}
		}
	}
	return nil
}

func (s side) listsProtocol() bool {
	return slices.ContainsFunc(s.card.Protocols, func(p protocols.Identity) bool { return p.Name == s.Protocol })
}

// deleted reports whether a result was taken out by hand. A scorecard has one for each of its methods in each
// case of its protocols, and only one that is OK has figures.
func (s side) deleted() bool {
	if s.Status != "" {
		return s.Status != scorecards.OK && s.EER.Defined()
	}
	ranked := slices.ContainsFunc(s.card.Ranking.Methods, func(p scorecards.Place) bool { return p.Method == s.Method })
	return s.listsProtocol() && (ranked || s.method().Label != "")
}
