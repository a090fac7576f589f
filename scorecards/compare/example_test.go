package compare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keybench/keybench/harness"
	"github.com/keybench/keybench/scorecards/compare"
)

// One method is ahead in this run, but ten subjects are too few to separate the two.
func ExampleCompare() {
	folder, err := harness.OpenFolder("../../cmd/keybench/testdata/schema1/run")
	if err != nil {
		log.Fatal(err)
	}
	card, err := folder.ReadScorecard()
	if err != nil {
		log.Fatal(err)
	}
	comparison, err := compare.Compare(context.Background(), []compare.Run{{Name: "first", Card: card, Evidence: folder}}, compare.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range comparison.Methods {
		fmt.Printf("%d. %s %.3f\n", m.Rank, m.Method, m.EER.Float())
	}
	fmt.Println("separated:", comparison.Pairs[0].Separated)
	// Output:
	// 1. random-forest 0.327
	// 2. median-vector 0.369
	// separated: false
}
