package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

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
	ranking.write(func(doc *document.Document) { doc.List(r.comparison.Findings) })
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
	r.section("folds", "Folds", "A method that trains has a model for each fold, and its EER is the mean of the two.").write(r.addFolds)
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
	protocol, results := protocols.Named(name), render.Measured(r.card, name)
	s := r.section("protocol-"+slug(name), name, "")
	if protocol.Summary != "" {
		s.guide = strings.ToUpper(protocol.Summary[:1]) + protocol.Summary[1:] + "."
	}
	if protocol.Layout.Diagonal != "" {
		r.plotMatrices(s, results)
	}
	r.plotAttempts(s, results)
	for _, plot := range protocol.Layout.Plots {
		r.plotTrend(s, protocol, plot, results)
	}
	s.write(func(doc *document.Document) { render.Protocol(doc, r.card, name) })
}

func (r *Report) addFolds(doc *document.Document) {
	var table *document.Table
	for _, result := range render.Measured(r.card, r.comparison.Protocol) {
		if len(result.Folds) == 0 {
			continue
		}
		if table == nil {
			table = doc.Table("Method", "Case", "Models", "Fold A", "Fold B", "EER")
		}
		table.Add(r.labels[result.Method], render.CaseName(result.Case), strconv.Itoa(max(1, result.Models)),
			document.Percent(result.Folds[0].EER.Float()), document.Percent(result.Folds[len(result.Folds)-1].EER.Float()), document.Percent(result.EER.Float()))
	}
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
	var names []string
	marked := map[string][]string{}
	mark := func(name string, methods ...string) {
		if marked[name] = append(marked[name], methods...); len(methods) > 0 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	mark("failed", r.card.MethodsWith(func(result *scorecards.Result) bool { return result.Status == scorecards.Failed })...)
	for _, method := range r.card.Methods {
		for _, name := range scorecards.MarkNames(r.card.Marks(method.Label)) {
			mark(name, method.Label)
		}
	}
	for _, name := range names {
		first, size := utf8.DecodeRuneInString(name)
		marks = append(marks, strings.ToUpper(string(first))+name[size:]+": "+clip(strings.Join(marked[name], ", ")))
	}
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
		} else if m.SelfReported {
			code = "self-reported"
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
