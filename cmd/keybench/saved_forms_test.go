package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

type typedKey struct {
	subject, session, key string
	press, release        int
}

// savedForm is a dataset as files, given as names and contents by turns.
type savedForm struct {
	parameters string
	files      []string
}

// sampleTyping has overlapping keys, and keys that a CSV or a spreadsheet could misread. Times are in milliseconds.
func sampleTyping() (typed []typedKey) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"a", "7", ",", "space", "=", "backspace", "é", "'", "-"}
	for recording := range 8 {
		for i := range 60 {
			press := 150*i + random.IntN(40)
			typed = append(typed, typedKey{fmt.Sprintf("%03d", recording/2), fmt.Sprint(recording % 2), keys[i%len(keys)], press, press + 50 + random.IntN(150)})
		}
	}
	return typed
}

func spellRows(header string, typed []typedKey, row func(typedKey) string) string {
	var text strings.Builder
	text.WriteString(header)
	for _, k := range typed {
		text.WriteString(row(k))
	}
	return text.String()
}

// spellEvents writes down and up events in order of time, so that the recordings are interleaved.
func spellEvents(header string, typed []typedKey, row func(k typedKey, direction string) string) string {
	var events []typedKey
	for _, k := range typed {
		events = append(events, k, typedKey{k.subject, k.session, k.key, k.release, 0})
	}
	slices.SortStableFunc(events, func(a, b typedKey) int { return cmp.Compare(a.press, b.press) })
	return spellRows(header, events, func(k typedKey) string {
		if k.release == 0 {
			return row(k, "Up")
		}
		return row(k, "Down")
	})
}

func savedForms(t *testing.T, typed []typedKey) map[string]savedForm {
	fine := func(_ any, err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	plain := spellRows("subject,session,key,press_ms,release_ms\n", typed, func(k typedKey) string {
		return fmt.Sprintf("%s,%s,%q,%d,%d\n", k.subject, k.session, k.key, k.press, k.release)
	})
	german := spellRows("\ufeffStudy 3\r\n\r\nParticipant;SESSION;Key;Press (s);Release (s)\r\n", typed, func(k typedKey) string {
		return fmt.Sprintf("%s;%s;%s;%d,%03d;%d,%03d\r\n;;;;\r\n", k.subject, k.session, k.key, k.press/1000, k.press%1000, k.release/1000, k.release%1000)
	})
	tabs := spellEvents("user\tsession\tevent\tkey\ttime\n", typed, func(k typedKey, direction string) string {
		return fmt.Sprintf("%s\t%s\t%s\t'%s'\t2024-03-01 12:00:%02d.%03d\n", k.subject, k.session, direction, k.key, k.press/1000, k.press%1000)
	})
	lines := spellEvents("", typed, func(k typedKey, direction string) string {
		return fmt.Sprintf(`{"user": %q, "session": %s, "type": "key%s", "key": %q, "timestamp_us": %d}`+"\n", k.subject, k.session, direction, k.key, 1.7e15+1000*int64(k.press))
	})

	var objects []map[string]any
	book := excelize.NewFile()
	fine(nil, book.SetSheetRow("Sheet1", "A1", &[]string{"user", "session", "key", "press_s", "hold_ms"}))
	for i, k := range typed {
		objects = append(objects, map[string]any{"user": k.subject, "session": k.session, "key": k.key, "press_ms": k.press, "release_ms": k.release})
		fine(nil, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{k.subject, k.session, k.key, float64(k.press) / 1000, k.release - k.press}))
	}
	var list, workbook, gzipped, zipped bytes.Buffer
	fine(nil, json.NewEncoder(&list).Encode(objects))
	fine(book.WriteTo(&workbook))
	packer := gzip.NewWriter(&gzipped)
	fine(packer.Write([]byte(plain)))
	fine(nil, packer.Close())

	var logs []string
	archive := zip.NewWriter(&zipped)
	for recording := range slices.Chunk(typed, 60) {
		name := recording[0].subject + recording[0].session + ".txt"
		log := spellEvents("", recording, func(k typedKey, direction string) string {
			return fmt.Sprintf("%s Key%s %d\r\n", strings.ToUpper(k.key), direction, 63578872784000+int64(k.press))
		})
		logs = append(logs, name, log)
		member, err := archive.Create("logs/" + name)
		fine(nil, err)
		fine(member.Write([]byte(log)))
	}
	fine(nil, archive.Close())
	const buffalo = "names={subject:3}{session}.txt,columns=key+event+time,unit=ms"
	return map[string]savedForm{
		"CSV": {"", []string{"a.csv", plain}}, "German CSV": {"", []string{"a.csv", german}}, "TSV": {"", []string{"a.tsv", tabs}},
		"JSON": {"", []string{"a.json", list.String()}}, "JSON Lines": {"", []string{"a.jsonl", lines}},
		"xlsx": {"", []string{"a.xlsx", workbook.String()}}, "gzip": {"", []string{"a.csv.gz", gzipped.String()}},
		"folder": {buffalo, logs}, "zip": {buffalo, []string{"a.zip", zipped.String()}},
	}
}
