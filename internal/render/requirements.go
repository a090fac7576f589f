package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/scorecards"
)

const notMeasured = "not measured"

// requirementRow is one row of the scheme's table, for one method.
type requirementRow struct{ requirement, measure, value string }

// Requirements adds the evaluation scheme's requirements, if the scorecard has them. Economic
// feasibility is not measured for a method without costs.
func Requirements(doc *document.Document, card *scorecards.Scorecard, costs []scorecards.Cost) {
	if len(card.Assessments) == 0 {
		return
	}
	signed := Labels(card)
	for _, keyboard := range card.Dataset.Keyboards {
		var labels []string
		var columns [][]requirementRow
		for _, place := range card.Ranking.Methods {
			i := slices.IndexFunc(card.Assessments, func(a scorecards.Assessment) bool { return a.Method == place.Method && a.Keyboard == keyboard })
			if i < 0 {
				continue
			}
			var cost scorecards.Cost
			if j := slices.IndexFunc(costs, func(c scorecards.Cost) bool { return c.Method == place.Method && c.Keyboard == keyboard }); j >= 0 {
				cost = costs[j]
			}
			labels, columns = append(labels, signed[place.Method]), append(columns, requirementRows(card.Assessments[i], cost))
		}
		doc.Heading("%s: the nine requirements, and device independence", join(", ", "evaluation scheme", keyboard))
		for len(labels) > 0 {
			n := 1
			for n < len(labels) && requirementTable(labels[:n+1], columns[:n+1]).Fits() {
				n++
			}
			doc.Blocks = append(doc.Blocks, document.Block{Table: requirementTable(labels[:n], columns[:n])})
			labels, columns = labels[n:], columns[n:]
		}
	}
	doc.Paragraph("The times depend on the machine that made the run, and are not in scorecard.json. Only people can say whether they accept a method. " +
		"The requirements trade against each other, so there is no overall grade.")
}

// requirementTable gives a single row to a requirement that is measured for none of the methods.
func requirementTable(labels []string, columns [][]requirementRow) *document.Table {
	table := &document.Table{Header: append([]string{"Requirement", "Measure"}, labels...)}
	previous := ""
	for i, first := range columns[0] {
		row, measured := []string{first.requirement, ""}, false
		for _, column := range columns {
			if row = append(row, cmp.Or(column[i].value, notMeasured)); column[i].value != "" {
				row[1], measured = column[i].measure, true
			}
		}
		if first.requirement == previous {
			row[0] = ""
		}
		if previous = first.requirement; measured || row[0] != "" {
			table.Add(row...)
		}
	}
	return table
}

// requirementRows always has the same rows. A value that is not measured is empty.
func requirementRows(a scorecards.Assessment, cost scorecards.Cost) []requirementRow {
	var rows []requirementRow
	requirement := ""
	text := func(measure, value string) { rows = append(rows, requirementRow{requirement, measure, value}) }
	rate := func(measure string, f scorecards.Figure) {
		if text(measure, ""); f.Defined() {
			rows[len(rows)-1].value = percent(f)
		}
	}

	requirement = "Universality"
	universality := cmp.Or(a.Universality, &scorecards.Universality{})
	rate("FER", universality.FER)
	rate("FTA", universality.FTA)

	requirement = "Uniqueness"
	uniqueness := cmp.Or(a.Uniqueness, &scorecards.Uniqueness{})
	rate("EER", uniqueness.EER)
	for i, measure := range []string{"worst subject", "second worst", "third worst"} {
		if i < len(uniqueness.WorstSubjects) {
			text(measure, fmt.Sprintf("%.1f%% (%s)", 100*uniqueness.WorstSubjects[i].EER, uniqueness.WorstSubjects[i].Subject))
		} else {
			text(measure, "")
		}
	}

	requirement = "Circumvention"
	circumvention := cmp.Or(a.Circumvention, &scorecards.Circumvention{})
	rate("FAR, low effort", circumvention.Low)
	rate("FAR, medium", circumvention.Medium)
	rate("FAR, high", circumvention.High)

	requirement = "Permanence"
	permanence := cmp.Or(a.Permanence, &scorecards.Permanence{})
	rate("EER, session "+permanence.First.Session, permanence.First.EER)
	rate("EER, session "+permanence.Last.Session, permanence.Last.EER)
	rate("FRR, session "+permanence.First.Session, permanence.First.FRR)
	rate("FRR, session "+permanence.Last.Session, permanence.Last.FRR)

	requirement = "Measurability"
	var channels string
	if a.Measurability != nil {
		channels = cmp.Or(strings.Join(a.Measurability.Channels, ", "), "times only")
	}
	rate("FTA", cmp.Or(a.Measurability, &scorecards.Measurability{}).FTA)
	text("channels needed", channels)

	requirement = "Security"
	security := cmp.Or(a.Security, &scorecards.Security{})
	text("EN-50133", string(security.EN50133))
	rate("FAR, 1 attempt", security.FAR)
	rate(fmt.Sprintf("FAR, %d attempts", security.Attempts), security.LoginFAR)

	requirement = "User-friendliness"
	friendliness := cmp.Or(a.UserFriendliness, &scorecards.UserFriendliness{})
	var toEnroll, toLogIn string
	if k := friendliness.Keystrokes; k != nil {
		toEnroll, toLogIn = document.Count(k.Enroll), document.Count(k.Probe)
	}
	rate("FRR", friendliness.FRR)
	text("keys to enroll", toEnroll)
	text("keys to log in", toLogIn)

	requirement = "Economic feasibility"
	text("time to enroll", duration(cost.EnrollSeconds))
	text("time to score", duration(cost.ScoreSeconds))

	requirement = "Acceptability"
	text("", "")

	requirement = "Device independence"
	device := cmp.Or(a.DeviceIndependence, &scorecards.DeviceIndependence{})
	var worst string
	if a.DeviceIndependence != nil {
		worst = keyboardName(device.Keyboard)
	}
	text("worst keyboard", worst)
	rate("EER there", device.EER)
	rate("FRR there", device.FRR)
	return rows
}

// duration keeps at least two digits.
func duration(seconds scorecards.Figure) string {
	if !seconds.Defined() {
		return ""
	}
	value, unit := seconds.Float(), "s"
	for _, smaller := range []string{"ms", "us", "ns"} {
		if value < 1 {
			value, unit = 1000*value, smaller
		}
	}
	if value < 10 {
		return fmt.Sprintf("%.1f %s", value, unit)
	}
	return document.Count(int(math.Round(value))) + " " + unit
}
