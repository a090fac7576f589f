package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/scorecards"
)

const mostImportances = 15

// pages shares items out evenly among as few plots as will hold them, so that none is left alone.
func pages[T any](items []T, most int) (shares [][]T) {
	for left := (len(items) + most - 1) / most; left > 0; left-- {
		size := (len(items) + left - 1) / left
		shares, items = append(shares, items[:size]), items[size:]
	}
	return shares
}

// pageName numbers the second and later plots of a kind, where the methods do not fit in one.
func pageName(page int) string {
	if page == 0 {
		return ""
	}
	return fmt.Sprintf("part%d", page+1)
}

// groupBy keeps the order of the results, among the groups and within each.
func groupBy[K comparable](results []*scorecards.Result, key func(*scorecards.Result) K) (groups [][]*scorecards.Result) {
	places := map[K]int{}
	for _, result := range results {
		place, known := places[key(result)]
		if !known {
			place, places[key(result)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], result)
	}
	return groups
}

func byMethod(result *scorecards.Result) string { return result.Method }

func (r *Report) plotRanking(s *section) {
	var rows []plots.Row
	for _, standing := range r.comparison.Methods {
		name := render.MethodLabel(r.card, standing.Method)
		if standing.Rank == 0 {
			name += ", unranked"
		}
		if standing.EER.Defined() {
			rows = append(rows, plots.Row{Name: name, Value: standing.EER.Float(), Interval: standing.Interval})
		}
	}
	for page, rows := range pages(rows, plots.MaxRows) {
		r.add(s, []string{"ranking", pageName(page)}, "EER under "+r.comparison.Protocol+", with 95% intervals where there are any",
			func() *plots.Chart { return plots.Intervals("EER (%)", rows) })
	}
}

// plotScores adds the plots that need the scores themselves, for each case of the ranking.
func (r *Report) plotScores(det, scores, subjects *section) {
	measured := slices.DeleteFunc(render.Measured(r.card, r.comparison.Protocol), func(result *scorecards.Result) bool { return !result.EER.Defined() })
	for _, results := range groupBy(measured, func(result *scorecards.Result) scorecards.Case { return result.Case }) {
		where, name := render.Where(results[0].Case), render.CaseName(results[0].Case)
		for page, results := range pages(results, plots.MaxSeries) {
			r.add(det, []string{"det", where, pageName(page)}, "DET curves: "+name,
				r.curves(results, plots.DET, func(s *shape) []plots.Point { return s.det }))
		}
		identified := slices.DeleteFunc(slices.Clone(results), func(result *scorecards.Result) bool { return !result.SubjectEERMean.Defined() })
		for page, results := range pages(identified, plots.MaxSeries) {
			r.add(subjects, []string{"subjects", where, pageName(page)}, "Per-subject EERs: "+name,
				r.curves(results, plots.Subjects, func(s *shape) []plots.Point { return s.subjects }))
		}
		for _, result := range results {
			r.add(scores, []string{"scores", where, result.Method}, "Scores of "+render.Label(result)+": "+name,
				func() *plots.Chart { return r.histogram(result) })
		}
	}
	subjects.write(func(doc *document.Document) { addWorstSubjects(doc, measured) })
}

func (r *Report) curves(results []*scorecards.Result, chart func([]plots.Series) *plots.Chart, points func(*shape) []plots.Point) drawing {
	return func() *plots.Chart {
		var series []plots.Series
		for _, result := range results {
			series = append(series, plots.Series{Name: render.Label(result), Points: points(r.shapeOf(result))})
		}
		return chart(series)
	}
}

func (r *Report) histogram(result *scorecards.Result) *plots.Chart {
	var thresholds []float64
	for _, fold := range result.Folds {
		thresholds = append(thresholds, fold.Threshold.Float())
	}
	return plots.Scores(r.shapeOf(result).histogram, thresholds)
}

func addWorstSubjects(doc *document.Document, results []*scorecards.Result) {
	var table *document.Table
	for _, result := range results {
		var worst []string
		for _, subject := range result.WorstSubjects {
			worst = append(worst, fmt.Sprintf("%s (%s)", document.Percent(subject.EER), subject.Subject))
		}
		if worst == nil {
			continue
		}
		if table == nil {
			table = doc.Table("Method", "Case", "Mean", "SD", "Worst subject", "Second worst", "Third worst")
		}
		row := make([]string, len(table.Header))
		copy(row, append([]string{
			render.Label(result), render.CaseName(result.Case), document.Percent(result.SubjectEERMean.Float()), document.Percent(result.SubjectEERSD.Float()),
		}, worst...))
		table.Add(row...)
	}
}

