package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/ordered"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

// mostFindings stand under the ranking. With more, the table of differences is easier to read.
const mostFindings = 7

// section also says of its plots whether the data is synthetic.
func (r *runsPage) section(id, title, guide string) *section {
	s := r.Page.section(id, title, guide)
	s.synthetic = r.card.Dataset.Synthetic
	return s
}

func (r *runsPage) layOut() {
	r.addHeader()
	ranking, findings := r.section("ranking", "Ranking", ""), r.comparison.Findings
	if len(findings) > mostFindings {
		findings = findings[:1]
	}
	ranking.write(r.comparison.AddRanking)
	ranking.list(findings)
	r.plotEERs(ranking, r.comparison, "")
	detGuide := "The error rates at every threshold, on normal-deviate axes: lower left is better. A curve crosses the diagonal at its EER."
	if !r.options.DET.NoLimits {
		detGuide += " It would have to enter the shaded corner to be within the limits of EN-50133."
	}
	if r.options.DET.Matching {
		detGuide += " Trials without a score are left out."
	}
	r.plotScores(
		r.section("det", "DET curves", detGuide),
		r.section("scores", "Score distributions", "The less the two overlap, the better. Trials without a score are not drawn, "+
			"nor are up to 1% of each kind at either end."),
		r.section("subjects", "Subjects", "Each subject's EER at a threshold chosen for that subject in hindsight. "+
			"A steep right end means that the method fails a few people badly."),
	)
	r.section("folds", "Folds", "A method that trains has a model for each fold, and its EER is the mean of the two.").write(r.addFolds)
	r.section("differences", "Differences", "").write(func(doc *document.Document) { r.comparison.AddPairs(doc, r.labels) })
	for _, protocol := range r.card.Protocols {
		r.layOutProtocol(protocol.Name)
	}
	r.plotImportances(r.section("importances", "Feature importances", "As the method reports them, averaged over the subjects. "+
		"Keys are named by their position, since their names would spell the text."))
	r.section("scheme", "Evaluation scheme", "").write(func(doc *document.Document) { render.Requirements(doc, r.card, r.costs) })
	r.addMethods(r.section("methods", "Methods", ""))
	r.section("notes", "Notes", "").list(slices.Concat(render.Notes(r.card), r.comparison.SeedNotes))
	r.section("repeat", "How to repeat this", "").write(r.addRepetition)
}

func (r *runsPage) layOutProtocol(name string) {
	protocol, results := protocols.Named(name), render.Measured(r.card, name)
	s := r.section("protocol-"+document.Slug(name), name, "")
	if protocol.Summary != "" {
		s.guide = document.Capitalize(protocol.Summary) + "."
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

func (r *runsPage) addFolds(doc *document.Document) {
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

func (r *runsPage) addHeader() {
	r.about = render.Description(r.card, r.comparison.AllSeeds()...)
	if slices.ContainsFunc(r.comparison.Methods, func(s compare.Standing) bool { return len(s.Seeds) > 1 }) {
		r.about = append(r.about, "The ranking and the differences are over all of a method's seeds, and all else is of its first.")
	}
	if r.card.Dataset.Synthetic {
		r.marks = append(r.marks, "Synthetic data")
	}
	if r.card.Custom {
		r.marks = append(r.marks, "Custom settings")
	}
	var marked ordered.Groups[string, string]
	for _, method := range r.card.MethodsWith(func(result *scorecards.Result) bool { return result.Status == scorecards.Failed }) {
		marked.Add("failed", method)
	}
	for _, method := range r.card.Methods {
		for _, name := range scorecards.MarkNames(r.card.Marks(method.Label)) {
			marked.Add(name, method.Label)
		}
	}
	for _, name := range marked.Keys {
		r.marks = append(r.marks, document.Capitalize(name)+": "+strings.Join(marked.Values[name], ", "))
	}
}

func (r *runsPage) addMethods(to *section) {
	var cards []methodCard
	for _, s := range r.comparison.Methods {
		outline := r.firstRun(s).Evidence.Outline()
		summary := outline.Entrants[outline.MethodNumber(s.Label)].Summary
		cards = append(cards, r.methodCard(r.card, s.Method, summary, render.Remark(s.Rank, s.Note, r.card.Marks(s.Method))))
	}
	to.parts = append(to.parts, part{methods: cards})
}

func (r *runsPage) addRepetition(doc *document.Document) {
	for _, run := range r.runs {
		doc.Paragraph("Run %s, made by %s with seed %d:", run.Name, madeBy(run.Version), run.Card.Seed)
		doc.Code(document.Command(portableCommand(run.Command)...))
	}
	doc.Paragraph("Absolute paths are cut to their last name. With a run's folder, “keybench verify” recomputes its figures from the stored scores.")
	var versions []string
	for _, p := range r.card.Protocols {
		versions = append(versions, fmt.Sprintf("%s %d", p.Name, p.Version))
	}
	doc.List([]string{"Fingerprint of the data: " + r.card.Dataset.Fingerprint, "Protocol versions: " + strings.Join(versions, ", ")})
}
