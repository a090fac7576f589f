package document

import (
	"encoding/csv"
	"html"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/clipperhouse/displaywidth"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	_ "github.com/keybench/keybench/internal/testseed"
)

// hostile makes names from pieces that mean something in some format.
var hostile = rapid.Map(rapid.SliceOfN(rapid.SampledFrom(append(strings.Split("a1 \t\n\r\\`*_[]()!|~#$<>&@:-+=.{}%^'\",", ""),
	"<b>", "&amp;", "[a](b)", "http://a.b", "www.a.b", "a@b.c", "1.", "2)", "---", "```", `\input{x}`, `\\`, "=1+1",
	"\x1b[31m", "\u202e", "漢字", "é", "e\u0301", "👩‍👩‍👧", "❤️", "🇳🇴", strings.Repeat("long", 30),
)), 1, 6), func(pieces []string) string { return strings.Join(pieces, "") }).
	Filter(func(name string) bool { return strings.TrimSpace(OneLine(name)) != "" })

// everywhere puts the name in five places that people read, and in the records.
func everywhere(name string) *Document {
	d := &Document{}
	d.Heading("%s", name)
	d.Paragraph("%s", name)
	d.List([]string{name})
	d.Records = d.Table(name, "end")
	d.Records.Add(name, "end")
	return d
}

func written(t *rapid.T, d *Document, format string) string {
	var out strings.Builder
	if err := d.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	tag := regexp.MustCompile(`<[^>]*>`)
	render := func(t *rapid.T, name string) (tags int, texts []string) {
		var page strings.Builder
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(written(t, everywhere(name), Markdown)), &page); err != nil {
			t.Fatal(err)
		}
		for _, text := range tag.Split(page.String(), -1) {
			if tags++; strings.TrimSpace(text) != "" {
				texts = append(texts, html.UnescapeString(text))
			}
		}
		return tags, texts
	}
	rapid.Check(t, func(t *rapid.T) {
		name := hostile.Draw(t, "name")
		shown := strings.TrimSpace(OneLine(name))
		tags, texts := render(t, name)
		if plainTags, _ := render(t, "plain"); tags != plainTags || !slices.Equal(texts, []string{shown, shown, shown, shown, "end", shown, "end"}) {
			t.Fatalf("%d tags in place of %d, around %q", tags, plainTags, texts)
		}
	})
}

func TestNamesStayTextInLaTeX(t *testing.T) {
	escape := regexp.MustCompile(`\\text(backslash|asciitilde|asciicircum|less|greater|bar|asciigrave)\{\}|\\[{}%&_#$]|\{[][*]?\}|` +
		`\\ifdefined\\Umathcode\{\}[^[:ascii:]]\\else\{\}|\\(fi|allowbreak)\{\}`)
	rapid.Check(t, func(t *rapid.T) {
		name := hostile.Draw(t, "name")
		for _, text := range []string{latexText(name), latexProse(name)} {
			if strings.Contains(text, "--") || strings.ContainsAny(escape.ReplaceAllString(text, ""), "[]\\{}%&_#$~^<>|*`\n\r") {
				t.Fatalf("there is markup in %s", text)
			}
		}
	})
}

func TestALaTeXTableIsReadyForAPaper(t *testing.T) {
	d := Document{Subject: "cmu", Footnotes: []Footnote{{"b †", "b †: control."}, {"c †", "absent"}}}
	d.Heading("Ranking")
	table := d.Table("Rank", "Method", "EER", "Range", "Change")
	table.Add("1", "a-1", MeanAndSD("4.10", "0.10"), "3.00-5.00%", "-0.31 to +0.20")
	table.Add("-", "b †", MeanAndSD("2.00", Undefined), Undefined, "-1.00")
	table.Add("2", "d", "9.00", Undefined, Undefined)
	table.MarkLowest(2, map[int]float64{0: 4.1, 2: 9})
	d.Paragraph("Note.")
	d.Paragraph("aside")
	var out strings.Builder
	if err := d.Write(&out, LaTeX); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`\begin{table}`, `\caption{Ranking (cmu)}`, `\label{tab:cmu-ranking}`, `b$^\dagger$: control. Note.\par`, "\n% aside\n",
		`1 & a-1 & \textbf{4.10 $\pm$ 0.10} & 3.00--5.00\% & $-$0.31 to +0.20 \\`, `-- & b$^\dagger$ & 2.00 & n/a & $-$1.00 \\`,
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("missing %s in\n%s", want, &out)
		}
	}
}