func (r *Report) plotMatrices(s *section, results []*scorecards.Result) {
	for _, results := range groupBy(results, byMethod) {
		method, keyboards := results[0].Method, r.card.Dataset.Keyboards
		caption := "EER of " + render.Label(results[0]) + " in %, with same-keyboard on the diagonal; darker is worse"
		if len(keyboards) > plots.MaxMatrixSide {
			caption += fmt.Sprintf("; the first %d of %d keyboards", plots.MaxMatrixSide, len(keyboards))
			keyboards = keyboards[:plots.MaxMatrixSide]
		}
		r.add(s, []string{"keyboards", method}, caption, func() *plots.Chart {
			return plots.Matrix("Enrolled on", "Probed on", keyboards, func(enrolled, probed int) float64 {
				return render.MatrixEER(r.card, method, keyboards[enrolled], keyboards[probed]).Float()
			})
		})
	}
}

func (r *Report) plotAttempts(s *section, results []*scorecards.Result) {
	for _, result := range results {
		var far, farFormula, frr, frrFormula []plots.Point
		for _, login := range result.Attempts {
			at := func(rate scorecards.Figure) plots.Point { return plots.Point{X: float64(login.K), Y: rate.Float()} }
			far, farFormula = append(far, at(login.FAR)), append(farFormula, at(login.FARFormula))
			frr, frrFormula = append(frr, at(login.FRR)), append(frrFormula, at(login.FRRFormula))
		}
		if far != nil {
			r.add(s, []string{"attempts", result.EnrollKeyboard, result.Method}, "Logins with "+render.Label(result)+on(result),
				func() *plots.Chart { return plots.Attempts(far, farFormula, frr, frrFormula) })
		}
	}
}

func on(result *scorecards.Result) string {
	if result.EnrollKeyboard == "" {
		return ""
	}
	return ", on " + result.EnrollKeyboard
}

func eerOf(result *scorecards.Result) scorecards.Figure { return result.EER }

func (r *Report) plotEnrollmentSize(s *section, results []*scorecards.Result) {
	r.plotVariants(s, "enrollment-size", "EER against the size of the enrollment", results, eerOf,
		func(series []plots.Series) *plots.Chart {
			return plots.LogTrend("Enrollment attempts", "EER (%)", series)
		})
}

func (r *Report) plotAging(s *section, results []*scorecards.Result) {
	const sessions = "Sessions since enrollment"
	r.plotVariants(s, "aging-eer", "EER in each probe session", results, eerOf,
		func(series []plots.Series) *plots.Chart { return plots.Trend(sessions, "EER (%)", series) })
	r.plotVariants(s, "aging-frr", "FRR in each probe session, at the usual thresholds", results,
		func(result *scorecards.Result) scorecards.Figure { return result.FRR },
		func(series []plots.Series) *plots.Chart { return plots.Trend(sessions, "FRR (%)", series) })
}

// plotVariants has, for each keyboard, a line for each method over the variants, which are counts.
func (r *Report) plotVariants(s *section, kind, caption string, results []*scorecards.Result,
	rate func(*scorecards.Result) scorecards.Figure, chart func([]plots.Series) *plots.Chart,
) {
	for _, results := range groupBy(results, func(result *scorecards.Result) string { return result.EnrollKeyboard }) {
		var series []plots.Series
		for _, variants := range groupBy(results, byMethod) {
			line := plots.Series{Name: render.Label(variants[0])}
			for _, result := range variants {
				if count, err := strconv.Atoi(result.Variant); err == nil && count > 0 {
					line.Points = append(line.Points, plots.Point{X: float64(count), Y: rate(result).Float()})
				}
			}
			series = append(series, line)
		}
		for page, series := range pages(series, plots.MaxSeries) {
			r.add(s, []string{kind, results[0].EnrollKeyboard, pageName(page)}, caption+on(results[0]), func() *plots.Chart { return chart(series) })
		}
	}
}

// plotImportances shows shares of the total size, since each method has its own unit and sign.
func (r *Report) plotImportances(s *section) {
	for _, result := range render.Measured(r.card, r.comparison.Protocol) {
		var rows []plots.Row
		var total float64
		for _, feature := range result.Importances {
			rows, total = append(rows, plots.Row{Name: feature.Feature, Value: math.Abs(feature.Importance)}), total+math.Abs(feature.Importance)
		}
		if total == 0 || math.IsInf(total, 0) {
			continue
		}
		for i := range rows {
			rows[i].Value /= total
		}
		slices.SortStableFunc(rows, func(a, b plots.Row) int { return cmp.Compare(b.Value, a.Value) })
		top := rows[:min(mostImportances, len(rows))]
		features := "The features"
		if len(top) < len(rows) {
			features = fmt.Sprintf("The top %d of %d features", len(top), len(rows))
		}
		r.add(s, []string{"importances", result.EnrollKeyboard, result.Method}, features+" for "+render.Label(result)+on(result),
			func() *plots.Chart { return plots.Bars("Share of all importance (%)", top) })
	}
}
