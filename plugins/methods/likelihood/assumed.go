package likelihood

import (
	"slices"

	"github.com/keybench/keybench/plugins/sdk"
)

const (
	// Without a background, a gap's press-to-press and flight times are taken to have this correlation,
	gapCorrelation = 0.8
	// and this share of the variance between people to be common to all holds, or to all gaps.
	tempoShare = 0.3
)

// assumePassword stands in for a background, from what is typical of typing.
func assumePassword(s settings, enrollment []sdk.Attempt) (*passwordPopulation, error) {
	var marginals []student
	var tempos []int // values with the same number rise and fall together from person to person
	for i, m := range s.measures {
		count, tempo := m.count(&enrollment[0]), i
		if m.kind == flight {
			tempo-- // that of the press-to-press times, just before
		}
		marginals = append(marginals, slices.Repeat([]student{m.assumed(enrollment)}, count)...)
		tempos = append(tempos, slices.Repeat([]int{tempo}, count)...)
	}
	within, keys := identity(len(marginals)), len(enrollment[0].Keys)
	for gap := range keys - 1 {
		within.SetSym(keys+gap, 2*keys-1+gap, gapCorrelation)
	}
	between := plusIdentity(1-tempoShare, within, 0)
	for i := range tempos {
		for j := range i + 1 {
			if tempos[i] == tempos[j] {
				between.SetSym(i, j, between.At(i, j)+tempoShare)
			}
		}
	}
	everyone, err := newDensity(marginals, between)
	return &passwordPopulation{settings: s, everyone: everyone, spreads: ownSpreads(marginals), correlations: within}, err
}
