package sourcetest

import (
	"testing"

	"github.com/keybench/keybench/datasets"
)

// Dataset builds what keybench would from the result.
func (r *Result) Dataset(t testing.TB) *datasets.Dataset {
	t.Helper()
	builder := datasets.Builder{SessionsByTime: r.SessionsByTime, SamplesByTime: r.SamplesByTime}
	for _, from := range r.Recordings {
		to := datasets.Recording{Subject: from.Subject, Keyboard: from.Keyboard, Session: from.Session, Sample: from.Sample}
		to.Channels = from.Channels
		var names []string
		for i, k := range from.Keystrokes {
			names, to.Keys = append(names, k.Key), append(to.Keys, uint16(i))
			to.Press, to.Release = append(to.Press, k.Press), append(to.Release, k.Release)
		}
		if err := builder.Add(names, []datasets.Recording{to}); err != nil {
			t.Fatal(err)
		}
	}
	dataset, err := builder.Build(0)
	if err != nil {
		t.Fatal(err)
	}
	return dataset
}
