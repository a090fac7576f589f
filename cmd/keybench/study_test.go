package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/keybench/keybench/internal/studyfolder"
	"github.com/keybench/keybench/scorecards"
	"github.com/keybench/keybench/scorecards/compare"
)

const (
	studyText     = "abm,subjects=10,keystrokes=200,keyboards=laptop"
	studyPassword = "abm,subjects=10,samples=4,keyboards=laptop,text=secretword"
)

type studied struct {
	compare.Board
	outcome
}

func (u *user) study(code int, line string) studied {
	u.t.Helper()
	s := studied{outcome: u.exits(code, strings.Fields("study --format json "+line)...)}
	if err := json.Unmarshal([]byte(s.stdout), &s.Board); err != nil {
		u.t.Fatal(err, s.stderr)
	}
	return s
}

func (s studied) cell(t testing.TB, method string, dataset int) compare.Cell {
	t.Helper()
	i := slices.IndexFunc(s.Methods, func(m compare.BoardMethod) bool { return m.Method == method })
	if i < 0 {
		t.Fatalf("%s is not on the board", method)
	}
	return s.Methods[i].Cells[dataset]
}

func (s studied) made(t testing.TB, runs int) studied {
	t.Helper()
	mustContain(t, s.stderr, fmt.Sprintf("runs made: %d;", runs))
	return s
}

func TestEachCellIsTheSingleRunsFigure(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.study(0, "--source "+studyText+" --source "+studyPassword+" --method manhattan --method random-forest,trees=5 --method itad --seed 1 --seed 2 --out study")
	for i, source := range []string{studyText, studyPassword} {
		for _, run := range s.cell(t, "random-forest", i).Runs {
			card := u.scorecard(0, "run", "--source", source, "--method", "random-forest,trees=5", "--method", "manhattan", "--protocol", "same-keyboard", "--seed", fmt.Sprint(run.Seed))
			mustEqualFigure(t, "the forest's EER", run.EER, card.Results[0].EER.Float())
			mustEqualFigure(t, "manhattan's EER", s.cell(t, "manhattan", i).EER, card.Results[1].EER.Float())
		}
		if forest, plain := s.cell(t, "random-forest", i), s.cell(t, "manhattan", i); forest.Seeds != 2 || plain.Seeds != 1 {
			t.Errorf("seeds: %d and %d", forest.Seeds, plain.Seeds)
		}
	}
	if s.cell(t, "itad", 1).Status != scorecards.NotApplicable || s.cell(t, "keys-only", 0).Status != scorecards.OK || s.cell(t, "clock-only", 1).Status != scorecards.OK {
		t.Errorf("what applies: %s", s.stdout)
	}
	if u.exits(0, "show", "study", "--format", "json").stdout != s.stdout {
		t.Error("show prints another board")
	}
	for _, name := range u.filesIn("study") {
		if strings.Contains(u.read(name), "secretword") {
			t.Errorf("%s holds typed text", name)
		}
	}
}

func TestAStudyMakesOnlyWhatHasChanged(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "data", "export", "--source", studyPassword, "--out", "a.csv")
	first := u.study(0, "--data a.csv --method manhattan --method oc-svm --out study").made(t, 3)
	if again := u.study(0, "--data a.csv --method manhattan --method oc-svm --out study").made(t, 0); again.stdout != first.stdout {
		t.Error("the board has changed")
	}
	// Labels, order, spelling, limits, and the data's name and place decide nothing.
	u.write("elsewhere/b.csv", strings.ReplaceAll(u.read("a.csv"), "\n", "\r\n"))
	u.study(0, "--data elsewhere/b.csv --method oc-svm,nu=.50,as=x --method manhattan --method oc-svm --timeout 1h --no-sandbox --out study").made(t, 0)
	u.study(0, "--data a.csv --method oc-svm,nu=0.2 --out study").made(t, 1)
	u.study(0, "--data a.csv,dither=8ms --method oc-svm --out study").made(t, 2)
	u.study(0, "--data a.csv --method oc-svm --protocol same-keyboard,impostors=2 --out study").made(t, 2)

	// An edit that keeps the file's size and time.
	info, _ := os.Stat(u.path("a.csv"))
	text := u.read("a.csv")
	digit := strings.LastIndex(text, ".") + 1
	u.write("a.csv", text[:digit]+string(text[digit]^1)+text[digit+1:])
	if err := os.Chtimes(u.path("a.csv"), info.ModTime(), info.ModTime()); err != nil {
		t.Fatal(err)
	}
	u.study(0, "--data a.csv --method manhattan --out study").made(t, 2)

	u.write("a.csv", text)
	u.remove("study/" + first.cell(t, "oc-svm", 0).Runs[0].Run + "/scores/*/*.bin")
	if again := u.study(0, "--data a.csv --method manhattan --method oc-svm --out study").made(t, 1); again.stdout != first.stdout {
		t.Error("the mended board differs")
	}
	u.exits(0, "verify", "study")
}

