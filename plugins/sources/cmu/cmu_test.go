package cmu_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/keybench/keybench/plugins/sources/cmu"
	"github.com/keybench/keybench/plugins/sources/internal/sourcetest"
)

const (
	header = "subject,sessionIndex,rep,H.five,DD.five.Shift.r,UD.five.Shift.r,H.Shift.r,DD.Shift.r.Return,UD.Shift.r.Return,H.Return\r\n"
	entry  = "s002,1,7,0.1491,0.1,-0.0491,0.08,0.3,0.22,0.0742\r\n"
	want   = "s002||1|7: 5 0-149.1, r 100-180, enter 400-474.2"
)

func TestRead(t *testing.T) {
	spaced := strings.ReplaceAll(header+entry, ",", "   ")
	for name, c := range map[string]struct{ path, parameters string }{
		"commas":        {sourcetest.Folder(t, "a.csv", header+entry), ""},
		"spaces":        {sourcetest.Folder(t, "a.txt", spaced), ""},
		"both formats":  {sourcetest.Folder(t, "a.csv", header+entry, "a.txt", spaced), ""},
		"row of zeros":  {sourcetest.Folder(t, "a.csv", header+entry+"s002,1,8,0,0,0,0,0,0,0\n"), ""},
		"total row":     {sourcetest.Folder(t, "a.csv", header+entry+"Total,1,7,1,1,1,1,1,1,1\n"), ""},
		"moved columns": {sourcetest.Folder(t, "a.csv", "DD.Shift.r.Return,DD.five.Shift.r,H.Return,H.Shift.r,H.five,rep,sessionIndex,subject\n0.3,0.1,0.0742,0.08,0.1491,7,1,s002\n"), ""},
		"milliseconds":  {sourcetest.Folder(t, "a.csv", header+"s002,1,7,149.1,100,-49.1,80,300,220,74.2\n"), "unit=ms"},
	} {
		if got := sourcetest.MustRead(t, cmu.Source(), c.path, c.parameters).String(); got != want || !cmu.Recognizes(c.path) {
			t.Errorf("%s: got %s, recognized %v", name, got, cmu.Recognizes(c.path))
		}
	}
}

func TestASubjectMayHaveTheNameOfATotal(t *testing.T) {
	_, times, _ := strings.Cut(entry, ",7,")
	path := sourcetest.Folder(t, "a.csv", header+"Median,1,1,"+times+"Median,1,2,"+times+"Average,1,1.5,"+times)
	if got := sourcetest.MustRead(t, cmu.Source(), path, ""); len(got.Recordings) != 2 || got.Counts["rows of totals or averages"] != 1 {
		t.Errorf("got %s, %v", got, got.Counts)
	}
}

func TestRefusals(t *testing.T) {
	for want, content := range map[string]string{
		"a.csv:1: the header lacks the column sessionIndex":   "subject,rep,H.a,DD.a.b,H.b\n",
		"do not join the keys in one order":                   "subject,sessionIndex,rep,H.secret,DD.c.secret,H.b\n",
		"so 2 should start with":                              "subject,sessionIndex,rep,H.a,DD.a.b,H.b,H.c\n",
		"no rows below the header":                            header,
		"a.csv:2: the file is cut short":                      header + entry[:20],
		"a.csv:2: column 4 is not a number":                   header + strings.Replace(entry, "0.1491", "secret", 1),
		"a.csv:3: this entry has the same":                    header + entry + strings.Replace(entry, "0.0742", "0.09", 1),
		"a.csv:2: column 5 is not the sum of columns 4 and 6": header + strings.Replace(entry, "0.1491", "0.13", 1),
	} {
		sourcetest.MustRefuse(t, cmu.Source(), sourcetest.Folder(t, "a.csv", content), "", want)
	}
	sourcetest.MustRefuse(t, cmu.Source(), sourcetest.Folder(t, "a.csv", header+entry, "b.csv", header+entry), "", "there are 2 datasets here")
	sourcetest.MustRefuse(t, cmu.Source(), filepath.Join(t.TempDir(), "absent.csv"), "", "absent.csv")
	sourcetest.MustRefuse(t, cmu.Source(), "", "", "--data")
}

func TestLabelsFromPaths(t *testing.T) {
	const times = "H.a,DD.a.b,UD.a.b,H.b\n0.1,0.3,0.2,0.1\n"
	folder := sourcetest.Folder(t, "ann/10.csv", times+"0.1,0.4,0.3,0.1\n", "ann/9.csv", strings.ReplaceAll(times, "0.1\n", "0.2\n"))
	for pattern, want := range map[string]string{
		"{subject}/{session}.csv": "ann||10|1: a 0-100, b 300-400\nann||10|2: a 0-100, b 400-500\nann||9|1: a 0-100, b 300-500",
		"{subject}/*.csv":         "ann|||1: a 0-100, b 300-500\nann|||2: a 0-100, b 300-400\nann|||3: a 0-100, b 400-500",
	} {
		if got := sourcetest.MustRead(t, cmu.Source(), folder, "names="+pattern).String(); got != want {
			t.Errorf("%s: got %s", pattern, got)
		}
	}
}

func TestFlightsThatDisagreeCanBeIgnored(t *testing.T) {
	folder := sourcetest.Folder(t, "a.csv", header+strings.Replace(entry, "-0.0491", "0.5", 1))
	sourcetest.MustRefuse(t, cmu.Source(), folder, "", "flights=ignore")
	if got := sourcetest.MustRead(t, cmu.Source(), folder, "flights=ignore").String(); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, cmu.Source(), "", header+entry) }
