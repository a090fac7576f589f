package table_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/keybench/keybench/datasets/table"
)

var layout = table.Layout{Missing: table.Require("name", "value"), JSON: true}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(content)))
	must(0, w.Close())
	return packed.String()
}

func zipped(namesAndContents ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for i := 0; i < len(namesAndContents); i += 2 {
		must(must(w.Create(namesAndContents[i])).Write([]byte(namesAndContents[i+1])))
	}
	must(0, w.Close())
	return packed.String()
}

func workbook(sheets ...[][]any) string {
	book := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Data", i)
		must(book.NewSheet(name))
		for line, row := range rows {
			must(0, book.SetSheetRow(name, fmt.Sprint("A", line+1), &row))
		}
	}
	return must(book.WriteToBuffer()).String()
}

// read spells each row as name=value.
func read(path string) (rows []string, _ error) {
	r, err := table.Open(path, layout)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	name, value := r.Header().Index("name"), r.Header().Index("value")
	for r.Next() {
		rows = append(rows, fmt.Sprint(r.Label(name, ""), "=", r.Float(value)))
	}
	return rows, r.Err()
}

const plain = "name,value\n007,1234.5\nZoë,-0.25\n"

var sheet = [][]any{{"A title"}, {}, {"name", "value", "remark"}, {"007", 1234.5}, {"", "", "#DIV/0!"}, {"Zoë", -0.25, "fine"}}

func forms() map[string]string {
	return map[string]string{
		"plain.csv":       plain,
		"crlf.csv":        strings.ReplaceAll(plain, "\n", "\r\n"),
		"cr.csv":          strings.ReplaceAll(plain, "\n", "\r"),
		"no line end.csv": strings.TrimSpace(plain),
		"bom.csv":         "\ufeff" + plain,
		"utf16.txt":       must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))),
		"german.csv":      "sep=;\nNAME;Value;\n007;1.234,5;\nZoë;-0,25\n",
		"title.csv":       "Study 3, \"final\n,\n\n name , value \n\n 007 , 1234.5\n,\nZoë,-2.5e-1,\n",
		"quoted.csv":      "\"name\",\"value\",\"remark\"\n\"007\",\"1,234.5\",\"two\nlines, \"\"quoted\"\"\"\nZoë, \"-0.25\",5\" disk\n",
		"joined.csv":      "name|value\n007|1234.5\nname|value\nZoë|-0.25\n",
		"joined bom.csv":  "\ufeff\"name\",value\n007,1234.5\n\ufeff\"name\",value\nZoë,-0.25\n",
		"bom json.txt":    "\ufeff" + `[{"name": "007", "value": 1234.5}, {"name": "Zoë", "value": -0.25}]`,
		"aligned.txt":     "  name   value\n  007    1234.5 \n  Zoë \t -0.25\n",
		"a.csv.gz":        gzipped(plain),
		"a.zip":           zipped("README.txt", "Hello", "__MACOSX/._a.csv", "\x00", "data/a.csv", plain),
		"a.xlsx":          workbook([][]any{{"Remarks"}}, sheet),
		"list.json":       `[{"name": "007", "value": 1234.5}, {"value": "-0.25", "name": "Zo\u00eb", "tags": [1]}]`,
		"lines.jsonl.gz":  gzipped("{\"name\": \"007\", \"value\": 1234.5}\n\n{\"name\": \"Zoë\", \"value\": -0.25}\n"),
		"nested.json":     `{"people": [{"rows": [{"value": 1234.5}], "name": "007"}, {"name": "Zoë", "rows": [{"value": -0.25}]}]}`,
	}
}

