package compare_test

import (
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/standings"
)

func TestBoardInEachFormat(t *testing.T) {
	board := standings.Board{Board: boardOf("clock 1 1 1", "seen 2p 5 x", "b 3 4 -")}
	for _, c := range []struct {
		format   string
		datasets []string
		want     []string
	}{
		{document.Markdown, nil, []string{
			"| Rank | Method | Mean rank | Rank range | d1 | d2 | d3 |", "| 2.00 † | 5.00 | failed |", "| - | clock † | n/a | n/a | 1.00 |",
			"- seen: on 2 of 3 datasets; pretrained on this dataset (d1).", "- clock †: unranked: control.", "On d3: seen: FAILED",
		}},
		// Neither the control nor the pretrained method can be the best.
		{document.LaTeX, []string{"d2", "d1"}, []string{`Mean rank & d2 & d1 \\`, `& \textbf{4.00} & 3.00 \\`, `& 5.00 & 2.00$^\dagger$ \\`, `n/a & 1.00 & 1.00 \\`}},
		{document.CSV, nil, []string{"dataset,source,fingerprint,seed,parameters,marks\n", ",d1,,,0,,pretrained on this dataset\n"}},
	} {
		doc, err := board.Document(c.datasets...)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := doc.Write(&out, c.format); err != nil {
			t.Fatal(err)
		}
		for _, want := range c.want {
			if !strings.Contains(out.String(), want) {
				t.Errorf("missing %q in\n%s", want, &out)
			}
		}
	}
	if _, err := board.Document("d4"); err == nil {
		t.Error("a dataset that the study lacks gives no error")
	}
}

func TestAPairThatCannotBeTestedDoesNotReadAsLevel(t *testing.T) {
	doc, _ := standings.Board{Board: boardOf("a 20!", "twin 20!", "b 30!", "c 31!", "d 32!", "e 33!", "crash x")}.Document()
	var out strings.Builder
	if err := doc.Write(&out, document.Markdown); err != nil || !strings.Contains(out.String(), "| 1 | a | . | + | + | + | + | ? |") {
		t.Errorf("%v in\n%s", err, &out)
	}
}
