//go:build slow

package main

import "testing"

func TestReferenceFiguresOnRealData(t *testing.T) {
	for _, name := range []string{"cmu", "cmu-2009", "two-keyboards", "mobikey", "monaco-keypad", "monaco-free-text", "nislab", "typenet", "identification"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mustAgreeWith(t, shared(t, "reference/schema2/"+name+".json"), shared(t, "."))
		})
	}
}
