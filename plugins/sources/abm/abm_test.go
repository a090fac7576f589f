package abm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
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

func TestATypistDependsOnlyOnSeedAndNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		preset := rapid.SampledFrom([]string{"paper", "population"}).Draw(t, "preset")
		seed, subject := rapid.IntRange(0, 1<<30).Draw(t, "seed"), rapid.IntRange(1, 7).Draw(t, "subject")
		typing := func(seed int, rest string) []sdk.Keystroke {
			all := generated(t, fmt.Sprintf("preset=%s,seed=%d,keystrokes=60,%s", preset, seed, rest))
			return all[slices.IndexFunc(all, func(r sdk.Recording) bool {
				return r.Subject == fmt.Sprint(subject) && r.Keyboard == "mechanical" && r.Session == "2"
			})].Keystrokes
		}
		few := typing(seed, fmt.Sprintf("subjects=%d,sessions=2,keyboards=mechanical", subject))
		if !slices.Equal(few, typing(seed, "subjects=8,sessions=3")) {
			t.Fatal("more subjects, sessions and keyboards changed the typing")
		}
		if slices.Equal(few, typing(seed+1, "subjects=8,sessions=3")) {
			t.Fatal("another seed gave the same typing")
		}
	})
}

func TestKeystrokesArePossibleAtAnySetting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		within := func(name string, low, high float64) string {
			return fmt.Sprintf("%q:%g", name, rapid.Float64Range(low, high).Draw(t, name))
		}
		given := fmt.Sprintf(`subjects=2,sessions=1,%s,agents={%s,%s,%s,%s,%s},keyboards={"name":"k",%s,%s,%s}`,
			rapid.SampledFrom([]string{"preset=paper", "variability=0", "variability=3", "text=AA!!+Zz 9"}).Draw(t, "mode"),
			within("wpm", 5, 250), within("error_rate", 0, 0.5), within("fatigue", 0, 1), within("agility", 0.2, 5),
			within("hold_factor", 0.2, 5), within("hold_ms", 10, 500), within("flight_ms", 10, 1000), within("error_factor", 0, 2))
		for _, r := range generated(t, given) {
			releases := map[string]int64{}
			for i, k := range r.Keystrokes {
				if k.Release <= k.Press || k.Press < releases[k.Key] || i > 0 && k.Press <= r.Keystrokes[i-1].Press {
					t.Fatalf("keystroke %d cannot happen: %v", i, r.Keystrokes[max(0, i-2):i+1])
				}
				releases[k.Key] = k.Release
			}
		}
	})
}

func TestAgentsNameTheirSubjects(t *testing.T) {
	var got []string
	for _, r := range generated(t, `agents=[{"name":"slow"},{}],subjects=4,sessions=1,keyboards=laptop,keystrokes=2`) {
		got = append(got, r.Subject)
	}
	if want := []string{"slow", "2", "slow#2", "4"}; !slices.Equal(got, want) {
		t.Errorf("subjects %q, want %q", got, want)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for given, want := range map[string]string{
		"subjects=0":       "subjects must be at least 1",
		"subjects=1000001": "subjects must be at most 1000000",
		"sessions=many":    "sessions must be a whole number",
		"subjects=1000000": "1000000 subjects x 2 keyboards x 4 sessions x 1 samples x 1000 keystrokes is too much",
		"subjects=1000000,sessions=1000,samples=10000,keystrokes=1000000": "too much",
		"subjects=1000000,samples=2,keystrokes=2":                         "too much",
		"preset=paper,variability=0.5":                                    "needs preset=population",
		"text=secret,keystrokes=10":                                       "does not go with text",
		"text=secret\x01":                                                 "no key prints",
		"text=" + strings.Repeat("secret", 50):                            "2 to 256 characters",
		"keyboards=laptop,mechanikl":                                      `did you mean "mechanical"`,
		"keyboards=laptop, laptop":                                        "listed twice",
		`keyboards=[{"name":"a","hold":5}]`:                               `keyboard 1: unknown field "hold": did you mean "hold_ms"`,
		`keyboards=[{"hold_ms":50}]`:                                      "needs a name",
		`agents=[{},{"wmp":50}]`:                                          `agent 2: unknown field "wmp": did you mean "wpm"`,
		`agents=[{"wpm":[60,50]}]`:                                        "wpm: must be a number or a pair",
		`agents=[{"error_rate":null}]`:                                    "error_rate: must be a number",
		`agents=[{"hand":"lfet"}]`:                                        `did you mean "left"`,
		`agents=[{"name":"a"},{"name":"a"}]`:                              "used twice",
		`agents=[{"name":"2"},{}]`:                                        "is a number",
		`agents=[]`:                                                       "must list 1 to",
		`agents=fast`:                                                     "must be a JSON list",
	} {
		err := read(given, &collector{discard: true})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", given, err, want)
		}
	}
	if err := Source().Read(sdk.Request{Path: "/typing.csv"}, nil); err == nil || !strings.Contains(err.Error(), "--data") {
		t.Errorf("with a path: %v", err)
	}
}

func FuzzDefinitions(f *testing.F) {
	f.Add(`[{"name":"a","wpm":[5,6],"hand":"left"}]`)
	f.Add(`["laptop",{"name":"laptop","hold_ms":80}]`)
	f.Fuzz(func(t *testing.T, text string) {
		if agents, err := parseAgents(text, false); err == nil && len(agents) == 0 {
			t.Error("no agents, and no error")
		}
		if boards, err := parseKeyboards(text); err == nil && len(boards) == 0 {
			t.Error("no keyboards, and no error")
		}
	})
}

func BenchmarkDefault(b *testing.B) {
	for b.Loop() {
		if err := read("", &collector{discard: true}); err != nil {
			b.Fatal(err)
		}
	}
}
