// Package standings lays a comparison or a study's board out as a document. It computes no figure.
package standings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/ordered"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/internal/suggest"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

// Board lays out that of a study.
type Board struct{ *compare.Board }

// Document is the board in every format. If datasets are named, it is the board alone, with only their columns.
func (b Board) Document(datasets ...string) (*document.Document, error) {
	var names []string
	for _, d := range b.Datasets {
		names = append(names, d.Name)
	}
	var columns []int
	for _, name := range datasets {
		if columns = append(columns, slices.Index(names, name)); !slices.Contains(names, name) {
			return nil, suggest.Unknown("dataset", name, names)
		}
	}
	doc := &document.Document{Data: b.Board, Records: b.records(), Subject: b.Title}
	if b.AddTable(doc, columns...); columns == nil {
		if len(b.Findings) > 0 {
			doc.Heading("Findings")
			doc.List(b.Findings)
		}
		b.AddPairs(doc)
		b.AddSweeps(doc)
		render.AddNotes(doc, b.Notes())
	}
	return doc, nil
}

// Labels has each method's, with the sign of the marks that it has on all datasets.
func (b Board) Labels() map[string]string {
	labels := map[string]string{}
	for _, m := range b.Methods {
		labels[m.Method] = render.Signed(m.Method, m.Marks)
	}
	return labels
}

// AllDatasets lists their numbers.
func (b Board) AllDatasets() (numbers []int) {
	for i := range b.Datasets {
		numbers = append(numbers, i)
	}
	return numbers
}

const rangeTitle = "Rank range"

// AddTable adds the board and its footnotes, with the datasets that have these numbers, or else with all.
func (b Board) AddTable(doc *document.Document, columns ...int) {
	several, labels := len(b.Datasets) > 1, b.Labels()
	if several {
		doc.Heading("Ranking by mean rank over %d datasets, with each one's %s EER in %%", len(b.Datasets), b.Protocol)
	} else {
		doc.Heading("Ranking by %s EER in %%", b.Protocol)
	}
	table := doc.Table("Rank", "Method")
	for _, m := range b.Methods {
		table.Add(render.Rank(m.Rank), labels[m.Method])
	}
	add := func(title string, cell func(compare.BoardMethod) string, loss func(compare.BoardMethod) scorecards.Figure) {
		losses := map[int]float64{}
		for i, m := range b.Methods {
			if table.Rows[i] = append(table.Rows[i], cell(m)); loss != nil && loss(m).Defined() {
				losses[i] = loss(m).Float()
			}
		}
		table.MarkLowest(len(table.Header), losses)
		table.Header = append(table.Header, title)
	}
	ranges := columns == nil
	if ranges {
		columns = b.AllDatasets()
	}
	if several {
		add("Mean rank", func(m compare.BoardMethod) string { return document.Number(m.MeanRank.Float(), 2) }, nil)
	}
	if ranges && several {
		add(rangeTitle, spellRange, nil)
	}
	for _, i := range columns {
		add(b.Datasets[i].Name, func(m compare.BoardMethod) string { return render.Signed(spellCell(m.Cells[i]), ownMarks(m, i)) },
			func(m compare.BoardMethod) scorecards.Figure { return rankedEER(m.Cells[i]) })
	}
	if ranges && !several {
		add("95% interval", func(m compare.BoardMethod) string { return document.Interval(m.Cells[0].Interval) }, nil)
		add(rangeTitle, spellRange, nil)
	}
	var texts []string
	for _, note := range b.footnotes(columns, ranges) {
		doc.Footnotes, texts = append(doc.Footnotes, note), append(texts, note.Text)
	}
	doc.List(texts)
}

func rankedEER(c compare.Cell) scorecards.Figure {
	if !c.Rank.Defined() {
		return scorecards.Figure{}
	}
	return c.EER
}

func spellCell(c compare.Cell) string {
	switch {
	case c.Status == scorecards.Failed:
		return document.Failed
	case c.Seeds > 1:
		return document.MeanAndSD(document.Points(c.EER.Float()), document.Points(c.SD.Float()))
	}
	return document.Points(c.EER.Float())
}

func spellRange(m compare.BoardMethod) string {
	if m.RankRange == nil {
		return document.Undefined
	} else if m.RankRange[0] == m.RankRange[1] {
		return strconv.Itoa(m.RankRange[0])
	}
	return fmt.Sprintf("%d-%d", m.RankRange[0], m.RankRange[1])
}

