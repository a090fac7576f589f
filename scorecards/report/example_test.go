package report_test

import (
	"context"
	"fmt"
	"log"
	"regexp"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/scorecards/compare"
	"github.com/keybench/keybench/scorecards/report"
)

func ExampleOfRuns() {
	folder, err := harness.OpenFolder("../../cmd/keybench/testdata/schema1/run")
	if err != nil {
		log.Fatal(err)
	}
	card, err := folder.ReadScorecard()
	if err != nil {
		log.Fatal(err)
	}
	ctx, run := context.Background(), compare.Run{Name: "first", Card: card, Evidence: folder}
	page, err := report.OfRuns(ctx, []report.Run{{Run: run}}, report.Options{Title: "Two methods"})
	if err != nil {
		log.Fatal(err)
	}
	html, err := page.HTML(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", regexp.MustCompile("<title>.*</title>").Find(html))
	// Output: <title>Two methods</title>
}
