package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/internal/standings"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/metrics"
)

// Study is a finished study.
type Study struct {
	*compare.Board
	// Command is the words after "keybench" that repeat it.
	Command []string
	// Outdated says that an update of the study has begun and not ended.
	Outdated bool
	// Open gives a run that the board names. It has one method.
	Open func(run string) (compare.Run, error)
}

type studyPage struct {
	*Page
	Study
	board standings.Board
	// versions are those of keybench that made the runs.
	versions []string
}

// OfStudy lays out the board, and each dataset's detail.
func OfStudy(ctx context.Context, study Study, options Options) (*Page, error) {
	var methods []string
	entrants := 0
	for _, m := range study.Methods {
		if methods = append(methods, m.Method); !slices.Contains(scorecards.MarkNames(m.Marks), scorecards.ControlMark) {
			entrants++
		}
	}
	options.Title = cmp.Or(options.Title, study.Title, "keybench study")
	board := standings.Board{Board: study.Board}
	page, err := newPage(options, methods, board.Labels())
	if err != nil {
		return nil, err
	}
	s := &studyPage{Page: page, Study: study, board: board}
	s.about = []string{fmt.Sprintf("%s on %s, under the protocol %s. The figure is the equal error rate (EER): lower is better.",
		counted(entrants, "method"), counted(len(s.Datasets), "dataset"), s.Protocol)}
	if slices.ContainsFunc(s.Datasets, func(d compare.BoardDataset) bool { return d.Synthetic }) {
		s.marks = append(s.marks, "Synthetic data")
	}
	if study.Outdated {
		s.marks = append(s.marks, "From before an update that has not finished")
	}
	s.section("board", "Board", "").write(func(doc *document.Document) { board.AddTable(doc) })
	s.plotRanks(s.section("ranks", "Ranks", "Each bar covers the ranks that the study cannot rule out, given the choice of subjects and the seeds."))
	s.section("findings", "Findings", "").list(s.Findings)
	s.section("datasets", "Datasets", "").write(func(doc *document.Document) { doc.Paragraph("Open a dataset for its figures, DET curves and notes.") })
	for i := range s.Datasets {
		if err := s.addDataset(ctx, i); err != nil {
			return nil, err
		}
	}
	s.addMethods(s.section("methods", "Methods", ""))
	s.section("differences", "Differences", "").write(board.AddPairs)
	s.section("sweeps", "Sweeps", "").write(board.AddSweeps)
	s.section("repeat", "How to repeat this", "").write(s.addRepetition)
	return page, nil
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return document.Count(n) + " " + noun
}

func (s *studyPage) plotRanks(to *section) {
	var rows []plots.Row
	for _, m := range s.Methods {
		if m.RankRange != nil {
			rows = append(rows, plots.Row{
				Name: s.labels[m.Method], Style: s.style(m.Method), Value: float64(m.Rank), Interval: &[2]float64{float64(m.RankRange[0]), float64(m.RankRange[1])},
			})
		}
	}
	to.synthetic = !slices.ContainsFunc(s.Datasets, func(d compare.BoardDataset) bool { return !d.Synthetic })
	for number, some := range chunks(rows, plots.MaxRows) {
		s.add(to, []string{"ranks", partName(number)}, "Overall rank, with its 95% range", func() *plots.Chart { return plots.Ranks(some, len(rows)) })
	}
}

func (s *studyPage) addMethods(to *section) {
	var cards []methodCard
	for _, m := range s.Methods {
		entered := slices.IndexFunc(m.Cells, func(c compare.Cell) bool { return c.Status == scorecards.OK })
		if entered < 0 {
			entered = slices.IndexFunc(m.Cells, func(c compare.Cell) bool { return c.Runs != nil })
		}
		remark := standings.Remark(m, s.board.AllDatasets()...)
		if i := slices.IndexFunc(m.Cells, func(c compare.Cell) bool { return c.Status == scorecards.Failed }); i >= 0 {
			remark = strings.TrimPrefix(fmt.Sprintf("%s; failed on %s: %s", remark, m.Cells[i].Dataset, m.Cells[i].Reason), "; ")
		}
		cards = append(cards, s.methodCard(s.Datasets[entered].Comparison.Card(), m.Method, m.Summary, remark))
	}
	to.parts = append(to.parts, part{methods: cards})
}