func TestEveryFormGivesTheSameRows(t *testing.T) {
	for name, content := range forms() {
		rows, err := read(write(t, name, content))
		if diff := cmp.Diff([]string{"007=1234.5", "Zoë=-0.25"}, rows); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func refuse(t *testing.T, path, want string) {
	t.Helper()
	if _, err := read(path); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got error %v, want one with %q that quotes no cell", err, want)
	}
}

func TestRefusals(t *testing.T) {
	packed, book := gzipped(plain), workbook(sheet)
	for _, c := range [][3]string{
		{"a.csv", " \n\n", "a.csv: the file is empty"},
		{"a.csv", "secret\nname,secret\n", "a.csv:2: the header lacks value"},
		{"a.csv", "1,2\nname,value\n3,4\n", "a.csv:1: this row looks like data"},
		{"a.csv", "\x89PNG\x00", "this is not text"},
		{"a.csv", plain + "x,secret\n", `a.csv:4: column "value" is not a number`},
		{"a.csv", plain + "x,1,secret\n", "a.csv:4: the row has 3 cells"},
		{"a.csv", plain + "secret", "a.csv:4: the file is cut short"},
		{"a.csv", plain + "\"secret,1\nx,2\n", "a.csv:4: a quote is never closed"},
		{"a.csv", "name,value\n\"a\nb\",1\nx,secret\n", "a.csv:4:"},
		{"a.csv", "name,value\nx,\"1,234\"\n", "decimals or thousands"},
		{"a.csv", "name;value\nx;1,234\ny;0.5\n", "a.csv:3: column \"value\" has another decimal mark"},
		{"a.csv.gz", packed[:len(packed)-6], "cut short or damaged"},
		{"a.zip", zipped("a.csv", plain)[:60], "cut short or damaged"},
		{"a.zip", zipped("a.csv", plain, "b.csv", plain), "holds 2 data files"},
		{"a.zip", zipped("a.png", ""), "holds no data files"},
		{"a.xlsx", book[:len(book)/2], "cut short or damaged"},
		{"a.xlsx", workbook(sheet, sheet), `sheets "Data0" and "Data1"`},
		{"a.xlsx", workbook(append(sheet, []any{"x", "secret"})), "a.xlsx:7:"},
		{"a.xls", "\xd0\xcf\x11\xe0", "save it as xlsx"},
		{"a.json", "[]", "the file is empty"},
		{"a.json", "[\n{\"name\": 1, \"value\": 2},\n{\"name\":", "a.json:3: the file is cut short"},
		{"a.json", "[\n{\"name\": 1, \"value\": 2}", "a.json:2: the file is cut short"},
		{"a.json", "[\n{\"name\": 1},\n{\n\"name\": secret}]", "a.json:4: this is not valid JSON"},
		{"a.json", "{\"a\": [\n{\"name\": 1},\n{\"value\": \"secret\"}]}", `a.json:3: column "value"`},
		{"a.json", `["secret"]`, "must be an object"},
		{"a.json", `{"name": ["secret"], "value": [1]}`, "a row an object, and these objects lack name; value"},
	} {
		refuse(t, write(t, c[0], c[1]), c[2])
	}
	refuse(t, os.DevNull, "a pipe or a device")
}

func TestLimitsHoldInLittleMemory(t *testing.T) {
	bomb := strings.Repeat(strings.Repeat(" ", 1023)+"\n", table.MinUnpackLimit>>10+1)
	for _, c := range [][3]string{
		{"a.csv", plain + strings.Repeat("x", 20*table.MaxLine), "a.csv:4: the row is longer than the limit"},
		{"a.csv", plain + `"` + strings.Repeat("\n", 20*table.MaxLine), "a.csv:4: the row is longer than the limit"},
		{"a.csv", strings.Repeat("x,", table.MaxColumns), "limit of 4096 columns"},
		{"a.csv", plain + strings.Repeat("x,", table.MaxColumns), "limit of 4096 columns"},
		{"a.csv", strings.Repeat("title\n", table.MaxTitleRows+1) + plain, "the header lacks"},
		{"a.csv", plain + strings.Repeat("x", table.MaxLabel+1) + ",1\n", "limit of 256 bytes"},
		{"a.json", strings.Repeat(`{"a":`, table.MaxNesting+1) + "1" + strings.Repeat("}", table.MaxNesting+1), "deeper than the limit"},
		{"a.json", strings.Repeat("[", 1<<20), "deeper than the limit"},
		{"a.csv.gz", gzipped(plain + bomb), "unpacks to more than its limit of 64 MiB"},
		{"a.zip", zipped("a.csv", bomb), "unpacks to more than its limit of 64 MiB"},
		{"a.xlsx", zipped("[Content_Types].xml", bomb), "unpacks to more than its limit of 64 MiB"},
	} {
		path := write(t, c[0], c[1])
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refuse(t, path, c[2])
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 16<<20 {
			t.Errorf("%s: took %d bytes", c[2], after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	path := write(t, "a.csv", "")
	cell := rapid.StringOf(rapid.RuneFrom([]rune("ab\"',;\t \né=")))
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 5).Draw(t, "rows")
		var text bytes.Buffer
		w := csv.NewWriter(&text)
		w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")
		must(0, w.Write([]string{"name", "id", "value"}))
		for _, row := range want {
			must(0, w.Write([]string{table.Escape(row[0]), "1", row[1]}))
		}
		w.Flush()
		must(0, os.WriteFile(path, text.Bytes(), 0o600))
		r := must(table.Open(path, layout))
		defer r.Close()
		var got [][]string
		for r.Next() {
			got = append(got, []string{table.Unescape(string(r.Raw(0))), string(r.Raw(2))})
		}
		if diff := cmp.Diff(want, got); diff != "" || r.Err() != nil {
			t.Fatal(r.Err(), diff)
		}
	})
}

func scores(rows int) string {
	var text strings.Builder
	text.WriteString("name,typist,probe,value\n")
	for i := range rows {
		fmt.Fprintf(&text, "s%03d,s%03d,p%d,%.6f\n", i/10000, i%997, i, float64(i*7919%10007)/97-50)
	}
	return text.String()
}

// Past some 30,000 lines, another goroutine splits the rows.
func TestALongFileKeepsItsRowsAndLines(t *testing.T) {
	const rows = 50_000
	long := scores(rows)
	got, err := read(write(t, "a.csv.gz", gzipped(long+"\n\"two\nlines\",,,7\n"+strings.TrimPrefix(long, "name,typist,probe,value\n"))))
	if err != nil || len(got) != 2*rows+1 || got[rows] != "two\nlines=7" || !slices.Equal(got[:rows], got[rows+1:]) {
		t.Errorf("%d rows, %v", len(got), err)
	}
	for end, want := range map[string]string{
		"\n\"a\nb\",,,1\na,,,x\n" + long: `:50005: column "value" is not a number`,
		"a,b\nc,d,e,1":                   ":50002: the row has 2 cells",
		"c,d,e,1\na,b":                   ":50003: the file is cut short",
		"\"a,b,c,1\nd\n":                 ":50002: a quote is never closed",
	} {
		refuse(t, write(t, "a.csv", long+end), want)
	}
}

func TestRowsAllocateNothing(t *testing.T) {
	r := must(table.Open(write(t, "a.csv", scores(9000)), layout))
	defer r.Close()
	name := "s000"
	allocations := testing.AllocsPerRun(8000, func() {
		if !r.Next() || r.Label(0, name) != name || r.Float(3) > 60 || r.Time(3, table.Milliseconds) > 60_000 {
			t.Fatal("misread", r.Err())
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations a row", allocations)
	}
}

func TestReadEachReturnsTheFirstFilesError(t *testing.T) {
	for range 100 {
		err := table.ReadEach(make([]table.File, 50), func(i int, _ table.File) error {
			if runtime.Gosched(); i >= 20 {
				return fmt.Errorf("file %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "file 20" {
			t.Fatal(err)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for name, content := range forms() {
		f.Add(strings.HasSuffix(name, ".zip"), content)
	}
	f.Fuzz(func(t *testing.T, archive bool, content string) {
		path := write(t, map[bool]string{true: "a.zip", false: "a.txt"}[archive], content)
		if _, err := read(path); err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

func BenchmarkMillionScores(b *testing.B) {
	content := scores(1e6)
	path := write(b, "a.csv", content)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		r := must(table.Open(path, layout))
		for name := ""; r.Next(); r.Float(3) {
			name = r.Label(0, name)
		}
		r.Close()
	}
}
