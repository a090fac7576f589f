package main

import (
	"testing"

	"github.com/keybench/keybench/plugins/sdk"
)

func TestTheSubjectScoresHigherThanAnImpostor(t *testing.T) {
	template, err := model{clip: 5}.Enroll([]sdk.Attempt{{Features: []float64{90, 200}}, {Features: []float64{110, 220}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := template.Score([]sdk.Attempt{{Features: []float64{105, 205}}, {Features: []float64{60, 400}}})
	if err != nil {
		t.Fatal(err)
	}
	if subject, impostor := scores[0], scores[1]; !(subject > impostor) {
		t.Errorf("the subject scored %v and the impostor %v", subject, impostor)
	}
}
