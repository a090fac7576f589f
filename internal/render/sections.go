package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

// widestMatrix is the most keyboards that fit side by side.
const widestMatrix = 7

// column is one figure of a result.
type column struct {
	title string
	cell  func(*scorecards.Result) string
}

func rate(title string, figure func(*scorecards.Result) scorecards.Figure) column {
	return column{title, func(r *scorecards.Result) string { return percent(figure(r)) }}
}

func errorColumns() []column {
	return []column{
		rate("EER", func(r *scorecards.Result) scorecards.Figure { return r.EER }),
		{"95% interval", func(r *scorecards.Result) string { return document.Interval(r.EERInterval) }},
		rate("FAR", func(r *scorecards.Result) scorecards.Figure { return r.FAR }),
		rate("FRR", func(r *scorecards.Result) scorecards.Figure { return r.FRR }),
		rate("FER", func(r *scorecards.Result) scorecards.Figure { return r.FER }),
		rate("FTA", func(r *scorecards.Result) scorecards.Figure { return r.FTA }),
		rate("Subject EER", func(r *scorecards.Result) scorecards.Figure { return r.SubjectEERMean }),
		{"EN-50133", func(r *scorecards.Result) string {
			if r.EN50133 == nil {
				return document.Undefined
			}
			return string(r.EN50133.Verdict)
		}},
	}
}

func decisionColumns() []column {
	return []column{
		rate("Accuracy", func(r *scorecards.Result) scorecards.Figure { return r.Accuracy }),
		rate("Precision", func(r *scorecards.Result) scorecards.Figure { return r.Precision }),
		rate("Recall", func(r *scorecards.Result) scorecards.Figure { return r.Recall }),
		rate("F1", func(r *scorecards.Result) scorecards.Figure { return r.F1 }),
		rate("AUC", func(r *scorecards.Result) scorecards.Figure { return r.AUC }),
		rate("FRR@1%", func(r *scorecards.Result) scorecards.Figure { return r.FRRAtFAR.OneIn100 }),
		rate("FRR@0.1%", func(r *scorecards.Result) scorecards.Figure { return r.FRRAtFAR.OneIn1000 }),
		rate("FRR@0.01%", func(r *scorecards.Result) scorecards.Figure { return r.FRRAtFAR.OneIn10000 }),
	}
}

// Measured returns a protocol's results that have figures, by method in the order of the ranking.
func Measured(card *scorecards.Scorecard, protocol string) []*scorecards.Result {
	results := card.Select(func(r *scorecards.Result) bool { return r.Protocol == protocol && r.Status == scorecards.OK })
	slices.SortStableFunc(results, card.Ranking.Compare)
	return results
}

// Protocol adds the tables of one protocol, if it has any figures.
func Protocol(doc *document.Document, card *scorecards.Scorecard, protocol string) {
	results := Measured(card, protocol)
	if protocol == protocols.CrossKeyboard && len(results) > 0 {
		keyboardMatrix(doc, card, results)
		return
	}
	for len(results) > 0 {
		keyboard := results[0].EnrollKeyboard
		elsewhere := func(r *scorecards.Result) bool { return r.EnrollKeyboard != keyboard }
		onKeyboard(doc, join(", ", protocol, keyboard), slices.DeleteFunc(slices.Clone(results), elsewhere))
		results = slices.DeleteFunc(results, func(r *scorecards.Result) bool { return !elsewhere(r) })
	}
}

