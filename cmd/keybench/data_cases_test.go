package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// dataFigures are what two runs on the same typing must share.
func (u *user) dataFigures(got outcome) string {
	u.t.Helper()
	var card struct{ Results []map[string]any }
	if err := json.Unmarshal([]byte(got.stdout), &card); err != nil || len(card.Results) == 0 {
		u.t.Fatalf("exit %d with no results: %s", got.code, got.stderr)
	}
	figures := ""
	for _, r := range card.Results {
		figures += fmt.Sprintln(r["trials"], r["eer"], r["far"], r["frr"])
	}
	return figures
}

func TestSharedDataCases(t *testing.T) {
	t.Parallel()
	var cases []struct {
		Name, Folder string
		Command      []string
		MayRefuse    bool     `json:"may_refuse"`
		SameAs       []string `json:"same_figures_as"`
	}
	content, err := os.ReadFile(shared(t, "cases/cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(content, &cases); err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	run := func(command []string) outcome {
		args := append(slices.Clone(command), "--method", "manhattan", "--protocol", "same-keyboard", "--format", "json")
		data := slices.Index(args, "--data") + 1
		args[data] = shared(t, "cases/data/"+args[data])
		return u.try(args...)
	}
	for _, c := range cases {
		if c.Folder != "data" {
			continue
		}
		switch got := run(c.Command); {
		case got.code == exitBadInput && c.MayRefuse:
		case c.SameAs == nil:
			t.Errorf("%s: exit %d, want a refusal", c.Name, got.code)
		case u.dataFigures(got) != u.dataFigures(run(c.SameAs)):
			t.Errorf("%s has other figures than %v", c.Name, c.SameAs)
		}
	}
}

func keystrokeRows(typed []typedKey) string {
	return spellRows("subject,session,key,press_ms,release_ms\n", typed, func(k typedKey) string {
		return fmt.Sprintf("%s,%s,%q,%d,%d\n", k.subject, k.session, k.key, k.press, k.release)
	})
}

func TestWhatWasDroppedIsInTheScorecard(t *testing.T) {
	t.Parallel()
	u, typed := newUser(t), sampleTyping()
	clean := u.inspectedFingerprint("--data", u.write("clean.csv", keystrokeRows(typed)))
	card := u.scorecard(0, "run", "--data", u.write("twice.csv", keystrokeRows(slices.Concat(typed, typed[:100]))), "--method", "manhattan", "--text", "free", "--cut", "10")
	if notes := fmt.Sprint(card.Dataset.Notes); card.Dataset.Fingerprint != clean || notes != "[{repeated keystrokes 100 true}]" {
		t.Errorf("another dataset, or the notes %s", notes)
	}
}

func TestLabelOptionsReachTheDataset(t *testing.T) {
	t.Parallel()
	u, typed := newUser(t), sampleTyping()
	for i := range typed {
		typed[i].subject, typed[i].session = "u"+typed[i].subject, map[string]string{"0": "pre", "1": "post"}[typed[i].session]
	}
	clean := u.write("clean.csv", keystrokeRows(typed))
	mustContain(t, u.exits(0, "data", "inspect", "--data", clean).stdout, "subject u000 has pre, post")
	mustContain(t, u.exits(0, "data", "inspect", "--data", clean, "--source", "events,order=name").stdout, "subject u000 has post, pre")
	mixed := u.write("mixed.csv", strings.Replace(keystrokeRows(typed), "u001", "U001", 5))
	mustContain(t, u.exits(exitBadInput, "run", "--data", mixed).stderr, `"U001" and "u001"`, "ids=same")
	if u.inspectedFingerprint("--data", mixed, "--source", "events,ids=same") != u.inspectedFingerprint("--data", clean) {
		t.Error("ids=same gives another dataset")
	}
}

func TestDataNamedLikeADocumentIsRead(t *testing.T) {
	t.Parallel()
	u, typed := newUser(t), sampleTyping()
	for i, name := range []string{"licensee01.csv", "license_2.csv", "README.txt", "other.csv"} {
		u.write(filepath.Join("logs", name), keystrokeRows(typed[120*i:120*(i+1)]))
	}
	u.write("logs/LICENSE.txt", "Use it as you like.\n")
	if u.inspectedFingerprint("--data", "logs") != u.inspectedFingerprint("--data", u.write("all.csv", keystrokeRows(typed))) {
		t.Error("the folder gives another dataset")
	}
}

func TestLayoutsThatNeedASourceSaySo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for cause, content := range map[string]string{
		"a whole list of times":    "user,times\nann,80 120 75 130 90 110 85 140 70\n",
		"from one key to the next": "user,key,hold_ms,flight_ms\nann,a,80,120\n",
		"an SQL dump":              "-- typing\nINSERT INTO keys VALUES (1,'a',80);\n",
	} {
		got := u.exits(exitBadInput, "run", "--data", u.write("log.txt", content)).stderr
		if mustContain(t, got, cause, "keybench new source"); strings.Contains(got, "key=COLUMN") {
			t.Errorf("advice that cannot help: %s", got)
		}
	}
}

func TestASourcesRemarkIsANoteWithoutACount(t *testing.T) {
	t.Parallel()
	u, rows := newUser(t), "User_ID,Password,Class,Keystroke Template Vector\n"
	for i := range 16 {
		rows += fmt.Sprintf("%d,ab,1,2000000 %d 1200000 %d\n", i/4, 2100000+1000*i, 2900000+1000*i)
	}
	data := u.write("typing.csv", rows)
	mustContain(t, u.exits(0, "run", "--data", data, "--method", "manhattan").stdout, "In the data: its keyboards, one-hand and two-hands, are ways of typing.\n")
	if got := u.exits(0, "data", "inspect", "--data", data, "--format", "json").stdout; !strings.Contains(got, "ways of typing") || strings.Contains(got, `"count"`) {
		t.Errorf("got %s", got)
	}
}