// ownMarks are those that the method has on one dataset, and not on all.
func ownMarks(m compare.BoardMethod, dataset int) []scorecards.Mark {
	if m.Cells[dataset].Status == scorecards.NotApplicable {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.Cells[dataset].Marks), func(mark scorecards.Mark) bool {
		return slices.Contains(scorecards.MarkNames(m.Marks), mark.Name)
	})
}

// Remark says why the method is unranked, and which marks it has: on all datasets, or on some of those with these numbers.
func Remark(m compare.BoardMethod, datasets ...int) string {
	var marks ordered.Groups[string, string]
	for _, i := range datasets {
		for _, mark := range ownMarks(m, i) {
			marks.Add(mark.Name, m.Cells[i].Dataset)
		}
	}
	texts := append([]string{render.Remark(m.Rank, m.Note, m.Marks)}, spellGroups("%s (%s)", marks)...)
	return strings.TrimPrefix(strings.Join(texts, "; "), "; ")
}

func (b Board) footnotes(columns []int, ranges bool) (notes []document.Footnote) {
	var kinds ordered.Groups[string, string]
	seeds := 0
	for _, i := range columns {
		d := b.Datasets[i]
		seeds = max(seeds, Comparison{d.Comparison}.seeds())
		if d.Synthetic {
			kinds.Add("Synthetic data", d.Name)
		}
		if d.Custom {
			kinds.Add("Custom settings", d.Name)
		}
	}
	for _, text := range spellGroups("%s: %s.", kinds) {
		notes = append(notes, document.Footnote{Text: text})
	}
	if seeds > 1 {
		notes = append(notes, overSeedsNote(seeds))
	}
	if ranges {
		notes = append(notes, document.Footnote{Sign: rangeTitle, Text: "The rank range has the ranks that the study cannot rule out, with 95% confidence."})
	}
	if slices.ContainsFunc(b.Methods, func(m compare.BoardMethod) bool {
		return slices.ContainsFunc(columns, func(i int) bool { return len(ownMarks(m, i)) > 0 })
	}) {
		notes = append(notes, document.Footnote{Text: "A sign after a figure is for a mark that its method has on that dataset."})
	}
	for _, m := range b.Methods {
		if label, remark := render.Signed(m.Method, m.Marks), Remark(m, columns...); remark != "" {
			notes = append(notes, document.Footnote{Sign: label, Text: label + ": " + remark + "."})
		}
	}
	return notes
}

// AddPairs adds which methods differ over all datasets.
func (b Board) AddPairs(doc *document.Document) {
	var ranked []string
	for _, m := range b.Methods {
		if m.Rank > 0 {
			ranked = append(ranked, m.Method)
		}
	}
	addSeparations(doc, "Differences in mean EER", b.Pairs, ranked, b.Labels())
}

// AddSweeps adds the values that each fold used, if any method is a sweep.
func (b Board) AddSweeps(doc *document.Document) {
	table := &document.Table{Header: []string{"Method", "Dataset", "Seed", "Fold A", "Fold B"}}
	for _, m := range b.Methods {
		for _, c := range m.Cells {
			for _, run := range c.Runs {
				if len(run.Chosen) > 0 {
					table.Add(render.Signed(m.Method, m.Marks), c.Dataset, strconv.FormatUint(run.Seed, 10), run.Chosen[0], run.Chosen[len(run.Chosen)-1])
				}
			}
		}
	}
	if table.Rows != nil {
		doc.Heading("Sweeps: each fold uses the values that did best on the other")
		doc.Blocks = append(doc.Blocks, document.Block{Table: table})
	}
}

// Notes has those of all datasets, each once.
func (b Board) Notes() []string {
	var notes ordered.Groups[string, string]
	for _, d := range b.Datasets {
		for _, note := range d.Notes {
			notes.Add(note, d.Name)
		}
	}
	texts := spellGroups("On %[2]s: %[1]s", notes)
	for i, note := range notes.Keys {
		if len(notes.Values[note]) == len(b.Datasets) {
			texts[i] = note
		}
	}
	return texts
}

// spellGroups formats each text and the datasets where it holds.
func spellGroups(format string, datasets ordered.Groups[string, string]) (lines []string) {
	for _, text := range datasets.Keys {
		lines = append(lines, fmt.Sprintf(format, text, strings.Join(datasets.Values[text], ", ")))
	}
	return lines
}
