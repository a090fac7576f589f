package nislab_test

import (
	"strings"
	"testing"

	"github.com/keybench/keybench/plugins/sources/internal/sourcetest"
	"github.com/keybench/keybench/plugins/sources/nislab"
)

const (
	header = "User_ID,Gender,Age,Handedness,Password,Class,Keystroke Template Vector\n"
	times  = " 2000000 3000000 2100000 2800000 1200000 2100000 2900000 3700000\n"
)

func TestRead(t *testing.T) {
	contradictory := strings.Replace(times, "2100000", "2200000", 1)
	folder := sourcetest.Folder(t, "a.csv", header+"7,F,34,L,a b,1,"+contradictory+"7,F,34,L,a b,1,"+times+"7.0,F,34,L,a b,2,"+times)
	const want = `7|one-hand||1: a 0-0
7|one-hand||2: a 0-80, space 200-290, b 500-570
7|two-hands||1: a 0-80, space 200-290, b 500-570`
	if got := sourcetest.MustRead(t, nislab.Source(), folder, "").String(); got != want || !nislab.Recognizes(folder) {
		t.Errorf("got %s", got)
	}
}

func TestRefusals(t *testing.T) {
	for want, row := range map[string]string{
		`a.csv:2: column "Class" is neither 1 nor 2`: "7,F,34,L,a b,3," + times,
		"is not the 20 whole numbers":                "7,F,34,L,secret,1," + times,
		"this is phrase 2, not 1":                    "7,F,34,L,the rolling stones,1," + times,
		"only 0 of 1 entries":                        "7,F,34,L,a b,1,1 2 3 4 5 6 7 8\n",
	} {
		sourcetest.MustRefuse(t, nislab.Source(), sourcetest.Folder(t, "a.csv", header+row), "", want)
	}
}

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, nislab.Source(), "", header+"7,F,34,L,a b,1,"+times) }
