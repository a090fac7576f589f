package main

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/document"
)

func TestReportOnAStudy(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	study := []string{"study", "--out", "study", "--seed", "1", "--seed", "2", "--method", "random-forest,trees=3", "--method", "oc-svm,nu=0.2|0.8", "--format", "csv"}
	for i, name := range []string{"small", "large"} {
		study = append(study, "--data", u.write(name+".csv", typingOn(awkwardNames, []string{""}, 3+i)))
	}
	rows := csvRows(t, u.exits(0, study...).stdout)
	u.exits(0, "report", "study", "--title", "Our competition", "--out", "page.html", "--plots", "plots")
	page := u.read("page.html")
	_, board, _ := strings.Cut(page, "<table>")
	board, _, _ = strings.Cut(board, "</table>")
	mustContain(t, board, `<a href="#dataset-2">large</a>`, "clock-only †")
	var forest []string
	for _, row := range rows {
		if mean, err := strconv.ParseFloat(row["eer_mean"], 64); err == nil {
			mustContain(t, board, ">"+document.Points(mean))
		}
		if row["method"] == "random-forest" && strings.Contains(row["parameters"], "trees=3") {
			forest = append(forest, row["dataset"]+" "+row["seed"])
		}
	}
	if want := []string{"small 1", "small 2", "large 1", "large 2"}; !slices.Equal(forest, want) {
		t.Errorf("the CSV has the forest on %q, want %q", forest, want)
	}
	mustContain(t, page, "<h1>Our competition</h1>", "Random forest of the subject against other people", "version 1", "Unranked: control", ">nu=0.", "--data ./small.csv")
	if strings.Contains(page, u.dir) || strings.Contains(page, "zqxjk") {
		t.Error("the page has an absolute path or the password")
	}
	if want := strings.Fields("plots/det-large.svg plots/det-small.svg plots/ranking-large.svg plots/ranking-small.svg plots/ranks.svg"); !slices.Equal(u.filesIn("plots"), want) {
		t.Errorf("got %q, want %q", u.filesIn("plots"), want)
	}
	mustContain(t, u.exits(exitBadInput, "report", "study", "study", "--out", "other.html").stderr, "one study")
}
