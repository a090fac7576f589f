// Package protocols turns a dataset into a plan: which attempts enroll, which are tried against
// whom, and which results come of that. It starts no process, touches no file and draws no random number.
//
// Each protocol has a file with all that is particular to it.
package protocols

import (
	"slices"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/protocols/trials"
)

// All lists the protocols.
func All() []*Protocol {
	return []*Protocol{
		&sameKeyboard,
		&crossKeyboard,
		&attemptCount,
		&cmu2009,
		&enrollmentSize,
		&aging,
		&relearning,
		&imitation,
		&continuous,
		&typeNet,
		&identification,
	}
}

// Defaults are the protocols of a run that names none.
var Defaults = []string{SameKeyboard, CrossKeyboard, AttemptCount}

// Default is the protocol that methods are ranked on wherever it has figures.
const Default = SameKeyboard

// DefaultLogins is the protocol that makes logins of several attempts from its scores.
const DefaultLogins = AttemptCount

// Protocol is a fixed way to try a method on a dataset. Any change to its trials needs a new Version.
type Protocol struct {
	Name    string
	Version int
	Summary string
	Params  []params.Param
	// Adapts says that its templates change with what they accept, so that its scores hold only for its own thresholds.
	Adapts bool
	// RankedVariant, if set, is the only one that a ranking uses.
	RankedVariant string
	// AcrossFolds, if set, says how its figures mix the folds' scores, so that the folds cannot each have their own parameters.
	AcrossFolds string
	Layout      Layout
	// Figures describe what measure returns, in its order. They join the table of metrics.
	Figures []Figure

	plan func(*planner, params.Values) error
	// selectTrials gives a variant's trials, where those are not all of its set's.
	selectTrials func(variant string, scored *trials.Scored, probes []trials.Probe) *trials.Scored
	measure      func(Outcome, params.Values) []float64
	// logins is the most attempts in a login whose rates are wanted.
	logins func(params.Values) int
}

// Figure is one that only one protocol has.
type Figure struct {
	// Name is for CSV and the gate. In JSON it is the field Key of the object Group.
	Name, Group, Key string
	Title            string
	HigherIsBetter   bool
	// Count marks a number that is not a rate.
	Count bool
	// X is its place in a plot of all the protocol's figures.
	X float64
}

// Layout says how a protocol's results are shown. The zero value shows all that each result has.
type Layout struct {
	// Caption says what the table shows.
	Caption string
	// Variant heads the column of variants.
	Variant string
	// Columns name the metrics in the table.
	Columns []string
	// Diagonal asks for a matrix of keyboards, with that protocol's results on its diagonal.
	Diagonal string
	// Logins asks for the rates by the number of attempts.
	Logins bool
	Plots  []Plot
}

// Full reports whether all that each result has is shown.
func (l Layout) Full() bool { return l.Caption == "" }

// Plot has a line for each method: a Metric over the variants, which are counts, or else the protocol's Figures.
type Plot struct {
	Name, Caption, XTitle, YTitle string
	Metric                        string
	Logarithmic                   bool
}

// errorRates are the columns of most tables of variants.
var errorRates = []string{"eer", "far", "frr", "fer", "fta"}

// Outcome is what a protocol's own figures are measured on.
type Outcome struct {
	*trials.Scored
	Probes []trials.Probe
	// Thresholds are nil where they could not be chosen.
	Thresholds trials.Thresholds
}

// Named returns a protocol. One of a later release has its name and nothing else.
func Named(name string) *Protocol {
	all := All()
	if i := slices.IndexFunc(all, func(p *Protocol) bool { return p.Name == name }); i >= 0 {
		return all[i]
	}
	return &Protocol{Name: name}
}

// Ranks reports whether a ranking uses the variant.
func (p *Protocol) Ranks(variant string) bool {
	return p.RankedVariant == "" || variant == p.RankedVariant
}

// SelectsTrials reports whether a result has only some of its set's trials, or has them combined.
func (p *Protocol) SelectsTrials() bool { return p.selectTrials != nil }

// Trials returns those of one variant, given all of its set's.
func (p *Protocol) Trials(variant string, scored *trials.Scored, probes []trials.Probe) *trials.Scored {
	if p.selectTrials == nil {
		return scored
	}
	return p.selectTrials(variant, scored, probes)
}

func count(name string, value int, help string) params.Param {
	return params.Int(name, value, help).Between(1, 1_000_000)
}