func onKeyboard(doc *document.Document, name string, results []*scorecards.Result) {
	variants := func(question, title string) {
		doc.Heading("%s: %s", name, question)
		variant := column{title, func(r *scorecards.Result) string { return r.Variant }}
		tabulate(doc, results, append([]column{variant}, errorColumns()[:6]...))
	}
	switch results[0].Protocol {
	case protocols.AttemptCount:
		doc.Heading("%s: logins of up to k attempts, measured and as if attempts were independent", name)
		logins(doc, results)
	case protocols.EnrollmentSize:
		variants("the same probes, after enrolling on fewer attempts", "Attempts")
	case protocols.Aging:
		variants("the same templates and thresholds, one probe session at a time", "Session")
	case protocols.Relearning:
		variants("templates renewed with the accepted attempts after each session", "Learns from")
	case protocols.Imitation:
		variants("impostors type as usual (low), at the subject's speed (medium) or timings (high)", "Effort")
	case protocols.Continuous:
		doc.Heading("%s: rejections in a row lock the typist out", name)
		lockouts(doc, results)
	default:
		counts := results[0].Trials
		doc.Heading("%s: %s genuine and %s impostor trials", name, document.Count(counts.Genuine), document.Count(counts.Impostor))
		tabulate(doc, results, errorColumns())
		tabulate(doc, results, decisionColumns())
	}
}

func tabulate(doc *document.Document, results []*scorecards.Result, columns []column) {
	table := doc.Table("Method")
	for _, c := range columns {
		table.Header = append(table.Header, c.title)
	}
	for _, r := range results {
		row := []string{Label(r)}
		for _, c := range columns {
			row = append(row, c.cell(r))
		}
		table.Add(row...)
	}
}

func logins(doc *document.Document, results []*scorecards.Result) {
	table := doc.Table("Method", "k", "FAR", "1-(1-FAR)^k", "FRR", "FRR^k")
	for _, r := range results {
		for _, login := range r.Attempts {
			table.Add(Label(r), strconv.Itoa(login.K), percent(login.FAR), percent(login.FARFormula), percent(login.FRR), percent(login.FRRFormula))
		}
	}
}

func lockouts(doc *document.Document, results []*scorecards.Result) {
	table := doc.Table("Method", "Impostor keystrokes to lock", "Never locked", "Owner locks per 10,000")
	for _, r := range results {
		c := cmp.Or(r.Continuous, &scorecards.Continuous{})
		table.Add(Label(r), document.Number(c.ImpostorKeystrokes.Float(), -1), percent(c.NeverLocked), document.Number(c.OwnerLocks.Float(), 2))
	}
}

// keyboardMatrix has same-keyboard on its diagonal, if that was run.
func keyboardMatrix(doc *document.Document, card *scorecards.Scorecard, results []*scorecards.Result) {
	keyboards := card.Dataset.Keyboards
	if len(keyboards) <= widestMatrix {
		doc.Heading("%s: EER, with same-keyboard on the diagonal", protocols.CrossKeyboard)
		table := doc.Table("Method", "Enrolled on")
		for _, keyboard := range keyboards {
			table.Header = append(table.Header, fmt.Sprintf("Probed on %s", keyboardName(keyboard)))
		}
		for _, first := range slices.CompactFunc(slices.Clone(results), func(a, b *scorecards.Result) bool { return a.Method == b.Method }) {
			for _, enrolled := range keyboards {
				row := []string{Label(first), keyboardName(enrolled)}
				for _, probed := range keyboards {
					row = append(row, percent(MatrixEER(card, first.Method, enrolled, probed)))
				}
				table.Add(row...)
			}
		}
	}
	doc.Heading("%s: at the enrollment keyboard's thresholds", protocols.CrossKeyboard)
	keyboardPair := column{"Keyboards", func(r *scorecards.Result) string { return Where(r.Case) }}
	tabulate(doc, results, append([]column{keyboardPair}, errorColumns()[:4]...))
}

// MatrixEER is one cell of a method's keyboard matrix.
func MatrixEER(card *scorecards.Scorecard, method, enrolled, probed string) scorecards.Figure {
	want := scorecards.Case{Protocol: protocols.CrossKeyboard, EnrollKeyboard: enrolled, ProbeKeyboard: probed}
	if enrolled == probed {
		want.Protocol = protocols.SameKeyboard
	}
	if found := card.Select(func(r *scorecards.Result) bool { return r.Method == method && r.Case == want }); len(found) > 0 {
		return found[0].EER
	}
	return scorecards.Figure{}
}
