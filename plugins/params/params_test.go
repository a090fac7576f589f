package params

import (
	"maps"
	"strings"
	"testing"
)

var declared = []Param{
	Int("trees", 500, "").Between(1, 1000), Float("nu", 0.5, "").Between(0.001, 1),
	Bool("pca", false, ""), String("center", "median", "").OneOf("median", "mean"),
}

func TestResolveFillsInDefaultsAndReadsItsOwnTexts(t *testing.T) {
	values, err := Resolve(declared, map[string]string{"trees": " 1000 ", "nu": "1e-3", "pca": "true"})
	if err != nil || values.Int("trees") != 1000 || values.Float("nu") != 0.001 || !values.Bool("pca") || values.String("center") != "median" {
		t.Fatalf("got %v, %v", values, err)
	}
	if again, err := Resolve(declared, values.Texts()); err != nil || !maps.Equal(again, values) {
		t.Errorf("%v came back as %v, %v", values, again, err)
	}
}

func TestResolveNamesTheMistake(t *testing.T) {
	for given, cause := range map[string]string{
		"trees=0": "at least 1,", "trees=1001": "at most 1000,", "trees=1.5": "whole number", "trees=": "whole number",
		"nu=NaN": "must be a number", "nu=inf": "must be a number", "pca=maybe": "true or false",
		"center=men": `did you mean "mean"`, "Tres=5": `did you mean "trees"`,
	} {
		name, text, _ := strings.Cut(given, "=")
		if _, err := Resolve(declared, map[string]string{name: text}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", given, err, cause)
		}
	}
	if _, err := Resolve(nil, map[string]string{"x": "1"}); err == nil || !strings.Contains(err.Error(), "there are none") {
		t.Errorf("without declarations: %v", err)
	}
}

func TestParseSpec(t *testing.T) {
	for text, want := range map[string]Spec{
		"oc-svm":                     {Name: "oc-svm"},
		" oc-svm , nu =0.1,as=":      {"oc-svm", map[string]string{"nu": "0.1", "as": ""}},
		"size,sizes=5,10,20,x=a=b":   {"size", map[string]string{"sizes": "5,10,20", "x": "a=b"}},
		`C:\a,b\k=v.py,time-unit=ms`: {`C:\a,b\k=v.py`, map[string]string{"time-unit": "ms"}},
	} {
		if got, err := ParseSpec(text); err != nil || got.Name != want.Name || !maps.Equal(got.Given, want.Given) {
			t.Errorf("%q: got %#v, %v", text, got, err)
		}
	}
	for text, cause := range map[string]string{"": "no name", " ,nu=1": "no name", "svm,nu=1,nu=2": "given twice"} {
		if _, err := ParseSpec(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func FuzzParseSpec(f *testing.F) {
	for _, seed := range []string{"oc-svm,nu=0.1", "a,b=1,2,,a= ,", ",=", "a,b, c =d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := ParseSpec(text)
		if err != nil {
			return
		}
		if again, err := ParseSpec(spec.String()); err != nil || again.Name != spec.Name || !maps.Equal(again.Given, spec.Given) {
			t.Errorf("%#v came back as %#v, %v", spec, again, err)
		}
	})
}
