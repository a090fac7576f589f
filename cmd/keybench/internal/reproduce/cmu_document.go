package reproduce

import (
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
)

// Document lays the report out.
func (r *CMUReport) Document() *document.Document {
	doc := &document.Document{Data: r, Records: &document.Table{
		Header: []string{"detector", "method", "published_mean", "published_sd", "measured_mean", "measured_sd"},
	}}
	doc.Heading("Killourhy and Maxion 2009: mean and SD of the subjects' EERs")
	table := doc.Table("Detector", "Method", "Published", "SD", "Measured", "SD")
	matching := 0
	for _, d := range r.Detectors {
		row, record := []string{d.Name, d.Method}, []string{d.Name, d.Method}
		var printed []string
		for _, eer := range []SubjectEER{d.Published, d.Measured} {
			mean, sd := document.Number(eer.Mean.Float(), 4), document.Number(eer.SD.Float(), 4)
			row, printed = append(row, mean, sd), append(printed, mean+" "+sd)
			record = append(record, render.Cell(eer.Mean), render.Cell(eer.SD))
		}
		if printed[0] == printed[1] {
			matching++
		}
		table.Add(row...)
		doc.Records.Add(record...)
	}
	kind := "subjects"
	if r.Dataset.Synthetic {
		kind = "synthetic subjects"
	}
	doc.Paragraph("%d of %d rows match to four places. Measured on %d %s (source %s, fingerprint %.12s); the paper has 51 people.",
		matching, len(r.Detectors), r.Dataset.Subjects, kind, r.Dataset.Source, r.Dataset.Fingerprint)
	return doc
}
