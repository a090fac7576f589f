// Package compare ranks the methods of finished runs, and says which of them the data can tell apart.
package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Run is a finished run. The figures come from its Evidence, and its Card must agree with them.
type Run struct {
	Name     string
	Card     *scorecards.Scorecard
	Evidence scorecards.Evidence
}

// Comparison is what `keybench compare --format json` prints. Rates are fractions.
type Comparison struct {
	Schema   int                `json:"schema"`
	Dataset  scorecards.Dataset `json:"dataset"`
	Custom   bool               `json:"custom"`
	Protocol string             `json:"protocol"`
	// Cases are those over which each EER is averaged.
	Cases []scorecards.Case `json:"cases"`
	// Seed is the lowest of the runs' seeds, and draws the subjects for all of them.
	Seed    uint64     `json:"seed"`
	Methods []Standing `json:"methods"`
	// Pairs has every two ranked methods.
	Pairs []Pair `json:"pairs"`
	// NoIntervals is why there are none, if so.
	NoIntervals string `json:"no_intervals,omitempty"`
	// Findings say in words which methods the data separates.
	Findings []string `json:"findings"`
	Notes    []string `json:"notes"`

	// merged has the methods of all runs, with the results of Protocol alone.
	merged *scorecards.Scorecard
}

// Standing is a method's place. Its Method is its Label, followed by its Run where several runs have that label.
type Standing struct {
	scorecards.Place
	Run      string      `json:"run"`
	Label    string      `json:"label"`
	Interval *[2]float64 `json:"eer_interval"`
}

// Options may be left out.
type Options struct {
	// Protocol is by default same-keyboard, or else the first with figures that every run has.
	Protocol string
	// Observe is shown the sorted scores behind each EER, which saves reading and sorting them again.
	Observe func(method string, c scorecards.Case, sorted *metrics.Sorted)
}

// Compare ranks the methods. Only one method's scores for one case are in memory at a time.
func Compare(ctx context.Context, runs []Run, options Options) (*Comparison, error) {
	if err := checkRuns(runs); err != nil {
		return nil, err
	}
	runs, err := InOneSchema(ctx, runs)
	if err != nil {
		return nil, err
	}
	protocol, err := chooseProtocol(runs, options.Protocol)
	if err != nil {
		return nil, err
	}
	merged := header(runs, protocol)
	entries := map[string]*entry{}
	for _, run := range runs {
		for method, entrant := range run.Evidence.Outline().Entrants {
			e := &entry{run: run, method: method, name: distinctName(runs, run, entrant.Label, entries), observe: options.Observe}
			if err := e.measure(ctx, protocol, merged.Seed); err != nil {
				return nil, err
			}
			entrant.Label, entries[e.name] = e.name, e
			merged.Methods, merged.Results = append(merged.Methods, entrant.Method), append(merged.Results, e.results...)
		}
	}
	merged.Ranking = merged.Rank()
	return conclude(merged, entries), nil
}

func checkRuns(runs []Run) error {
	if len(runs) == 0 {
		return errors.New("there is no run to compare")
	}
	for i, run := range runs {
		if err := run.checkOutline(); err != nil {
			return err
		}
		for _, earlier := range runs[:i] {
			if err := Comparable(earlier.Card, run.Card); err != nil {
				return fmt.Errorf("%s and %s are %w", earlier.Name, run.Name, err)
			}
		}
	}
	return nil
}

func protocolNames(card *scorecards.Scorecard) []string {
	var names []string
	for _, p := range card.Protocols {
		names = append(names, p.Name)
	}
	return names
}

func chooseProtocol(runs []Run, asked string) (string, error) {
	var known []string
	for _, run := range runs {
		known = append(known, protocolNames(run.Card)...)
	}
	candidates := append([]string{protocols.Default}, known...)
	if asked != "" {
		if candidates = []string{asked}; !slices.Contains(known, asked) {
			return "", fmt.Errorf("no run has that protocol: %w", suggest.Unknown("protocol", asked, slices.Compact(slices.Sorted(slices.Values(known)))))
		}
	}
	without := func(name string) int {
		return slices.IndexFunc(runs, func(run Run) bool { return !slices.Contains(protocolNames(run.Card), name) })
	}
	shared := slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return without(name) >= 0 })
	if len(shared) == 0 {
		wanted := candidates[min(1, len(candidates)-1)]
		a := runs[slices.IndexFunc(runs, func(run Run) bool { return slices.Contains(protocolNames(run.Card), wanted) })]
		b := runs[without(wanted)]
		return "", fmt.Errorf("%s and %s are %w", a.Name, b.Name, &NotComparableError{[]Difference{
			{"the choice of protocols", strings.Join(protocolNames(a.Card), ", "), strings.Join(protocolNames(b.Card), ", ")},
		}})
	}
	for _, name := range shared {
		if slices.ContainsFunc(runs, func(run Run) bool { return len(run.Card.RankedCases(name)) > 0 }) {
			return name, nil
		}
	}
	if asked != "" {
		return "", fmt.Errorf("no method has an EER under %s", asked)
	}
	return shared[0], nil
}

// header starts the merged scorecard.
func header(runs []Run, protocol string) *scorecards.Scorecard {
	first := runs[0].Evidence.Outline()
	identity := first.Protocols[slices.Index(protocolNames(runs[0].Card), protocol)]
	merged := &scorecards.Scorecard{
		Schema: scorecards.Schema, Dataset: first.Dataset, Seed: first.Seed,
		CustomSettings: first.CustomSettings, Protocols: []protocols.Identity{identity},
	}
	merged.Custom = scorecards.IsCustom(merged.CustomSettings, merged.Protocols)
	for _, run := range runs {
		outline := run.Evidence.Outline()
		merged.Seed = min(merged.Seed, outline.Seed)
		merged.Dataset.Synthetic = merged.Dataset.Synthetic || outline.Dataset.Synthetic
	}
	return merged
}

func distinctName(runs []Run, run Run, label string, taken map[string]*entry) string {
	holders := 0
	for _, other := range runs {
		if slices.ContainsFunc(other.Evidence.Outline().Entrants, func(e scorecards.Entrant) bool { return e.Label == label }) {
			holders++
		}
	}
	if holders > 1 {
		label += " (" + run.Name + ")"
	}
	name := label
	for n := 2; taken[name] != nil; n++ {
		name = fmt.Sprintf("%s #%d", label, n)
	}
	return name
}
