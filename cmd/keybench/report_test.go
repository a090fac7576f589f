package main

import (
	"bytes"
	"compress/zlib"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/render"
	"github.com/keybench/keybench/protocols"
	"github.com/keybench/keybench/scorecards"
)

const pageLimit = 2_000_000

var awkwardNames = []string{"<script>", "a|b", "50%_&", "$x$", `"></svg>`, "(é)"}

// typingOn is an event log in which everyone types one password, at a pace of their own, in four sessions on each keyboard.
func typingOn(subjects, keyboards []string, samples int) string {
	random := rand.New(rand.NewPCG(1, 2))
	quote := func(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
	var log strings.Builder
	log.WriteString("subject,keyboard,session,sample,key,press_ms,release_ms\n")
	for s, subject := range subjects {
		for k, keyboard := range keyboards {
			for attempt := range 4 * samples {
				for i, key := range "zqxjk" {
					press := i*(150+5*s) + random.IntN(40)
					fmt.Fprintf(&log, "%s,%s,%d,%d,%c,%d,%d\n", quote(subject), quote(keyboard), attempt/samples, attempt, key, press, press+60+3*s+k+random.IntN(30))
				}
			}
		}
	}
	return log.String()
}

// awkwardRun has awkwardNames as its methods, subjects and keyboards, and one very long name.
func awkwardRun(u *user) {
	u.t.Helper()
	run := []string{"run", "--data", u.write("typing.csv", typingOn(awkwardNames, awkwardNames[:4], 5)), "--protocol", "all", "--out", "run"}
	for _, name := range awkwardNames {
		run = append(run, "--method", "manhattan,as="+name)
	}
	u.exits(0, append(run, "--method", "clock-only", "--method", "random-forest,trees=10,as="+strings.Repeat("long", 15))...)
}

func TestReportHasEveryPlotAndTheScorecardsFigures(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	card := u.scorecard(0, "run", "--source", twoKeyboards, "--protocol", "all", "--method", "random-forest,trees=10,as=Forest", "--out", "run")
	u.exits(0, "report", "run", "--out", "page.html", "--plots", "plots")
	want := []string{"plots/keyboards-forest.svg", "plots/ranking.svg"}
	for _, keyboard := range []string{"laptop", "mechanical"} {
		for _, name := range strings.Fields("det-%s subjects-%s scores-%s-forest-a scores-%s-forest-b attempts-%s-forest importances-%s-forest enrollment-size-%s aging-eer-%s aging-frr-%s " +
			"typenet-%s identification-%s-1 identification-%s-5") {
			want = append(want, "plots/"+fmt.Sprintf(name, keyboard)+".svg")
		}
	}
	if slices.Sort(want); !slices.Equal(u.filesIn("plots"), want) {
		t.Errorf("got %q, want %q", u.filesIn("plots"), want)
	}
	page := u.read("page.html")
	if got := strings.Count(page, "<svg "); got != len(want) {
		t.Errorf("the page has %d plots, want %d", got, len(want))
	}
	mustContain(t, page, "<li>Synthetic data</li>", "EN-50133</text>", "keybench run --source abm", card.Dataset.Fingerprint)
	for _, r := range card.Results {
		if r.EER.Defined() {
			_, section, _ := strings.Cut(page, `<section id="protocol-`+r.Protocol)
			section, _, _ = strings.Cut(section, "</section>")
			figures := protocols.Named(r.Protocol).Figures
			for _, figure := range figures {
				metric, _ := scorecards.MetricNamed(figure.Name)
				mustContain(t, section, render.Spell(metric, metric.Of(&r)))
			}
			if figures == nil {
				mustContain(t, section, document.Percent(r.FAR.Float()), document.Percent(r.FRR.Float()))
			}
		}
	}
	u.exits(0, "report", "run", "--out", "page.html")
	if u.read("page.html") != page {
		t.Error("the same run gives another page")
	}
}

func TestReportOnSeveralRuns(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	run := []string{"run", "--source", smallData, "--method", "manhattan", "--out"}
	u.exits(0, append(run, "before/run")...)
	u.exits(0, append(run, "after/run", "--protocol", "same-keyboard", "--protocol", "continuous,rejections=2")...)
	u.exits(0, append(run, "cut", "--cut", "30")...)
	u.exits(0, "report", u.path("before/run"), u.path("after/run"), "--out", "page.html")
	page := u.read("page.html")
	mustContain(t, page, "manhattan (before/run)</text>", "manhattan (after/run)</text>", "cannot separate", "<li>Custom settings</li>", "rejections=2", `id="protocol-attempt-count"`)
	if strings.Contains(page, u.dir) {
		t.Error("the page has an absolute path")
	}
	mustContain(t, u.exits(3, "report", "before/run", "cut", "--out", "other.html").stderr, "--cut")
	mustContain(t, u.exits(2, "report", "cut").stderr, "--out")
	mustContain(t, u.exits(2, "report", "cut", "--out", "cut/scorecard.json").stderr, "is not as keybench wrote it")
	u.write("cut/scorecard.json", regexp.MustCompile(`"eer": [\d.]+`).ReplaceAllString(u.read("cut/scorecard.json"), `"eer": 0.001`))
	mustContain(t, u.try("report", "cut", "--out", "other.html").stderr, "keybench verify")
	if _, err := os.Stat(u.path("other.html")); err == nil {
		t.Error("a refused report left a page")
	}
}

func TestReportMarksFailuresAndHoldsNoLogs(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	leaky := auditedScript(u, `
    def score(self, template, attempts):
        print("only for the log", flush=True)
        scores = super().score(template, attempts)
        return scores - scores.mean()`)
	raising := u.write("plugins/raising.py", auditedBase+`
    def score(self, template, attempts): open(HERE / "weights.npz")
keybench.serve(Mine)`)
	u.exits(4, "run", "--source", smallData, "--out", "run", "--method", leaky+",as=leaky", "--method", raising+",as=raising",
		"--method", u.write("plugins/broken.py", "def ("))
	u.exits(0, "run", "--source", smallData, "--out", "unaudited", "--method", leaky+",as=trusted", "--no-audit")
	u.exits(0, "report", "run", "unaudited", "--out", "page.html")
	page := u.read("page.html")
	mustContain(t, page, "<li>Failed the audit: leaky</li>", "<li>Not audited: trusted</li>", "leaky (!)</text>", "FileNotFoundError", "./mine.py,as=leaky")
	mustMatch(t, page, `<li>Failed: raising, broken[^<]*</li>`)
	if found := regexp.MustCompile(`.{0,80}(only for the log|` + regexp.QuoteMeta(u.dir) + `)`).FindString(page); found != "" {
		t.Errorf("the page has %q", found)
	}
}

func TestReportOnScoresFromElsewhere(t *testing.T) {
	t.Parallel()
	for name, scores := range map[string][2]string{
		"flawless": {"3\n4\n", "1\n2\n"}, "constant": {"1\n1\n", "1\n1\n"}, "huge": {"1.7e308\n0\n", "-1.7e308\n1\n"}, "tiny": {"5e-324\n0\n", "0\n0\n"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.exits(0, "score", "--genuine", u.write("genuine.txt", scores[0]), "--impostor", u.write("impostor.txt", scores[1]), "--out", "run")
			u.exits(0, "report", "run", "--out", "page.html")
			page := u.read("page.html")
			mustContain(t, page, `id="plot-det"`, `id="plot-scores`, "--genuine=./genuine.txt")
			if found := regexp.MustCompile(`NaN|Inf\b|plot-subjects|` + regexp.QuoteMeta(u.dir)).FindString(page); found != "" {
				t.Errorf("the page has %q", found)
			}
		})
	}
}

func svgTexts(t *testing.T, file string) (texts []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(file)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
}

// pdfDrawing returns the commands of a PDF's first stream, which is its page.
func pdfDrawing(t *testing.T, file string) string {
	t.Helper()
	_, stream, _ := strings.Cut(file, "stream\n")
	reader, err := zlib.NewReader(strings.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	var commands bytes.Buffer
	if _, err := commands.ReadFrom(reader); err != nil {
		t.Fatal(err)
	}
	return commands.String()
}