func TestEachFoldOfASweepUsesWhatWasBestOnTheOther(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.study(0, "--source "+studyText+" --method distance-vector,scale=none|mad,center=mean|median --out study")
	folder, err := studyfolder.Open(u.path("study"))
	if err != nil {
		t.Fatal(err)
	}
	cell, best, want := folder.Datasets[0].Cells[0], [2]float64{1, 1}, [2]float64{}
	chosen := make([]string, 2)
	for _, setting := range cell.Sweep {
		folds := u.scorecard(0, "run", "--source", studyText, "--protocol", "same-keyboard", "--method", "distance-vector,"+setting.Values).Results[0].Folds
		for fold := range 2 {
			if other := folds[1-fold].EER.Float(); other < best[fold] {
				best[fold], want[fold], chosen[fold] = other, folds[fold].EER.Float(), setting.Values
			}
		}
	}
	if got := s.cell(t, "distance-vector", 0); len(cell.Sweep) != 4 || !slices.Equal(got.Runs[0].Chosen, chosen) || math.Abs(got.EER.Float()-(want[0]+want[1])/2) > 1e-12 {
		t.Errorf("%+v, want %v with %v", got, chosen, want)
	}
	if result := u.scorecard(0, "show", "study/"+cell.Run).Results[0]; result.Models != 2 || len(result.Folds[0].Thresholds) != 2 {
		t.Errorf("the thresholds are not within the folds: %+v", result.Folds)
	}
	u.study(0, "--source "+studyText+" --method distance-vector,scale=mad --out study").made(t, 0)
	mustContain(t, u.exits(exitBadInput, "run", "--source", studyText, "--method", "svm-rbf,C=1|2").stderr, "keybench study")
}

func TestShowRanksAStudyOnAnotherOfItsProtocols(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	line := "--source abm,subjects=6,keystrokes=200 --method manhattan --protocol cross-keyboard "
	mustContain(t, u.study(0, line+"--protocol same-keyboard --out both").stderr, "keybench show both --protocol cross-keyboard")
	mustContain(t, u.study(0, "--source "+studyPassword+" --method manhattan --protocol all --out all").stderr, "keybench show all --protocol cross-keyboard")
	var shown studied
	if err := json.Unmarshal([]byte(u.exits(0, "show", "both", "--protocol", "cross-keyboard", "--format", "json").stdout), &shown.Board); err != nil {
		t.Fatal(err)
	}
	mustEqualFigure(t, "the EER", shown.cell(t, "manhattan", 0).EER, u.study(0, line+"--out one").cell(t, "manhattan", 0).EER.Float())
	mustContain(t, u.exits(exitBadInput, "show", "both", "--protocol", "aging").stderr, "cross-keyboard")
}

func TestVerifyFindsWhatWasChangedInAStudy(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.study(0, "--source "+studyText+" --source "+studyPassword+" --method random-forest,trees=3 --method oc-svm,nu=0.1|0.9 --seed 1 --seed 2 --out study")
	mustContain(t, u.exits(0, "verify", "study").stdout, "Verified", "random-forest")
	original := u.read("study/study.json")
	// The cells are the forest's two seeds, then the sweep.
	for want, change := range map[string]func(a, b []studyfolder.Cell){
		"have the seeds":      func(a, _ []studyfolder.Cell) { a[1] = a[0] },
		"has been edited":     func(a, b []studyfolder.Cell) { a[0].Method, a[1].Method, b[0].Method, b[1].Method = "x", "x", "x", "x" },
		"it has no run":       func(a, _ []studyfolder.Cell) { a[0].Method, a[1].Method = "x", "x" },
		"other data":          func(a, b []studyfolder.Cell) { a[0] = b[0] },
		"another plugin":      func(a, _ []studyfolder.Cell) { a[2].Method, a[3].Method = a[3].Method, a[2].Method },
		"said to use":         func(a, _ []studyfolder.Cell) { a[2].Chosen[0] = "nu=0.5" },
		"the chosen settings": func(a, _ []studyfolder.Cell) { a[2].Run = a[2].Sweep[0].Run },
		"holds no run":        func(a, _ []studyfolder.Cell) { a[0].Run = "runs/gone" },
		"outside the study":   func(a, _ []studyfolder.Cell) { a[2].Sweep[0].Run = "../run" },
	} {
		var manifest studyfolder.Manifest
		if err := json.Unmarshal([]byte(original), &manifest); err != nil {
			t.Fatal(err)
		}
		change(manifest.Datasets[0].Cells, manifest.Datasets[1].Cells)
		u.write("study/study.json", mustJSON(t, manifest))
		mustContain(t, u.exits(exitCheckFailed, "verify", "study").stderr, want)
	}
}

