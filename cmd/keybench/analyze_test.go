package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards/analysis"
)

func (u *user) analysis(args ...string) []*analysis.Result {
	u.t.Helper()
	var parsed analysis.Analysis
	if err := json.Unmarshal([]byte(u.exits(0, append([]string{"analyze", "--format", "json"}, args...)...).stdout), &parsed); err != nil {
		u.t.Fatal(err)
	}
	return parsed.Results
}

// In fold A (a, c), impostors score 1 to 4 and owners 3.5 and 9. In fold B, they score 2, 4, 6, 8, and 5 and 7.
func fourSubjects(sign int) string {
	text := "bio_ref_subject_id,probe_subject_id,score\n"
	for row := range strings.FieldsSeq("a,c,1 a,c,2 c,a,3 c,a,4 a,a,3.5 c,c,9 b,d,2 b,d,4 d,b,6 d,b,8 b,b,5 d,d,7") {
		text += row[:4] + map[int]string{-1: "-"}[sign] + row[4:] + "\n"
	}
	return text
}

func TestThresholdsAreChosenOnOtherSubjects(t *testing.T) {
	t.Parallel()
	for _, sign := range []int{1, -1} {
		u := newUser(t)
		u.exits(0, "score", u.write("scores.csv", fourSubjects(sign)), "--out", "run", fmt.Sprint("--distances=", sign < 0))
		r := u.analysis("run", "--far", "25%")[0]
		got := fmt.Sprint(r.Thresholds[0].Threshold.Float(), r.HeldOut[0].Threshold.Float(), r.HeldOut[1].Threshold.Float(), r.FAR.Float(), r.FRR.Float(), r.Resolved, r.Distances)
		if s := float64(sign); got != fmt.Sprint(4.5*s, 6.5*s, 3.25*s, 3.0/8, 1.0/4, false, sign < 0) {
			t.Errorf("sign %d: got %s", sign, got)
		}
		if f := r.Failing; f.AlwaysRejected != 1 || f.Owners[0].Subject != "a" || f.Targets[0].Subject != "d" || f.Impostors[0].Subject != "b" {
			t.Errorf("%+v", f)
		}
		mustContain(t, u.exits(0, "analyze", "run", "--far", "0.25").stdout, "4.5*", "the trials are too few for a FAR of 25.00%", "self-reported")
		mustContain(t, u.exits(0, "analyze", "run").stdout, "only rejecting everyone")
	}
}

func TestAnalysisWithoutIdsSaysWhatIsLeftOut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.exits(0, "score", u.write("scores.csv", "label,score\n1,3\n1,8\n0,1\n0,2\n0,4\n0,0\n"), "--out", "run")
	r := u.analysis("run", "--far", "10%")[0]
	if r.FAR.Defined() || r.Failing != nil || r.Thresholds[0].Threshold.Float() != 6 || r.Thresholds[0].HindsightFRR.Float() != 0.5 {
		t.Errorf("%+v", r)
	}
	mustContain(t, strings.Join(r.Warnings, "\n"), "without subject ids", "left out")
	mustContain(t, u.exits(exitBadInput, "analyze", "run", "--attributes", "scores.csv", "--by", "label").stderr, "has no subject ids")
}

func TestAnalysisKeepsTheTwoModelsOfASchema1RunApart(t *testing.T) {
	t.Parallel()
	u := withSchema1(t)
	if r := u.analysis("run", "--far", "10%"); len(r[0].Thresholds) != 1 || len(r[1].Thresholds) != 2 || len(r[1].HeldOut) != 4 || !r[1].FAR.Defined() {
		t.Errorf("%+v\n%+v", r[0], r[1])
	}
	mustContain(t, u.exits(0, "analyze", "run").stdout, "both models", "belongs")
}

// troubledTyping has 24 subjects type a password 12 times in each of 4 sessions. Four have the trouble that they are named for.
func troubledTyping() (typing, people string) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"drifts", "mistypes", "hurried", "unenrolled"}
	for len(names) < 24 {
		names = append(names, fmt.Sprint("s", len(names)))
	}
	var log strings.Builder
	for s, name := range names {
		people += fmt.Sprintf("%s,%s\n", name, map[bool]string{true: "troubled", false: "plain"}[s < 12])
		habits := random.Perm(12)
		for attempt := range 48 {
			session, keys, slower := attempt/12, "zqxjkv", 0
			switch {
			case name == "drifts" && session == 3:
				slower = 200
			case name == "mistypes" && attempt >= 27, name == "unenrolled" && session < 2:
				keys = "zqxjv"
			case name == "hurried" && session < 2 && attempt%12 > 0:
				continue
			}
			press := 0
			for i, key := range keys {
				press += 200 + 20*habits[i] + slower + random.IntN(40)
				fmt.Fprintf(&log, "%s,%d,%d,%c,%d,%d\n", name, session, attempt, key, press, press+50+8*habits[6+i]+random.IntN(20))
			}
		}
	}
	return "subject,session,sample,key,press_ms,release_ms\n" + log.String(), "subject,team\n" + people
}

