package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/internal/ordered"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/internal/standings"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/protocols/trials"
	"github.com/keybench/keybench/scorecards"
)

const mostImportances = 15

// chunks shares items out evenly among as few plots as will hold them, so that none is left alone.
func chunks[T any](items []T, most int) (shares [][]T) {
	for left := (len(items) + most - 1) / most; left > 0; left-- {
		size := (len(items) + left - 1) / left
		shares, items = append(shares, items[:size]), items[size:]
	}
	return shares
}

// partName numbers the second and later plots of a kind, where the methods do not fit in one.
func partName(number int) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprintf("part%d", number+1)
}

func byMethod(result *scorecards.Result) string { return result.Method }

// plotEERs takes the dataset's name, where the page has several.
func (p *Page) plotEERs(s *section, c standings.Comparison, dataset string) {
	var rows []plots.Row
	for _, standing := range c.Methods {
		name := p.labels[standing.Method]
		if standing.Rank == 0 {
			name += ", unranked"
		}
		if standing.EER.Defined() {
			rows = append(rows, plots.Row{Name: name, Style: p.style(standing.Method), Value: standing.EER.Float(), Interval: standing.Interval})
		}
	}
	for number, rows := range chunks(rows, plots.MaxRows) {
		p.add(s, []string{"ranking", dataset, partName(number)}, "EER under "+c.Protocol+", with 95% intervals where there are any",
			func() *plots.Chart { return plots.Intervals("EER (%)", rows) })
	}
}

// plotScores adds the plots that need the scores themselves, for each case of the ranking.
func (r *runsPage) plotScores(det, scores, subjects *section) {
	detChart := func(series []plots.Series) *plots.Chart { return plots.DET(series, r.options.DET) }
	measured := slices.DeleteFunc(render.Measured(r.card, r.comparison.Protocol), func(result *scorecards.Result) bool { return !result.EER.Defined() })
	for _, results := range ordered.GroupBy(measured, func(result *scorecards.Result) scorecards.Case { return result.Case }) {
		where, name := render.Where(results[0].Case), render.CaseName(results[0].Case)
		for number, results := range r.options.detGroups(results) {
			r.add(det, []string{"det", where, partName(number)}, "DET curves: "+name,
				r.curves(results, detChart, func(s *plotData) []plots.Point { return s.det }))
		}
		identified := slices.DeleteFunc(slices.Clone(results), func(result *scorecards.Result) bool { return !result.SubjectEERMean.Defined() })
		for number, results := range chunks(identified, plots.MaxSeries) {
			r.add(subjects, []string{"subjects", where, partName(number)}, "Per-subject EERs: "+name,
				r.curves(results, plots.Subjects, func(s *plotData) []plots.Point { return s.subjects }))
		}
		for _, result := range results {
			for model, histogram := range r.plotDataOf(result).histograms {
				whose, part := "", ""
				if result.Models > 1 {
					whose, part = ", fold "+trials.FoldName(model)+"'s model", trials.FoldName(model)
				}
				r.add(scores, []string{"scores", where, result.Method, part}, "Scores of "+r.labels[result.Method]+whose+": "+name,
					func() *plots.Chart {
						return plots.Scores(r.style(result.Method), histogram, thresholdsOf(result, model))
					})
			}
		}
	}
	subjects.write(r.addFailing)
}

func (r *runsPage) curves(results []*scorecards.Result, chart func([]plots.Series) *plots.Chart, points func(*plotData) []plots.Point) drawing {
	return func() *plots.Chart {
		var series []plots.Series
		for _, result := range results {
			series = append(series, r.series(result.Method, points(r.plotDataOf(result))))
		}
		return chart(series)
	}
}

func thresholdsOf(result *scorecards.Result, model int) (thresholds []float64) {
	for fold, figures := range result.Folds {
		if result.Models < 2 || fold == model {
			thresholds = append(thresholds, figures.Used()...)
		}
	}
	return thresholds
}

