package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestDETPlotsTakeOptions(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "run", "--source", smallData, "--method", "manhattan", "--method", "euclidean", "--method", "oc-svm", "--out", "run")
	u.exits(0, "report", "run", "--plots", "usual")
	u.exits(0, "report", "run", "--plots", "chosen", "--out", "page.html", "--title", "Ours <b>",
		"--det-far", "0.0002:30%", "--det-frr", "0.1:30", "--det-curve", "euclidean", "--det-rates", "fmr", "--no-en50133")
	usual, chosen := u.read("usual/det-laptop.svg"), u.read("chosen/det-laptop.svg")
	for text, want := range map[string][2]bool{
		"euclidean": {true, true}, "manhattan": {true, false}, "EN-50133": {true, false}, "50": {true, false}, "False match rate, FMR (%)": {false, true},
	} {
		if got := [2]bool{slices.Contains(svgTexts(t, usual), text), slices.Contains(svgTexts(t, chosen), text)}; got != want {
			t.Errorf("%q is in the usual and the chosen plot: %v, want %v", text, got, want)
		}
	}
	// A method's color is that of its row in the ranking, whichever curves are drawn.
	page := u.read("page.html")
	style := regexp.MustCompile(`class="method (s\d+)">euclidean<`).FindStringSubmatch(page)[1]
	color := regexp.MustCompile(`\.` + style + ` { --color: (#\w+)`).FindStringSubmatch(page)[1]
	mustContain(t, chosen, "stroke:"+strings.ToUpper(color))
	mustContain(t, page, "<h1>Ours &lt;b&gt;</h1>", "<dt>FNMR</dt>", "<dt>EER</dt>")
	for flag, want := range map[string]string{"--det-far=40:1": "LOW:HIGH", "--det-frr=0:40": "LOW:HIGH", "--det-far=x": "LOW:HIGH", "--det-curve=manhatan": `did you mean "manhattan"`} {
		mustContain(t, u.exits(exitBadInput, "report", "run", "--plots", "none", flag).stderr, want)
	}
}

func TestControlCharactersReachNeitherCSVNorSVG(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const odd = "a\x1b[31m\x01\uffff\u0085b"
	u.exits(0, "run", "--data", u.write("typing.csv", typingOn(awkwardNames[:4], []string{"one", odd}, 3)), "--method", "manhattan", "--out", "run")
	u.exits(0, "report", "run", "--plots", "plots")
	for _, name := range u.filesIn("plots") {
		svgTexts(t, u.read(name)) // fails on what is not XML
	}
	for _, command := range []string{"show", "compare"} {
		if text := u.exits(0, command, "run", "--format", "csv").stdout; strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Errorf("%s: %q", command, text)
		}
	}
}
