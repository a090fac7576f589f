//go:build slow

package main

import (
	"strings"
	"testing"
)

func TestAGoMethodIsSeenToDrawNothing(t *testing.T) {
	t.Parallel()
	plain, err := build("undeclared", "../../examples/go-method")
	if err != nil {
		t.Fatal(err)
	}
	args := strings.Fields("run --source abm,subjects=4,keystrokes=200,keyboards=laptop --protocol same-keyboard --method random-forest,trees=2")
	for _, r := range newUser(t).scorecard(0, append(args, "--method", plain, "--method", goPlugin(t, "chance"))...).Results {
		if r.Deterministic || r.NoDraws != (r.Method == "go-method") {
			t.Errorf("%s: deterministic is %v, and no_draws %v", r.Method, r.Deterministic, r.NoDraws)
		}
	}
}