func (r *runsPage) plotMatrices(s *section, results []*scorecards.Result) {
	for _, results := range ordered.GroupBy(results, byMethod) {
		method, keyboards := results[0].Method, r.card.Dataset.Keyboards
		caption := "EER of " + r.labels[results[0].Method] + " in %, with " + protocols.Named(results[0].Protocol).Layout.Diagonal + " on the diagonal; darker is worse"
		if len(keyboards) > plots.MaxMatrixSide {
			caption += fmt.Sprintf("; the first %d of %d keyboards", plots.MaxMatrixSide, len(keyboards))
			keyboards = keyboards[:plots.MaxMatrixSide]
		}
		r.add(s, []string{"keyboards", method}, caption, func() *plots.Chart {
			return plots.Matrix("Enrolled on", "Probed on", keyboards, func(enrolled, probed int) float64 {
				return render.MatrixEER(r.card, results[0], keyboards[enrolled], keyboards[probed]).Float()
			})
		})
	}
}

func (r *runsPage) plotAttempts(s *section, results []*scorecards.Result) {
	for _, result := range results {
		var far, farFormula, frr, frrFormula []plots.Point
		for _, login := range result.Attempts {
			at := func(rate scorecards.Figure) plots.Point { return plots.Point{X: float64(login.K), Y: rate.Float()} }
			far, farFormula = append(far, at(login.FAR)), append(farFormula, at(login.FARFormula))
			frr, frrFormula = append(frr, at(login.FRR)), append(frrFormula, at(login.FRRFormula))
		}
		if far != nil {
			r.add(s, []string{"attempts", result.EnrollKeyboard, result.Method}, "Logins with "+r.labels[result.Method]+on(result),
				func() *plots.Chart { return plots.Attempts(r.style(result.Method), far, farFormula, frr, frrFormula) })
		}
	}
}

func on(result *scorecards.Result) string {
	if result.EnrollKeyboard == "" {
		return ""
	}
	return ", on " + result.EnrollKeyboard
}

// plotTrend has, for each keyboard, a line for each method over the variants; or for each variant, one over the protocol's figures.
func (r *runsPage) plotTrend(s *section, protocol *protocols.Protocol, plot protocols.Plot, results []*scorecards.Result) {
	chart := plots.Trend
	if plot.Logarithmic {
		chart = plots.LogTrend
	}
	where := func(result *scorecards.Result) string {
		c := result.Case
		if plot.Metric != "" {
			c.Variant = ""
		}
		return render.Where(c)
	}
	for _, results := range ordered.GroupBy(results, where) {
		var series []plots.Series
		for _, own := range ordered.GroupBy(results, byMethod) {
			series = append(series, r.series(own[0].Method, trendPoints(protocol, plot, own)))
		}
		caption := plot.Caption + on(results[0])
		if plot.Metric == "" {
			caption += fmt.Sprintf(" (%s: %s)", strings.ToLower(protocol.Layout.Variant), results[0].Variant)
		}
		for number, series := range chunks(series, plots.MaxSeries) {
			r.add(s, []string{plot.Name, where(results[0]), partName(number)}, caption, func() *plots.Chart { return chart(plot.XTitle, plot.YTitle, series) })
		}
	}
}

func trendPoints(protocol *protocols.Protocol, plot protocols.Plot, results []*scorecards.Result) (points []plots.Point) {
	metric, overVariants := scorecards.MetricNamed(plot.Metric)
	for _, result := range results {
		if count, err := strconv.Atoi(result.Variant); overVariants && err == nil && count > 0 {
			points = append(points, plots.Point{X: float64(count), Y: metric.Of(result).Float()})
		} else if !overVariants {
			for _, figure := range protocol.Figures {
				points = append(points, plots.Point{X: figure.X, Y: result.More[figure.Name].Float()})
			}
		}
	}
	return points
}

// plotImportances shows shares of the total size, since each method has its own unit and sign.
func (r *runsPage) plotImportances(s *section) {
	for _, result := range render.Measured(r.card, r.comparison.Protocol) {
		var rows []plots.Row
		var total float64
		for _, feature := range result.Importances {
			rows, total = append(rows, plots.Row{Name: feature.Feature, Style: r.style(result.Method), Value: math.Abs(feature.Importance)}), total+math.Abs(feature.Importance)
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
		r.add(s, []string{"importances", result.EnrollKeyboard, result.Method}, features+" for "+r.labels[result.Method]+on(result),
			func() *plots.Chart { return plots.Bars("Share of all importance (%)", top) })
	}
}