func TestEqualFiguresAreBestTogetherOrNotAtAll(t *testing.T) {
	table := Table{Rows: [][]string{{"1.00%", "0.00%"}, {"1.00 ± 0.20%", "0.00%*"}, {"2.00%", "0.00%"}}}
	table.MarkLowest(0, map[int]float64{0: 1.001, 1: 1.002, 2: 2})
	table.MarkLowest(1, map[int]float64{0: 0, 1: 0, 2: 0})
	if len(table.best) != 2 || !table.Best(0, 0) || !table.Best(1, 0) {
		t.Error(table.best)
	}
}

func TestALargeTableTakesSeveralFloats(t *testing.T) {
	var d Document
	table := d.Table(append([]string{"key"}, slices.Repeat([]string{"100.00%"}, 20)...)...)
	for range 81 {
		table.Add(append([]string{"row"}, slices.Repeat([]string{"7"}, 20)...)...)
	}
	var out strings.Builder
	if err := d.Write(&out, LaTeX); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{`\begin{table*}`: 4, "continued": 3, "key": 4, "row": 2 * 81, "& 7": 20 * 81} {
		if got := strings.Count(out.String(), part); got != want {
			t.Errorf("%s is there %d times, want %d", part, got, want)
		}
	}
}

func TestAWideTableKeepsItsNamesWhole(t *testing.T) {
	var d Document
	d.Table(append([]string{"Method"}, slices.Repeat([]string{"Nearest subject EER"}, 12)...)...).
		Add(append([]string{"distance-vector"}, slices.Repeat([]string{"100.00%"}, 12)...)...)
	var out strings.Builder
	if err := d.Write(&out, Text); err != nil || strings.Count(out.String(), "distance-vector") != 2 || strings.Count(out.String(), "100.00%") != 12 {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestNamesStayTextInCSV(t *testing.T) {
	number := regexp.MustCompile(`^-[0-9.]+$`)
	rapid.Check(t, func(t *rapid.T) {
		name := hostile.Draw(t, "name")
		records, err := csv.NewReader(strings.NewReader(written(t, everywhere(name), CSV))).ReadAll()
		if err != nil || len(records) != 2 {
			t.Fatalf("got %q, %v", records, err)
		}
		for _, record := range records {
			cell := record[0]
			same := func(text string) bool { return strings.TrimSpace(text) == strings.TrimSpace(OneLine(name)) }
			if !same(cell) && !same(strings.TrimPrefix(cell, "'")) || strings.ContainsFunc(cell, unicode.IsControl) || strings.ContainsAny(cell[:1], "=+-@\t\r") && !number.MatchString(cell) {
				t.Fatalf("the cell is %q", cell)
			}
		}
	})
}

func TestTextFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.IntRange(1, 40).Draw(t, "columns")
		row := rapid.SliceOfN(hostile, columns, columns)
		d, header, cells := everywhere(strings.Join(row.Draw(t, "words"), " ")), row.Draw(t, "header"), row.Draw(t, "cells")
		for line := range strings.Lines(written(t, d, Text)) {
			checkLine(t, line)
		}
		d = &Document{}
		d.Table(header...).Add(cells...)
		text := written(t, d, Text)
		for line := range strings.Lines(text) {
			checkLine(t, line)
		}
		if got, want := strings.Count(text, "a"), strings.Count(strings.Join(slices.Concat(header, cells), ""), "a"); got < want {
			t.Fatalf("%d of %d letters a are left in\n%s", got, want, text)
		}
	})
}

func checkLine(t *rapid.T, line string) {
	if line = strings.TrimSuffix(line, "\n"); displaywidth.String(line) > Width || strings.ContainsFunc(line, unicode.IsControl) {
		t.Fatalf("%d columns: %q", displaywidth.String(line), line)
	}
}

func TestSpellings(t *testing.T) {
	for _, c := range [][2]string{
		{Percent(0.0867), "8.67%"}, {Percent(0), "0.00%"}, {Percent(0.0000123), "0.0012%"}, {Percent(math.NaN()), "n/a"},
		{Interval(&[2]float64{0.071, 0.1052}), "7.10-10.52%"}, {Interval(nil), "n/a"},
		{Count(999), "999"}, {Count(-123456), "-123,456"}, {Count(1234567), "1,234,567"},
		{Command("keybench", "a,b=1", "", "it's $x"), `keybench a,b=1 '' 'it'\''s $x'`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
