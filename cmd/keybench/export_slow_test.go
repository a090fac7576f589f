//go:build slow

package main

import (
	"testing"
)

func TestExportScoresBackUnderEveryProtocol(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	card := u.scorecard(0, "run", "--source", "abm,subjects=12,keystrokes=200", "--method", "median-vector", "--method", "svm-rbf", "--protocol", "all", "--seed", "5", "--out", "run")
	mustScoreBack(t, u, "run", card)
}
