package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keybench/keybench/internal/pythontest"
	"github.com/keybench/keybench/scorecards"
)

// withStored is a user who has a copy of a stored run and its baseline.
func withStored(t *testing.T, schema string) *user {
	u := newUser(t)
	if err := os.CopyFS(u.dir, os.DirFS(filepath.Join("testdata", schema))); err != nil {
		t.Fatal(err)
	}
	return u
}

func withSchema1(t *testing.T) *user { return withStored(t, "schema1") }

func TestStoredRunsStillOpen(t *testing.T) {
	t.Parallel()
	for _, schema := range []string{"schema1", "schema2"} {
		t.Run(schema, func(t *testing.T) { mustOpenWhole(t, withStored(t, schema)) })
	}
}

func mustOpenWhole(t *testing.T, u *user) {
	u.exits(0, "verify", "run")
	u.exits(0, "gate", "baseline.json", "run")
	mustContain(t, u.exits(0, "compare", "run").stdout, "median-vector", "random-forest")
	u.exits(0, "report", "run", "--out", "report.html")
	mustContain(t, u.read("report.html"), "random-forest", "<svg")
	card, err := scorecards.Parse([]byte(u.read("run/scorecard.json")))
	if err != nil {
		t.Fatal(err)
	}
	u.exits(0, "export", "run", "--method", card.Results[0].Method, "--out", "scores.csv")
	mustEqualFigure(t, "the export's EER", u.scorecard(0, "score", "scores.csv").Results[0].EER, card.Results[0].EER.Float())
}

func TestASchema1RunIsFinishedAsItBegan(t *testing.T) {
	t.Parallel()
	u := withSchema1(t)
	for _, name := range []string{"run/scorecard.json", "run/scores/2-random-forest/keyboard1-B2.bin"} {
		if err := os.Remove(u.path(name)); err != nil {
			t.Fatal(err)
		}
	}
	if card := u.scorecard(0, "run", "--resume", "--out", "run"); card.Schema != 1 {
		t.Errorf("it has schema %d", card.Schema)
	}
	u.exits(0, "verify", "run")
	u.exits(0, "gate", "baseline.json", "run")
}

func TestVerifyRefusesFieldsOfALaterRelease(t *testing.T) {
	u := withSchema1(t)
	index := u.read("run/index.bin")
	u.writeWithChecksum("run/index.bin", []byte(strings.Replace(index[:len(index)-4], `"revision":1`, `"revision":1000`, 1)))
	mustContain(t, u.exits(exitBadInput, "verify", "run").stderr, "upgrade keybench")
}

func TestNewerSchemaOrFormatIsRefused(t *testing.T) {
	for file, field := range map[string]string{"run/scorecard.json": "schema", "run/run.json": "format"} {
		u := withSchema1(t)
		u.write(file, strings.Replace(u.read(file), `"`+field+`": 1`, `"`+field+`": 99`, 1))
		commands := [][]string{{"verify", "run"}, {"export", "run"}, {"compare", "run"}, {"report", "run", "--out", "report.html"}}
		if field == "schema" {
			commands = append(commands, []string{"gate", "baseline.json", "run"}, []string{"gate", file, "baseline.json"})
		}
		for _, command := range commands {
			mustContain(t, u.exits(exitBadInput, command...).stderr, field+" 99", "upgrade keybench")
		}
	}
}

// Committed baselines hold fingerprints, so this one must never change.
func TestFingerprintOfATinyDatasetStaysTheSame(t *testing.T) {
	u, typing := newUser(t), "subject,keyboard,session,sample,key,press_ms,release_ms,pressure\n"
	for i := range 4 * 4 * 3 {
		typing += fmt.Sprintf("s%d,desk,%d,%d,%c,%d.25,%d,0.%d\n", 8+i/12, i/6%2, i/3%2, "abc"[i%3], 150*(i%3)+i, 150*(i%3)+90+i, i)
	}
	card := u.scorecard(0, "run", "--data", u.write("tiny.csv", typing), "--method", "median-vector")
	if want := "2f8fd5ad5bdf2bc5248bbe4c64bf5968739d1c86d86b76923cc6ac9edca8acf8"; card.Dataset.Fingerprint != want {
		t.Errorf("the fingerprint is %s, want %s", card.Dataset.Fingerprint, want)
	}
}

func TestTheManualsPythonReadsARun(t *testing.T) {
	python := pythontest.Interpreter(t)
	manual, err := os.ReadFile(filepath.Join(repository, "docs", "runs.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, script, _ := strings.Cut(string(manual), "```python\n")
	script, _, _ = strings.Cut(script, "```")
	output, err := exec.Command(python, "-c", script, filepath.Join("testdata", "schema1", "run")).CombinedOutput()
	if want := "40 genuine and 160 impostor trials"; err != nil || strings.TrimSpace(string(output)) != want {
		t.Errorf("got %s (%v), want %s", output, err, want)
	}
}