func TestAnalysisNamesWhoFailsAndComparesGroups(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	typing, people := troubledTyping()
	u.exits(0, "run", "--data", u.write("typing.csv", typing), "--method", "scaled-manhattan", "--protocol", "same-keyboard", "--protocol", "relearning", "--out", "run")
	stored := func() (files []string) {
		_ = fs.WalkDir(os.DirFS(u.path("run")), ".", func(path string, entry fs.DirEntry, _ error) error {
			info, err := entry.Info()
			files = append(files, fmt.Sprint(path, info.ModTime()))
			return err
		})
		return files
	}
	before, args := stored(), []string{"run", "--attributes", u.write("people.csv", people), "--by", "team"}

	r := u.analysis(append(args, "--plots", "plots")...)[0]
	causes := map[string]string{}
	for _, owner := range r.Failing.Owners {
		for _, cause := range owner.Causes {
			causes[owner.Subject] += cause.Name
		}
	}
	if got, want := fmt.Sprint(causes), "map[drifts:drift hurried:short enrollment mistypes:failed acquisitions unenrolled:failed enrollment]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if plain, troubled := r.Groups[0], r.Groups[1]; plain.Subjects != 12 || plain.FRR.Float() >= troubled.FRR.Float() || troubled.FRRInterval == nil {
		t.Errorf("%+v", r.Groups)
	}
	mustContain(t, u.read("plots/groups-team-scaled-manhattan.svg"), "troubled (12)", "FRR")
	for format, want := range map[string]string{"table": "unenrolled (24/24, failed enrollment)", "markdown": "| troubled", "latex": `\begin{tabular}`, "csv": ",subject,unenrolled,frr,1,"} {
		mustContain(t, u.exits(0, append([]string{"analyze", "--format", format}, args...)...).stdout, want)
	}
	u.exits(0, "report", "run", "--out", "page.html")
	mustContain(t, u.read("page.html"), "unenrolled (24/24, failed enrollment)")

	for flags, want := range map[string]string{
		"--far 1": "write it as in 1% or 0.01", "--far 0%": "not a rate", "--by team": "go together", "--plots p": "add --attributes",
		"--method manhatan": `did you mean "scaled-manhattan"`, "--protocol relearning": "the run's own thresholds",
		"--attributes people.csv --by team --plots run/plots": "inside a run",
	} {
		mustContain(t, u.exits(exitBadInput, strings.Fields("analyze run "+flags)...).stderr, want)
	}
	if !slices.Equal(before, stored()) {
		t.Error("the run was changed")
	}
}

func TestGroupsDifferOnlyWhenLargeEnough(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	scores, people := "bio_ref_subject_id,probe_subject_id,score\n", "id,half,few\n"
	for s := range 40 {
		// One half's owners fail 1 or 2 attempts of 10, and the other's 7 or 8.
		for i := range 10 {
			scores += fmt.Sprintf("%d,%[1]d,%d\n%[1]d,%[3]d,0\n", s, min(1, max(0, i-s%2-6*(s/20))), (s+2+2*i)%40)
		}
		people += fmt.Sprintf("%d,%d,%t\n", s, s/20, s > 36)
	}
	u.exits(0, "score", u.write("scores.csv", scores), "--out", "run")
	u.write("people.csv", people)
	mustContain(t, u.exits(0, "analyze", "run", "--attributes", "people.csv", "--by", "half").stdout, "FRR: higher for 1 than for 0")
	if r := u.analysis("run", "--attributes", "people.csv", "--by", "few")[0]; r.Fairness.FRRGap != nil || r.Fairness.IR.Defined() || !r.Fairness.FDR.Defined() {
		t.Errorf("%+v", r.Fairness)
	} else {
		mustContain(t, strings.Join(r.Warnings, "\n"), "too small to differ")
	}
}
