// Package freetext holds the published methods that compare free text key by key and digraph by digraph.
package freetext

import (
	"math/rand/v2"

	"github.com/keybench/keybench/plugins/sdk"
)

// graph is one key, or a digraph: two keys typed in a row.
type graph uint64

const digraphMark graph = 1 << 32

func digraph(first, second uint16) graph { return digraphMark | graph(first)<<16 | graph(second) }

func (g graph) isDigraph() bool { return g >= digraphMark }

// timing is a key's hold or a digraph's press-to-press time, in milliseconds.
type timing struct {
	graph graph
	time  float64
}

// timings yields an attempt's holds and digraph times in the order typed.
func timings(a *sdk.Attempt) func(yield func(timing) bool) {
	return func(yield func(timing) bool) {
		for i, key := range a.Keys {
			if i > 0 && !yield(timing{digraph(a.Keys[i-1], key), a.PressToPress(i - 1)}) {
				return
			}
			if !yield(timing{graph(key), a.Hold(i)}) {
				return
			}
		}
	}
}

// enroller is a Model that needs only the enrollment's times, gathered by graph.
type enroller func(times map[graph][]float64) sdk.ScoreEach

func (enroll enroller) Enroll(attempts []sdk.Attempt, _ *rand.Rand) (sdk.Template, error) {
	times := map[graph][]float64{}
	for i := range attempts {
		for t := range timings(&attempts[i]) {
			times[t.graph] = append(times[t.graph], t.time)
		}
	}
	return enroll(times), nil
}

func method(name, summary string, model enroller) sdk.Method {
	return sdk.Method{
		Name: name, Version: "1", Deterministic: true, EnrollsOnOne: true, Summary: summary,
		Needs: sdk.Needs{Text: sdk.FreeText},
		New:   func(sdk.Setup) (sdk.Model, error) { return model, nil },
	}
}
