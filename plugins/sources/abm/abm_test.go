package abm

import (
	"slices"
	"testing"

	"github.com/keybench/keybench/plugins/params"
	"github.com/keybench/keybench/plugins/sdk"
)

// collector keeps what the source writes. Any other call on it than these two panics.
type collector struct {
	sdk.Output
	discard    bool
	synthetic  bool
	recordings []sdk.Recording
}

func (c *collector) MarkSynthetic() { c.synthetic = true }

func (c *collector) Write(r sdk.Recording) error {
	if !c.discard {
		r.Keystrokes = slices.Clone(r.Keystrokes)
		c.recordings = append(c.recordings, r)
	}
	return nil
}

func read(given string, out sdk.Output) error {
	spec, err := params.ParseSpec("abm," + given)
	if err != nil {
		return err
	}
	values, err := params.Resolve(Source().Params, spec.Given)
	if err != nil {
		return err
	}
	return Source().Read(sdk.Request{Params: values}, out)
}

type failer interface{ Fatalf(string, ...any) }

func generated(t failer, given string) []sdk.Recording {
	var out collector
	if err := read(given, &out); err != nil || !out.synthetic {
		t.Fatalf("%s: error %v, marked synthetic %v", given, err, out.synthetic)
	}
	return out.recordings
}

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		given                  string
		recordings, keystrokes int
	}{
		{"", 40 * 2 * 4, 1000},
		{"preset=paper", 5 * 2 * 2, 1000},
		{"preset=paper,subjects=40,sessions=4,keystrokes=10", 40 * 2 * 4, 10},
		{"subjects=3,keyboards=laptop,sessions=1,samples=15,keystrokes=47", 3 * 15, 47},
		{"subjects=2,text=.tie5Roanl", 2 * 2 * 4 * 20, 11},
		{"preset=paper,text=pä ß,samples=3", 5 * 2 * 2 * 3, 4},
		{`agents=[{"wpm":30},{"wpm":[60,70]}],keyboards=["laptop",{"name":"a"},{"name":"b"}]`, 2 * 3 * 4, 1000},
	} {
		got := generated(t, c.given)
		if len(got) != c.recordings {
			t.Errorf("%s: %d recordings, want %d", c.given, len(got), c.recordings)
		}
		if slices.ContainsFunc(got, func(r sdk.Recording) bool { return len(r.Keystrokes) != c.keystrokes }) {
			t.Errorf("%s: not every recording has %d keystrokes", c.given, c.keystrokes)
		}
	}
}

func BenchmarkDefault(b *testing.B) {
	for b.Loop() {
		if err := read("", &collector{discard: true}); err != nil {
			b.Fatal(err)
		}
	}
}