func TestShardsAndRivalsGiveTheSameBoard(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	line := "--source " + studyText + " --source " + studyPassword + " --method random-forest,trees=3 --method oc-svm,nu=1e-6|0.9 --seed 1 --seed 2 --out "
	var together sync.WaitGroup
	for _, rest := range []string{"whole", "whole", "split --shard 1/2", "split --shard 2/2"} {
		together.Go(func() {
			if got := u.try(strings.Fields("study " + line + rest)...); got.code != 0 {
				t.Errorf("%s: %+v", rest, got)
			}
		})
	}
	together.Wait()
	mustContain(t, u.exits(exitBadInput, "show", "split").stderr, "unfinished")
	if sweeps := 2; u.study(0, line+"split").made(t, sweeps).stdout != u.exits(0, "show", "whole", "--format", "json").stdout {
		t.Error("the boards differ")
	}
	u.exits(0, "verify", "split")
}

func TestABadStudyLeavesNoTrace(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("a.csv", "")
	u.write("mine/notes.txt", "")
	for line, want := range map[string]string{
		"--method oc-svm,nu=0.1|7":                             "nu must be at most",
		"--method oc-svm,nu=0.1|":                              "nu must be a number",
		"--method oc-svm --method oc-svm,nu=0.1":               "two methods are called",
		"--data absent.csv":                                    "absent.csv",
		"--data a.csv --data a.csv":                            "two datasets are called",
		"--data a.csv,cutt=5":                                  `did you mean "cut"`,
		"--data a.csv,cut=x":                                   "cut",
		"--data a.csv,source=events,name=a":                    "go before source=",
		"--source abm --source abm,subject=9":                  "unknown parameter",
		"--seed 1 --seed 01":                                   "seed 1 is given twice",
		"--scores a.csv,data=other":                            `unknown dataset "other"`,
		"--protocol identification --method oc-svm,nu=0.1|0.2": "a sweep cannot",
		"--method oc-svm,nu=1" + strings.Repeat("|1", 1000):    "limit of 1000",
	} {
		mustContain(t, u.exits(exitBadInput, strings.Fields("study --out study "+line)...).stderr, want)
	}
	mustContain(t, u.exits(exitBadInput, "study", "--out", "mine").stderr, "holds other files")
	if left, _ := filepath.Glob(u.path("*/*")); len(left) != 1 {
		t.Errorf("left %v", left)
	}
	u.exits(exitBadInput, "study", "--data", "source=abm", "--data", "a.csv", "--out", "study")
	if _, err := os.Stat(u.path("study/runs")); err == nil {
		t.Error("a file that is no dataset was found only after other work")
	}
	mustContain(t, u.exits(exitBadInput, "study", "--columns", "other", "--out", "study").stderr, `unknown dataset "other"`)
	mustContain(t, u.exits(exitBadInput, "study", "--source", studyPassword, "--method", "itad", "--out", "study").stderr, "nothing that was asked for applies", "fixed text")
}

func TestAStudyFromAConfigFileRepeatsByItsCommand(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "data", "export", "--source", studyText, "--out", "files/one/typing.csv")
	u.exits(0, "data", "export", "--source", studyPassword, "--out", "files/two/typing.csv")
	u.write("files/study.yaml", `title: Ours
seed: [2, 1]
method: [itad]
data:
  - one/typing.csv
  - two/typing.csv
  - {name: short, path: one/typing.csv, cut: 25, features: [hold, press-to-press], source: {name: events, unit: ms}}
  - {source: "`+studyText+`,seed=3"}
`)
	s := u.study(0, "--config files/study.yaml --out study")
	var names []string
	for _, d := range s.Datasets {
		names = append(names, fmt.Sprint(d.Name, " ", d.Custom))
	}
	if want := []string{"one/typing false", "two/typing false", "short true", "abm false"}; !slices.Equal(names, want) || s.Title != "Ours" {
		t.Errorf("%q, titled %q", names, s.Title)
	}
	folder, err := studyfolder.Open(u.path("study"))
	if err != nil {
		t.Fatal(err)
	}
	if u.exits(0, append(folder.Command, "--out", "study", "--format", "json")...).stdout != s.stdout {
		t.Errorf("%q gives another board", folder.Command)
	}
}

// The folder is as the first release with studies wrote it. Never make it anew.
func TestAStudyOfFormat1StillOpens(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	if err := os.CopyFS(u.dir, os.DirFS(filepath.Join("testdata", "study1"))); err != nil {
		t.Fatal(err)
	}
	u.exits(0, "verify", "study")
	u.exits(0, "report", "study", "--out", "board.html")
	var was, now studied
	if json.Unmarshal([]byte(u.read("board.json")), &was.Board) != nil || json.Unmarshal([]byte(u.exits(0, "show", "study", "--format", "json").stdout), &now.Board) != nil || len(was.Methods) == 0 {
		t.Fatal("no board")
	}
	for _, m := range was.Methods {
		mustEqualFigure(t, m.Method, now.cell(t, m.Method, 0).EER, m.Cells[0].EER.Float())
	}
}
