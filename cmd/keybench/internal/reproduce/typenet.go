package reproduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

const (
	typeNetPaper  = protocols.TypeNet
	typeNetMetric = "subject_eer_nearest"
	// genuineTrials is how many a tested subject has.
	genuineTrials = 5
)

var typeNetMethods = []string{"likelihood-ratio", "itad", "gunetti-picardi", "random-forest", "oc-svm", "median-vector", "distance-vector"}

// TypeNetReport sets the built-in methods beside the figure of Acien and others (2021), at G = 5.
type TypeNetReport struct {
	Paper     string             `json:"paper"`
	Dataset   scorecards.Dataset `json:"dataset"`
	Published TypeNetRow         `json:"published"`
	// Measured are in the order of their figures.
	Measured []TypeNetRow `json:"measured"`
}

// TypeNetRow is one method's figure, with the numbers of subjects behind it.
type TypeNetRow struct {
	Method string            `json:"method"`
	EER    scorecards.Figure `json:"subject_eer_nearest"`
	Tested int               `json:"tested"`
	// Others are the subjects who were there to train on.
	Others int               `json:"others"`
	Marks  []scorecards.Mark `json:"marks,omitempty"`
}

// TypeNet runs the methods under the typenet protocol. It keeps the run only if the options name a folder.
func TypeNet(ctx context.Context, settings harness.Settings, options harness.Options) (_ *TypeNetReport, err error) {
	if settings.Data == "" && settings.Source.Name == "" {
		return nil, errors.New("typenet needs --data: the folder of Aalto's 136M Keystrokes, or of a part of it")
	}
	if options.Data, err = harness.Load(ctx, options.Catalog, settings); err != nil {
		return nil, err
	} else if n := len(options.Data.Keyboards); n > 1 {
		return nil, fmt.Errorf("the paper has one keyboard, and the data has %d: keybench run --protocol typenet has a result for each", n)
	}
	card, err := benchmark(ctx, settings, options, protocols.TypeNet, typeNetMethods)
	if err != nil {
		return nil, err
	}
	report := &TypeNetReport{Paper: typeNetPaper, Dataset: card.Dataset, Published: TypeNetRow{Method: "TypeNet", EER: scorecards.Of(0.022), Tested: 1000, Others: 68_000}}
	for _, r := range card.Select(func(r *scorecards.Result) bool { return r.Status == scorecards.OK && r.Variant == "5" }) {
		tested := r.Trials.Genuine / genuineTrials
		report.Measured = append(report.Measured, TypeNetRow{r.Method, r.More[typeNetMetric], tested, card.Dataset.Subjects - tested, card.Marks(r.Method)})
	}
	slices.SortStableFunc(report.Measured, func(a, b TypeNetRow) int { return cmp.Compare(a.EER.Float(), b.EER.Float()) })
	return report, nil
}

// Document lays the report out.
func (r *TypeNetReport) Document() *document.Document {
	doc := &document.Document{Data: r, Records: &document.Table{Header: []string{"method", "figure", typeNetMetric, "tested", "others", "marks"}}}
	doc.Heading("TypeNet (Acien and others 2021): subject EER at the nearest point, with 5 attempts enrolled")
	table := doc.Table("Method", "Figure", "Subject EER", "Tested", "Others to train on", "Note")
	add := func(row TypeNetRow, kind string) {
		marks := render.MarkList(row.Marks)
		table.Add(row.Method, kind, document.Percent(row.EER.Float()), document.Count(row.Tested), document.Count(row.Others), marks)
		doc.Records.Add(row.Method, kind, render.Cell(row.EER), fmt.Sprint(row.Tested), fmt.Sprint(row.Others), marks)
	}
	add(r.Published, "published")
	for _, row := range r.Measured {
		add(row, "measured")
	}
	ours, kind := r.Measured[0], "subjects"
	if r.Dataset.Synthetic {
		kind = "synthetic subjects"
	}
	doc.Paragraph("TypeNet's network was not run here. The trials and the metric follow its paper, but two things differ, so the rows are no contest:")
	doc.List([]string{
		fmt.Sprintf("The people. The paper tests %s of Aalto's desktop typists. This tests %s of the %s %s in this data (source %s, fingerprint %.12s).",
			document.Count(r.Published.Tested), document.Count(ours.Tested), document.Count(r.Dataset.Subjects), kind, r.Dataset.Source, r.Dataset.Fingerprint),
		fmt.Sprintf("The size of the training set. TypeNet trained on %s other people. Here there are %s, of whose typing each method takes some or none.",
			document.Count(r.Published.Others), document.Count(ours.Others)),
	})
	return doc
}
