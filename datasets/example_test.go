package datasets_test

import (
	"fmt"
	"log"

	"github.com/keybench/keybench/datasets"
)

// Two entries of a password become attempts. Times are microseconds on any clock.
func Example() {
	var builder datasets.Builder
	entry := func(sample string, press, release []int64) datasets.Recording {
		return datasets.Recording{Subject: "ann", Sample: sample, Keystrokes: datasets.Keystrokes{Keys: []uint16{0, 1}, Press: press, Release: release}}
	}
	err := builder.Add([]string{"H", "Key.enter"}, []datasets.Recording{
		entry("1", []int64{0, 200_000}, []int64{80_000, 290_000}),
		entry("2", []int64{5_000_000, 5_180_000}, []int64{5_075_000, 5_260_000}),
	})
	if err != nil {
		log.Fatal(err)
	}
	data, err := builder.Build(0)
	if err != nil {
		log.Fatal(err)
	}
	attempts, err := datasets.NewAttempts(data, datasets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.KeyNames, data.Recordings[1].Press)
	fmt.Println(len(attempts.List), "attempts of", attempts.Text, "text")
	// Output:
	// [enter h] [0 180000]
	// 2 attempts of fixed text
}