func (s *studyPage) addDataset(ctx context.Context, number int) error {
	d, runs := s.Datasets[number], []compare.Run{}
	c, card := standings.Comparison{Comparison: d.Comparison}, d.Comparison.Card()
	for _, standing := range c.Methods {
		for _, name := range standing.Runs {
			run, err := s.Open(name)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if runs = append(runs, run); !slices.Contains(s.versions, madeBy(run.Card.Keybench)) {
				s.versions = append(s.versions, madeBy(run.Card.Keybench))
			}
		}
	}
	to := s.section(fmt.Sprint("dataset-", number+1), d.Name, "")
	s.links[d.Name], to.summary, to.synthetic = to.id, datasetSummary(c), d.Synthetic
	// A method may have a mark on this dataset alone.
	page := *s.Page
	page.labels = render.Labels(card)
	for method, label := range page.labels {
		s.styles[label] = s.style(method)
	}
	to.write(func(doc *document.Document) { render.About(doc, card, c.AllSeeds()...) })
	page.plotEERs(to, c, d.Name)
	if err := page.plotBestCurves(to, c, runs, d.Name); err != nil {
		return err
	}
	to.write(func(doc *document.Document) {
		columns := render.MainColumns(s.Protocol)
		c.AddChosen(doc, runs, columns)
		c.AddPairs(doc, page.labels)
		render.AddNotes(doc, c.ChosenNotes(columns))
	})
	return nil
}

func datasetSummary(c standings.Comparison) string {
	summary := counted(c.Dataset.Subjects, "subject")
	if c.Dataset.Profile != nil {
		summary += fmt.Sprintf(", %s text", c.Dataset.Text)
	}
	if c.Dataset.Synthetic {
		summary += ", synthetic"
	}
	if first := c.Methods[0]; first.Rank > 0 {
		summary += fmt.Sprintf("; lowest EER %s, by %s", document.Percent(first.EER.Float()), render.Labels(c.Card())[first.Method])
	}
	return summary
}

// plotBestCurves has the chosen methods, or else the first few, each under its first seed.
func (p *Page) plotBestCurves(to *section, c standings.Comparison, runs []compare.Run, dataset string) error {
	for _, where := range c.Cases {
		results := slices.DeleteFunc(render.Measured(c.Card(), c.Protocol), func(r *scorecards.Result) bool { return r.Case != where || !r.EER.Defined() })
		caption := "DET curves, under each method's first seed: "
		if p.options.Curves == nil && len(results) > plots.MaxSeries {
			results, caption = results[:plots.MaxSeries], fmt.Sprintf("DET curves of the first %d methods, under their first seed: ", plots.MaxSeries)
		}
		var series []plots.Series
		for _, result := range slices.Concat(p.options.detGroups(results)...) {
			standing := c.Methods[slices.IndexFunc(c.Methods, func(s compare.Standing) bool { return s.Method == result.Method })]
			run := runs[slices.IndexFunc(runs, func(run compare.Run) bool { return run.Name == standing.Run })]
			sorted, err := sortedScores(run.Evidence, where)
			if err != nil {
				return err
			}
			series = append(series, p.series(result.Method, p.options.detCurve(sorted)))
		}
		if series != nil {
			p.add(to, []string{"det", dataset, render.Where(where)}, caption+dataset+", "+render.CaseName(where),
				func() *plots.Chart { return plots.DET(series, p.options.DET) })
		}
	}
	return nil
}

func sortedScores(evidence scorecards.Evidence, where scorecards.Case) (*metrics.Sorted, error) {
	outline := evidence.Outline()
	i := outline.ResultNumber(where)
	if i < 0 {
		return nil, fmt.Errorf("a run of the study has no result under %s: see `keybench verify`", render.CaseName(where))
	}
	return scorecards.SortedOf(evidence, 0, outline.Results[i])
}

func (s *studyPage) addRepetition(doc *document.Document) {
	doc.Code(document.Command(portableCommand(s.Command)...))
	doc.Paragraph("Absolute paths are cut to their last name. With the study's folder, “keybench verify” recomputes its figures from the stored scores.")
	doc.Paragraph("Made by %s.", strings.Join(s.versions, " and "))
	table := doc.Table("Dataset", "Fingerprint")
	for _, d := range s.Datasets {
		table.Add(d.Name, d.Fingerprint)
	}
}
