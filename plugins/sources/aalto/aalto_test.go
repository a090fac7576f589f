package aalto_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keybench/keybench/plugins/sources/aalto"
	"github.com/keybench/keybench/plugins/sources/internal/sourcetest"
)

var sample = strings.ReplaceAll(`PARTICIPANT_ID|TEST_SECTION_ID|SENTENCE|USER_INPUT|KEYSTROKE_ID|PRESS_TIME|RELEASE_TIME|LETTER|KEYCODE
5|90|"Hi|"h`+"\xe9"+`|1|1471967999866|1.471968e+12|"|222
5|90|Hi|h|2|1471968000100|1471968000090||8
5|90|Hi|a tab|here|3|1471968000200|1471968000280|h|72
5|90|Hi|h|4|1471968000300|1471968000380|||9
5|90|Hi|a line
break|5|1471968000400|1471968000480|i|73
5|90|Hi|h|x|6|1471968000500|1471968000580|73
5|12|Yo|y|7|1471968009000|1471968009080|y|89
`, "|", "\t")

func TestRead(t *testing.T) {
	folder := sourcetest.Folder(t, "files/5_keystrokes.txt", sample, "files/metadata_participants.txt", "PARTICIPANT_ID\tAGE\n5\t30\n")
	got := sourcetest.MustRead(t, aalto.Source(), folder, "")
	const want = "5|||12: y 1471968009000-1471968009080\n5|||90: ' 1471967999866-1471968000000, backspace 1471968000100-1471968000090, " +
		"h 1471968000200-1471968000280, tab 1471968000300-1471968000380"
	if got.String() != want || got.SamplesByTime || !aalto.Recognizes(folder) {
		t.Errorf("got %s, by time %v", got, got.SamplesByTime)
	}
	counts := map[string]int{"rows with shifted or missing columns": 3, "rows with shifted columns that could be read": 2, "files left out": 1}
	if diff := cmp.Diff(counts, got.Counts); diff != "" {
		t.Error(diff)
	}
}

func TestLastKeyMayBeALineBreak(t *testing.T) {
	folder := sourcetest.Folder(t, "5_keystrokes.txt", sample+"5\t12\tYo\ty\t8\t1471968009100\t1471968009180\to\t79\n5\t12\tYo\ty\t8\t1471968009200\t1471968009280\t\n\t13")
	if got := sourcetest.MustRead(t, aalto.Source(), folder, "").Counts["rows with shifted or missing columns"]; got != 5 {
		t.Errorf("%d rows were dropped", got)
	}
}

func TestRefusals(t *testing.T) {
	header, _, _ := strings.Cut(sample, "\n")
	for want, files := range map[string][]string{
		"5_keystrokes.txt:9: the file is cut short": {"5_keystrokes.txt", sample[:len(sample)-10], "6_keystrokes.txt", ""},
		"6_keystrokes.txt: the file is empty":       {"5_keystrokes.txt", sample, "6_keystrokes.txt", ""},
		"only 0 of 1 rows":                          {"5_keystrokes.txt", header + "\nsecret\n"},
		"the same person's file":                    {"a/5_keystrokes.txt", sample, "b/5_keystrokes.txt", sample},
	} {
		sourcetest.MustRefuse(t, aalto.Source(), sourcetest.Folder(t, files...), "", want)
	}
}

func FuzzRead(f *testing.F) { sourcetest.Fuzz(f, aalto.Source(), "", sample) }
