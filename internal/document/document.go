// Package document writes headings, paragraphs and tables for a terminal, Markdown, LaTeX or CSV.
// All content is plain text, and stays text in every format.
package document

import (
	"fmt"
	"io"
	"strings"

	"github.com/keybench/keybench/scorecards"
)

// The formats that Write knows.
const (
	Text     = "table"
	JSON     = "json"
	Markdown = "markdown"
	CSV      = "csv"
	LaTeX    = "latex"
)

// Formats lists them, the default first.
var Formats = []string{Text, JSON, Markdown, CSV, LaTeX}

// Document is one command's output, in every format.
type Document struct {
	// Blocks are what people read.
	Blocks []Block
	// Data is what JSON prints.
	Data any
	// Records are what CSV prints.
	Records *Table
	// Subject and Footnotes go with each LaTeX table, which is read apart from the rest. Subject is a few words, such as the dataset's name.
	Subject   string
	Footnotes []Footnote
}

// Footnote is a sentence under each table in which a cell or header has Sign, which may be empty.
type Footnote struct{ Sign, Text string }

// Block has one of its fields set.
type Block struct {
	Heading, Paragraph string
	// Items is a list.
	Items []string
	// Code is lines to copy, such as a command.
	Code  string
	Table *Table
}

// Heading appends one.
func (d *Document) Heading(format string, args ...any) {
	d.Blocks = append(d.Blocks, Block{Heading: fmt.Sprintf(format, args...)})
}

// Paragraph appends one.
func (d *Document) Paragraph(format string, args ...any) {
	d.Blocks = append(d.Blocks, Block{Paragraph: fmt.Sprintf(format, args...)})
}

// List appends one, unless it is empty.
func (d *Document) List(items []string) {
	if len(items) > 0 {
		d.Blocks = append(d.Blocks, Block{Items: items})
	}
}

// Code appends lines that are never wrapped.
func (d *Document) Code(lines string) { d.Blocks = append(d.Blocks, Block{Code: lines}) }

// Table appends an empty one, to be filled.
func (d *Document) Table(header ...string) *Table {
	t := &Table{Header: header}
	d.Blocks = append(d.Blocks, Block{Table: t})
	return t
}

// Write prints the document in one of the Formats.
func (d *Document) Write(w io.Writer, format string) error {
	var out strings.Builder
	switch format {
	case JSON:
		text, err := scorecards.IndentedJSON(d.Data)
		if err != nil {
			return err
		}
		out.Write(text)
	case CSV:
		return writeCSV(w, d.Records)
	case LaTeX:
		writeLaTeX(&out, d)
	default:
		write := map[string]func(*strings.Builder, Block) error{Text: writeText, Markdown: writeMarkdown}[format]
		if write == nil {
			return fmt.Errorf("unknown format %q", format)
		}
		for i, block := range d.Blocks {
			if i > 0 && (format != Text || d.Blocks[i-1].Heading == "") {
				out.WriteByte('\n')
			}
			if err := write(&out, block); err != nil {
				return err
			}
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func escapeAll(cells []string, escape func(string) string) []string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape(cell)
	}
	return escaped
}

func byAlignment[T any](t *Table, columns []int, left, right T) []T {
	marks := make([]T, len(columns))
	for i, column := range columns {
		if marks[i] = left; t.Numeric(column) {
			marks[i] = right
		}
	}
	return marks
}
