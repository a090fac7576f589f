package analysis

import (
	"fmt"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/render"
)

// SavePlots hands save a file for each result with groups, in one of the formats of package plots.
func (a *Analysis) SavePlots(format string, save func(name string, content []byte) error) error {
	taken := map[string]int{}
	for _, r := range a.grouped() {
		var far, frr []plots.Row
		for _, g := range r.largestGroups() {
			name := fmt.Sprintf("%s (%s)", g.Group, document.Count(g.Subjects))
			far = append(far, plots.Row{Name: name, Value: g.FAR.Float(), Interval: g.FARInterval})
			frr = append(frr, plots.Row{Name: name, Value: g.FRR.Float(), Interval: g.FRRInterval})
		}
		title := []string{nameOf(r.label(), r.where), fmt.Sprintf("By %s (subjects), for a FAR of %s", a.By, document.Percent(r.FARTarget))}
		if a.Dataset.Synthetic {
			title = append(title, "Synthetic data")
		}
		content, err := plots.Groups(format, title, far, frr)
		if err != nil {
			return err
		}
		name := document.Slug("groups " + a.By + " " + render.Where(r.where) + " " + r.Method)
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s_%d", name, taken[name])
		}
		if err := save(name+"."+format, content); err != nil {
			return err
		}
	}
	return nil
}
