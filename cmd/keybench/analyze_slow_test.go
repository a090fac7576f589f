//go:build slow

package main

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestAnalysisAgreesWithTheReference(t *testing.T) {
	t.Parallel()
	type result struct {
		Method, Keyboard string
		Target           float64 `json:"far_target"`
		FAR, FRR         float64
		Groups, Subjects []struct {
			Group, Subject string
			FAR, FRR       float64
		}
		Fairness struct{ FDR, IR, GARBE float64 }
	}
	var want, got struct {
		Data, Source, Keyboard, By string
		Results                    []result
	}
	text, err := os.ReadFile(shared(t, "reference/schema2/analyze.json"))
	if err != nil || json.Unmarshal(text, &want) != nil || len(want.Results) == 0 {
		t.Fatal("no reference: ", err)
	}
	u, data := newUser(t), shared(t, want.Data)
	args := []string{"run", "--data", data, "--source", want.Source, "--out", "run"}
	for i := range want.Results {
		args, want.Results[i].Keyboard = append(args, "--method", want.Results[i].Method), want.Keyboard
	}
	u.exits(0, args...)
	if err := json.Unmarshal([]byte(u.exits(0, "analyze", "run", "--attributes", data, "--by", want.By, "--format", "json").stdout), &got); err != nil {
		t.Fatal(err)
	}
	got.Results = slices.DeleteFunc(got.Results, func(r result) bool { return r.Keyboard != want.Keyboard })
	if diff := cmp.Diff(want.Results, got.Results, cmpopts.EquateApprox(0, 0.0005)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
