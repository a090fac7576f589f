// Package nislab reads the GREYC-NISLAB workbook of Syed Idrus, Cherrier, Rosenberger and Bours (2013).
package nislab

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keybench/keybench/datasets/table"
	"github.com/keybench/keybench/plugins/sdk"
)

const vectorColumn = "Keystroke Template Vector"

// phrases are those of sheets P1 to P5. They tell which one a sheet holds that was saved as text.
var phrases = []string{"leonardo dicaprio", "the rolling stones", "michael schumacher", "red hot chilli peppers", "united states of america"}

var keyboardOfClass = map[string]string{"1": "one-hand", "2": "two-hands"}

func layout(phrase int) table.Layout {
	return table.Layout{Missing: table.Require("User_ID", "Password", "Class", vectorColumn), Sheet: "P" + strconv.Itoa(phrase)}
}

// Source returns the plugin.
func Source() sdk.Source {
	return sdk.Source{
		Name: "nislab", Version: "1",
		Summary: "Five phrases, typed with one hand and with two (Syed Idrus, Cherrier, Rosenberger and Bours 2013)",
		Params:  []sdk.Param{sdk.Int("phrase", 1, "which phrase to read, by its sheet").Between(1, 5)},
		Remarks: []string{"its keyboards, one-hand and two-hands, are ways of typing"},
		Read:    read,
	}
}

// Recognizes reports whether the file or folder at path has this dataset's header.
func Recognizes(path string) bool { return table.Recognize(path, layout(1)) }

func read(request sdk.Request, out sdk.Output) error {
	phrase := request.Params.Int("phrase")
	listing, err := table.List(request.Path, layout(phrase))
	if err != nil {
		return err
	}
	defer listing.Close()
	file, err := listing.Choose(layout(phrase))
	if err != nil {
		return err
	}
	rows, err := file.Open(layout(phrase))
	if err != nil {
		return err
	}
	defer rows.Close()
	out.Note(listing.LeftOut(1))
	return readEntries(rows, phrase, out)
}

func readEntries(rows *table.Reader, phrase int, out sdk.Output) error {
	h := rows.Header()
	user, password, class, vector := h.Index("User_ID"), h.Index("Password"), h.Index("Class"), h.Index(vectorColumn)
	entries, sound, contradictory := map[[2]string]int{}, 0, 0
	for rows.Next() {
		entry := sdk.Recording{Subject: table.TrimZeroDecimals(rows.Label(user, ""))}
		if table.IsSummary(entry.Subject) {
			out.Drop(table.SummaryRows, 1)
			continue
		}
		text := rows.Label(password, "")
		if number := slices.Index(phrases, strings.ToLower(text)) + 1; number > 0 && number != phrase {
			return rows.Errorf("this is phrase %d, not %d: add --source nislab,phrase=%[1]d, with one phrase in a table", number, phrase)
		}
		entry.Keyboard = keyboardOfClass[table.TrimZeroDecimals(string(rows.Cell(class)))]
		keys := strings.Split(text, "")
		times, ok := parseVector(rows.Cell(vector))
		switch {
		case entry.Subject == "":
			rows.Fail(user, "is empty")
		case entry.Keyboard == "":
			rows.Fail(class, "is neither 1 nor 2")
		case !ok || len(keys) < 2 || len(times) != 4*(len(keys)-1):
			rows.Fail(vector, fmt.Sprintf("is not the %d whole numbers that a phrase of %d characters gives", 4*(len(keys)-1), len(keys)))
		}
		if rows.Err() != nil {
			break
		}
		typist := [2]string{entry.Subject, entry.Keyboard}
		entries[typist]++
		entry.Sample = strconv.Itoa(entries[typist])
		if entry.Keystrokes, ok = keystrokes(keys, times); ok {
			sound++
		} else {
			// One keystroke is a failed acquisition, so the entry keeps its place in the split.
			entry.Keystrokes = []sdk.Keystroke{{Key: keys[0]}}
			contradictory++
		}
		if err := out.Write(entry); err != nil {
			return err
		}
	}
	if sound <= contradictory {
		return rows.Errorf("only %d of %d entries have four blocks of times that agree", sound, sound+contradictory)
	}
	out.Drop("entries whose times contradict each other, which count as failed acquisitions", contradictory)
	return rows.Err()
}

func parseVector(cell []byte) (ticks []int64, _ bool) {
	for field := range bytes.FieldsSeq(cell) {
		tick, err := strconv.ParseInt(string(field), 10, 48)
		if err != nil {
			return nil, false
		}
		ticks = append(ticks, tick)
	}
	return ticks, true
}

// keystrokes rebuilds an entry from four blocks of times between neighboring keys, in ticks of 100 ns.
// Two blocks would do, so it reports whether the others agree.
func keystrokes(keys []string, ticks []int64) ([]sdk.Keystroke, bool) {
	n := len(keys) - 1
	pressToPress, releaseToRelease, releaseToPress, pressToRelease := ticks[:n], ticks[n:2*n], ticks[2*n:3*n], ticks[3*n:]
	press, release := int64(0), pressToPress[0]-releaseToPress[0]
	typed := []sdk.Keystroke{{Key: keys[0], Release: microseconds(release)}}
	for i, key := range keys[1:] {
		nextPress, nextRelease := press+pressToPress[i], release+releaseToRelease[i]
		if nextPress-release != releaseToPress[i] || nextRelease-press != pressToRelease[i] {
			return nil, false
		}
		press, release = nextPress, nextRelease
		typed = append(typed, sdk.Keystroke{Key: key, Press: microseconds(press), Release: microseconds(release)})
	}
	return typed, true
}

func microseconds(ticks int64) int64 { return (ticks + 5) / 10 }
