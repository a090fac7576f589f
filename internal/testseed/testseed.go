// Package testseed makes the property tests of a package that imports it draw the same cases
// every time. RAPID_SEED=0 explores others.
package testseed

import (
	"flag"
	"os"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if os.Getenv("RAPID_SEED") != "" {
		return
	}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
