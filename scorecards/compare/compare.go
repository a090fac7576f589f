// Package compare ranks the methods of finished runs, and says which of them the data can tell apart.
package compare

import (
	"context"
	"errors"
	"fmt"
	"reflect"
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
	// SeedNotes are those of the Notes that no scorecard has.
	SeedNotes []string `json:"-"`

	// merged has the methods of all runs, with the results of Protocol alone.
	merged *scorecards.Scorecard
}

// Card has the methods of all runs, with their EERs under the comparison's protocol.
func (c *Comparison) Card() *scorecards.Scorecard { return c.merged }

// Standing is a method's place. Its Method is its Label, followed by its Run where several runs have that label.
type Standing struct {
	scorecards.Place
	// Run is the first of the Runs, which differ only in their Seeds. The EER is the mean over those, and SD their sample SD.
	Run      string            `json:"run"`
	Runs     []string          `json:"runs"`
	Seeds    []uint64          `json:"seeds"`
	SD       scorecards.Figure `json:"eer_sd"`
	Label    string            `json:"label"`
	Interval *[2]float64       `json:"eer_interval"`

	estimate *estimate
}

// Options may be left out.
type Options struct {
	// Protocol is by default same-keyboard, or else the first with figures that every run has.
	Protocol string
	// Observe is shown the sorted scores behind each EER of a method's first run, which saves reading and sorting them again.
	Observe func(method string, c scorecards.Case, sorted *metrics.Sorted)
}

// Compare ranks the methods. Only one method's scores for one case are in memory at a time.
func Compare(ctx context.Context, runs []Run, options Options) (*Comparison, error) {
	if err := checkRuns(runs); err != nil {
		return nil, err
	}
	runs, err := inOneSchema(ctx, runs)
	if err != nil {
		return nil, err
	}
	protocol, err := chooseProtocol(runs, options.Protocol)
	if err != nil {
		return nil, err
	}
	first := runs[0].Evidence.Outline()
	merged := header(first, first.Protocols[slices.Index(protocolNames(runs[0].Card), protocol)])
	for _, run := range runs {
		outline := run.Evidence.Outline()
		merged.Seed = min(merged.Seed, outline.Seed)
		merged.Dataset.Synthetic = merged.Dataset.Synthetic || outline.Dataset.Synthetic
	}
	var entries []entry
	groups := groupSeeds(runs)
	for _, group := range groups {
		e := entry{name: distinctName(groups, group[0], entries)}
		for i, member := range group {
			sample, err := member.Sample(ctx, member.method, protocol, merged.Seed, func(c scorecards.Case, sorted *metrics.Sorted) {
				if i == 0 && options.Observe != nil {
					options.Observe(e.name, c, sorted)
				}
			})
			if err != nil {
				return nil, err
			} else if i > 0 && len(sample.Results) != len(e.samples[0].Results) {
				return nil, member.disagreement("the results")
			}
			e.samples = append(e.samples, sample)
		}
		entries = append(entries, e)
	}
	return conclude(merged, entries), nil
}

// runMethod is one method of one run.
type runMethod struct {
	Run
	method int
}

func (r runMethod) entrant() scorecards.Entrant { return r.Evidence.Outline().Entrants[r.method] }

// groupSeeds puts together the methods that differ only in their run's seed. That says nothing of scores from a file.
func groupSeeds(runs []Run) (groups [][]runMethod) {
	for _, run := range runs {
		for method, entrant := range run.Evidence.Outline().Entrants {
			i := slices.IndexFunc(groups, func(group []runMethod) bool {
				return !entrant.SelfReported && reflect.DeepEqual(group[0].entrant().Method, entrant.Method) &&
					!slices.ContainsFunc(group, func(other runMethod) bool { return other.Card.Seed == run.Card.Seed })
			})
			if i < 0 {
				i, groups = len(groups), append(groups, nil)
			}
			groups[i] = append(groups[i], runMethod{run, method})
		}
	}
	return groups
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
		return "", fmt.Errorf("%s and %s are %w", a.Name, b.Name, &NotComparableError{[]Mismatch{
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
func header(outline *scorecards.Outline, protocol protocols.Identity) *scorecards.Scorecard {
	merged := &scorecards.Scorecard{
		Schema: scorecards.Schema, Dataset: outline.Dataset, Seed: outline.Seed,
		CustomSettings: outline.CustomSettings, Protocols: []protocols.Identity{protocol},
	}
	merged.Custom = scorecards.IsCustom(merged.CustomSettings, merged.Protocols)
	return merged
}

func distinctName(groups [][]runMethod, first runMethod, taken []entry) string {
	label := first.entrant().Label
	if namesakes := slices.DeleteFunc(slices.Clone(groups), func(g []runMethod) bool { return g[0].entrant().Label != label }); len(namesakes) > 1 {
		label += " (" + first.Name + ")"
	}
	name := label
	for n := 2; slices.ContainsFunc(taken, func(e entry) bool { return e.name == name }); n++ {
		name = fmt.Sprintf("%s #%d", label, n)
	}
	return name
}
