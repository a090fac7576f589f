package gate_test

import (
	"fmt"
	"log"
	"os"

	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/gate"
)

// A run is as good as its baseline, but fails where the EER must be at most 10 %.
func ExampleJudge() {
	read := func(path string) *gate.Study {
		text, err := os.ReadFile("../../cmd/keybench/testdata/schema1/" + path)
		if err != nil {
			log.Fatal(err)
		}
		study, err := gate.Parse(text)
		if err != nil {
			log.Fatal(err)
		}
		return study
	}
	var defaults, limited gate.Config
	limited.Limit = gate.Limits{"eer": scorecards.Of(0.1)}
	for _, config := range []gate.Config{defaults, limited} {
		report, err := gate.Judge(read("baseline.json"), read("run/scorecard.json"), config)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("passed:", report.Passed)
	}
	// Output:
	// passed: true
	// passed: false
}
