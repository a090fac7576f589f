package main

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/keybench/keybench/scorecards/compare"
)

// runSmall keeps a run on smallData.
func (u *user) runSmall(out string, args ...string) {
	u.t.Helper()
	u.exits(0, append([]string{"run", "--source", smallData, "--out", out}, args...)...)
}

func (u *user) comparison(args ...string) (c compare.Comparison) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.exits(0, append([]string{"compare", "--format", "json"}, args...)...).stdout), &c); err != nil {
		u.t.Fatal(err)
	}
	return c
}

func TestCompareRuns(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.runSmall("a", "--method", "manhattan", "--method", "likelihood-ratio", "--method", "keys-only", "--protocol", "all")
	u.runSmall("b", "--method", "manhattan", "--method", "distance-vector,center=mean,scale=none,as=same", "--seed", "5", "--protocol", "same-keyboard", "--protocol", "aging")
	mustContain(t, u.exits(0, "compare", "a", "b").stdout,
		"likelihood-ratio has a lower EER than every other", "cannot separate manhattan from same", "unranked: control", "synthetic")

	u.write("keybench.yaml", "protocol: [aging, imitation]\n") // these are for run
	if c := u.comparison("a", "b"); c.Protocol != "same-keyboard" {
		t.Errorf("ranked on %s", c.Protocol)
	}
	for _, protocol := range []string{"attempt-count", "enrollment-size", "aging", "relearning", "imitation", "continuous"} {
		if c := u.comparison("a", "--protocol", protocol); c.Protocol != protocol || len(c.Pairs) != 1 || c.Pairs[0].Interval == nil {
			t.Errorf("%s: %+v", protocol, c)
		}
	}
	mustContain(t, u.exits(2, "compare", "a", "--protocol", "ageing").stderr, `did you mean "aging"`)
	mustContain(t, u.exits(2, "compare", "a", "--protocol", "cross-keyboard").stderr, "no method has an EER")
	mustContain(t, u.exits(3, "compare", "b", "a", "--protocol", "imitation").stderr, "choice of protocols")
	mustContain(t, u.exits(2, "compare", "a/scorecard.json").stderr, "name the run's folder")

	u.write("b/scorecard.json", strings.Replace(u.read("b/scorecard.json"), `"audit": "not-run"`, `"audit": "passed"`, 1))
	mustContain(t, u.exits(2, "compare", "a", "b").stderr, "scorecard of b disagrees")
}

func TestRunsThatAreNotComparable(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.runSmall("standard", "--method", "manhattan")
	u.runSmall("cut", "--method", "manhattan", "--cut", "25")
	u.runSmall("impostors", "--method", "manhattan", "--protocol", "same-keyboard,impostors=2")
	u.exits(0, "run", "--source", smallData+",seed=2", "--method", "manhattan", "--out", "fingerprint")
	for _, command := range []string{"compare", "gate"} {
		for _, other := range []string{"cut", "impostors", "fingerprint"} {
			_, cause, _ := strings.Cut(u.exits(3, command, "standard", other).stderr, "not comparable")
			mustContain(t, cause, other)
		}
	}
}

func TestCompareAndGateScoresWithoutIDs(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("impostor.txt", "1\n2\n3\n4\n")
	for run, genuine := range map[string]string{"good": "5\n6\n7\n8\n", "bad": "1.5\n2.5\n7\n8\n"} {
		u.exits(0, "score", "--genuine", u.write(run+".txt", genuine), "--impostor", "impostor.txt", "--out", run)
	}
	mustContain(t, u.exits(0, "compare", "good", "bad").stdout, "no subject ids", "scores (good)", "unknown")
	u.exits(0, "gate", "bad", "good")
	mustContain(t, u.exits(1, "gate", "good", "bad").stdout, "EER went from 0.00% to 50.00%")
}

func TestNamesStayTextInCompareAndGate(t *testing.T) {
	t.Parallel()
	const password = "zqmarkerqz"
	names := []string{"<script>", "=1+1", "a|b", "50%_&"}
	u := newUser(t)
	keyboards, args := "", []string{"run", "--out", "=run"}
	for _, name := range names {
		keyboards += fmt.Sprintf("{name: %q, hold_ms: 50, flight_ms: 100, error_factor: 1},", name)
		args = append(args, "--method", "manhattan,as="+name)
	}
	u.write("keybench.yaml", fmt.Sprintf("source: {name: abm, subjects: 10, samples: 4, text: %s, keyboards: [%s]}\ngate: {limit: {eer: 0}}\n", password, keyboards))
	u.exits(0, args...)
	out := map[string]string{}
	for _, format := range []string{"table", "json", "markdown", "csv", "latex"} {
		out["compare "+format] = u.exits(0, "compare", "=run", "--format", format).stdout
	}
	for _, format := range []string{"table", "json", "markdown", "junit"} {
		out["gate "+format] = u.exits(1, "gate", "=run", "=run", "--format", format).stdout
	}
	for name, text := range out {
		raw := []string{password}
		switch _, format, _ := strings.Cut(name, " "); format {
		case "table", "json":
			mustContain(t, text, names...)
		case "markdown":
			raw = append(raw, "<script>", "a|b", "50%_&", "\n=1+1", "- =1+1")
			mustContain(t, text, "&lt;script&gt;", `a\|b`, `50%\_&amp;`, "=1+1")
		case "latex":
			raw = append(raw, "<script>", "a|b", "50%_&")
			mustContain(t, text, `\textless{}script`, `a\textbar{}b`, `50\%\_\&`)
		}
		for _, unwanted := range raw {
			if strings.Contains(text, unwanted) {
				t.Errorf("%s holds %q", name, unwanted)
			}
		}
	}
	records, err := csv.NewReader(strings.NewReader(out["compare csv"])).ReadAll()
	cells := slices.Concat(records...)
	if err != nil || !slices.Contains(cells, "'=1+1") || slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, "=") }) {
		t.Errorf("CSV: %v\n%s", err, out["compare csv"])
	}
	var junit struct {
		Cases []struct {
			Class string `xml:"classname,attr"`
			Name  string `xml:"name,attr"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(out["gate junit"]), &junit); err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		mustContain(t, fmt.Sprint(junit.Cases), "{"+name+" same-keyboard, "+name+"}")
	}
}

func TestCompareSaysWhoseScoresPointTheWrongWay(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	pair := []string{"score", "--genuine", u.write("genuine.txt", "3\n4\n"), "--impostor", u.write("impostor.txt", "1\n2\n")}
	u.exits(0, append(pair, "--label", "right", "--out", "right")...)
	u.exits(0, append(pair, "--label", "wrong", "--out", "wrong", "--distances")...)
	mustContain(t, u.exits(0, "compare", "right", "wrong").stdout, "wrong: impostors score higher")
}
