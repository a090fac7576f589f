package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// section is a chapter of the page. One without parts is not shown.
type section struct {
	id, title, guide string
	parts            []part
}

// part is a plot, or else a block of text or a table.
type part struct {
	plot  *plot
	block document.Block
}

func (r *Report) section(id, title, guide string) *section {
	s := &section{id: id, title: title, guide: guide}
	r.sections = append(r.sections, s)
	return s
}

// write adds what fill puts in a document.
func (s *section) write(fill func(*document.Document)) {
	var doc document.Document
	fill(&doc)
	for _, block := range doc.Blocks {
		s.parts = append(s.parts, part{block: block})
	}
}

func (r *Report) layOut() {
	ranking := r.section("ranking", "Ranking", "")
	ranking.write(r.comparison.AddRanking)
	r.plotRanking(ranking)
	r.plotScores(
		r.section("det", "DET curves", "The error rates at every threshold, on normal-deviate axes: lower left is better. "+
			"A curve crosses the diagonal at its EER, and would have to enter the shaded corner to be within the limits of EN-50133. "+
			"A rate beyond an axis, such as 0, is drawn at its end."),
		r.section("scores", "Score distributions", "The less the two overlap, the better. Trials without a score are not drawn, "+
			"nor are up to 1% of each kind at either end."),
		r.section("subjects", "Subjects", "Each subject's EER at a threshold chosen for that subject in hindsight. "+
			"A steep right end means that the method fails a few people badly."),
	)
	r.section("differences", "Differences", "").write(r.comparison.AddPairs)
	for _, protocol := range r.card.Protocols {
		r.layOutProtocol(protocol.Name)
	}
	r.plotImportances(r.section("importances", "Feature importances", "As the method reports them, averaged over the subjects. "+
		"Keys are named by their position, since their names would spell the text."))
	r.section("scheme", "Evaluation scheme", "").write(func(doc *document.Document) { render.Scheme(doc, r.card, r.costs) })
	r.section("notes", "Notes", "").write(func(doc *document.Document) { doc.List(render.Notes(r.card)) })
	r.section("repeat", "How to repeat this", "").write(r.addRepetition)
	r.sections = slices.DeleteFunc(r.sections, func(s *section) bool { return len(s.parts) == 0 })
}

func (r *Report) layOutProtocol(name string) {
	s := r.section("protocol-"+slug(name), name, "")
	for _, protocol := range protocols.All() {
		if protocol.Name == name {
			s.guide = strings.ToUpper(protocol.Summary[:1]) + protocol.Summary[1:] + "."
		}
	}
	results := render.Measured(r.card, name)
	switch name {
	case protocols.CrossKeyboard:
		r.plotMatrices(s, results)
	case protocols.AttemptCount:
		r.plotAttempts(s, results)
	case protocols.EnrollmentSize:
		r.plotEnrollmentSize(s, results)
	case protocols.Aging:
		r.plotAging(s, results)
	}
	s.write(func(doc *document.Document) { render.Protocol(doc, r.card, name) })
}

// marks are what a reader must know before any figure.
func (r *Report) marks() []string {
	var marks []string
	if r.card.Dataset.Synthetic {
		marks = append(marks, "Synthetic data")
	}
	if r.card.Custom {
		marks = append(marks, "Custom settings")
	}
	mark := func(what string, applies func(*scorecards.Result) bool) {
		if methods := r.card.MethodsWith(applies); len(methods) > 0 {
			marks = append(marks, what+": "+clip(strings.Join(methods, ", ")))
		}
	}
	mark("Failed", func(result *scorecards.Result) bool { return result.Status == scorecards.Failed })
	mark("Failed the audit", func(result *scorecards.Result) bool { return result.Audit == scorecards.AuditFailed })
	mark("Not audited", func(result *scorecards.Result) bool {
		return result.Status == scorecards.OK && result.Audit == scorecards.AuditNotRun && r.card.Method(result.Method).External
	})
	return marks
}

func (r *Report) addRepetition(doc *document.Document) {
	for _, run := range r.runs {
		doc.Paragraph("Run %s, made by keybench %s with seed %d:", run.Name, cmp.Or(run.Version, "of unknown version"), run.Card.Seed)
		doc.Code(document.Command(portableCommand(run.Command)...))
	}
	doc.Paragraph("Absolute paths are cut to their last name. With a run's folder, “keybench verify” recomputes its figures from the stored scores.")
	var versions []string
	for _, p := range r.card.Protocols {
		versions = append(versions, fmt.Sprintf("%s %d", p.Name, p.Version))
	}
	doc.List([]string{"Fingerprint of the data: " + r.card.Dataset.Fingerprint, "Protocol versions: " + strings.Join(versions, ", ")})
	table := doc.Table("Method", "Plugin", "Version", "Code", "Audit")
	for _, m := range r.card.Methods {
		code, audit := "built in", scorecards.AuditNotRun
		if m.External {
			code = "external"
		}
		if m.Hash != "" {
			code = fmt.Sprintf("SHA-256 %.12s", m.Hash)
		}
		if i := slices.IndexFunc(r.card.Results, func(result scorecards.Result) bool { return result.Method == m.Label }); i >= 0 {
			audit = r.card.Results[i].Audit
		}
		table.Add(m.Label, withoutFolders(m.Name), m.Version, code, string(audit))
	}
}
