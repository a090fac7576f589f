// Package inspect describes datasets and installed plugins, without running a benchmark.
package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/datasets"
	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

type dataSummary struct {
	scorecards.Dataset
	Timings      []datasets.Timing      `json:"timings_ms"`
	Notes        []datasets.Note        `json:"notes"`
	SessionOrder *datasets.SessionOrder `json:"session_order,omitempty"`
	Protocols    []fit                  `json:"protocols"`
}

// fit says whether a protocol applies.
type fit struct {
	Name    string `json:"name"`
	Applies bool   `json:"applies"`
	Reason  string `json:"reason,omitempty"`
}

// Data describes a dataset, with none of its text.
func Data(data *harness.Data, settings harness.Settings) (*document.Document, error) {
	attempts, err := data.Cut(settings)
	if err != nil {
		return nil, err
	}
	s := dataSummary{Dataset: data.Describe(attempts), Timings: data.Timings(), Notes: append([]datasets.Note{}, data.Notes...), SessionOrder: data.SessionOrder}
	for _, protocol := range protocols.All() {
		s.Protocols = append(s.Protocols, tryProtocol(attempts, protocol.Name))
	}
	return s.document(data.PartialChannels), nil
}

func tryProtocol(attempts *datasets.Attempts, name string) fit {
	plan, err := protocols.PlanOf(attempts, name)
	if err != nil {
		return fit{Name: name, Reason: err.Error()}
	}
	if slices.ContainsFunc(plan.Results, func(r protocols.Planned) bool { return r.NotApplicable == "" }) {
		return fit{Name: name, Applies: true}
	}
	return fit{Name: name, Reason: plan.Results[0].NotApplicable}
}

func (s dataSummary) document(partialChannels []string) *document.Document {
	doc := &document.Document{Data: s}
	source := s.Source
	if s.Synthetic {
		source += " (synthetic)"
	}
	channels := slices.Clone(s.Channels)
	for _, name := range partialChannels {
		channels = append(channels, name+" (incomplete)")
	}
	table := doc.Table("Source", source)
	table.Add("Fingerprint", s.Fingerprint)
	table.Add("Subjects", document.Count(s.Subjects))
	table.Add("Keyboards", cmp.Or(strings.Join(s.Keyboards, ", "), "1, unnamed"))
	table.Add("Sessions", document.Count(s.Sessions)+" over all subjects and keyboards")
	if order := s.SessionOrder; order != nil {
		const shown = 20
		labels := strings.Join(order.Sessions[:min(shown, len(order.Sessions))], ", ")
		if len(order.Sessions) > shown {
			labels += ", ..."
		}
		table.Add("Session order", fmt.Sprintf("by %s; subject %s has %s", order.By, order.Subject, labels))
	}
	table.Add("Recordings", document.Count(s.Recordings))
	table.Add("Keystrokes", document.Count(s.Keystrokes))
	table.Add("Text", fmt.Sprintf("%s; cut: %s", s.Text, s.Cut))
	table.Add("Attempts", fmt.Sprintf("%s, of which %s are failed acquisitions", document.Count(s.Attempts), document.Count(s.FailedAttempts)))
	table.Add("Features", document.Count(len(s.Features)))
	table.Add("Channels", cmp.Or(strings.Join(channels, ", "), "none"))

	table = doc.Table("Milliseconds", "1%", "10%", "Median", "90%", "99%")
	for _, t := range s.Timings {
		table.Add(t.Name, document.Number(t.P1, 1), document.Number(t.P10, 1), document.Number(t.Median, 1), document.Number(t.P90, 1), document.Number(t.P99, 1))
	}
	if len(s.Notes) > 0 {
		table = doc.Table("Found", "Count", "Dropped")
		for _, note := range s.Notes {
			if note.Count == 0 {
				table.Add(note.What, "", "")
			} else {
				table.Add(note.What, document.Count(note.Count), yesOrNo(note.Dropped))
			}
		}
	}
	if !slices.ContainsFunc(s.Notes, func(n datasets.Note) bool { return n.Dropped }) {
		if len(s.Notes) == 0 {
			doc.Paragraph("Nothing was dropped.")
		} else {
			doc.Paragraph("Nothing was dropped from the files that were read.")
		}
	}
	table = doc.Table("Protocol", "Applies")
	for _, p := range s.Protocols {
		table.Add(p.Name, strings.TrimSuffix(yesOrNo(p.Applies)+": "+p.Reason, ": "))
	}
	return doc
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
