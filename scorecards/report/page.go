package report

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/render"
)

// The page stays under 2 MB: its parts get partsBytes, and all else is clipped to far less than the rest.
const (
	partsBytes  = 1_850_000
	mostRows    = 300
	mostLetters = 500
)

//go:embed page.html
var pageTemplate string

//go:embed page.css
var pageStyle string

// chapter is a section as far as the page has room for it.
type chapter struct {
	ID, Title, Guide string
	// Parts are empty where they are LeftOut.
	Parts   []template.HTML
	LeftOut int
}

// queue is the numbers of a section's plots, or of its other parts, that still wait for room.
type queue struct {
	section int
	waiting []int
	bytes   int
}

// clip bounds a line that holds users' names.
func clip(text string) string {
	if clipped := fmt.Sprintf("%.*s", mostLetters, text); len(clipped) < len(text) {
		text = clipped + "…"
	}
	return document.OneLine(text)
}

// HTML returns the page.
func (r *Report) HTML(ctx context.Context) ([]byte, error) {
	page, err := template.New("page").Funcs(template.FuncMap{"line": document.OneLine}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	chapters, err := r.fill(ctx, page)
	if err != nil {
		return nil, err
	}
	var about document.Document
	render.About(&about, r.card)
	var paragraphs []string
	for _, block := range about.Blocks {
		paragraphs = append(paragraphs, clip(block.Paragraph))
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Source       string
		Style        template.CSS
		Marks, About []string
		Chapters     []*chapter
	}{clip(r.card.Dataset.Source), template.CSS(pageStyle), r.marks(), paragraphs, chapters}) //nolint:gosec // our own style sheet
	return out.Bytes(), err
}

// fill always serves the queue that has had the least room, so that a full page still has the
// first plots and the first tables of each section.
func (r *Report) fill(ctx context.Context, page *template.Template) ([]*chapter, error) {
	var chapters []*chapter
	var queues []*queue
	for i, s := range r.sections {
		chapters = append(chapters, &chapter{ID: s.id, Title: clip(s.title), Guide: s.guide, Parts: make([]template.HTML, len(s.parts))})
		byKind := map[bool]*queue{}
		for number, part := range s.parts {
			isPlot := part.plot != nil
			if byKind[isPlot] == nil {
				byKind[isPlot] = &queue{section: i}
				queues = append(queues, byKind[isPlot])
			}
			byKind[isPlot].waiting = append(byKind[isPlot].waiting, number)
		}
	}
	for room := partsBytes; len(queues) > 0; {
		q := slices.MinFunc(queues, func(a, b *queue) int { return cmp.Compare(a.bytes, b.bytes) })
		html, err := r.sections[q.section].parts[q.waiting[0]].html(ctx, page)
		if err != nil {
			return nil, err
		}
		if c := chapters[q.section]; len(html) <= room {
			c.Parts[q.waiting[0]], q.waiting = html, q.waiting[1:]
			q.bytes, room = q.bytes+len(html), room-len(html)
		} else {
			c.LeftOut, q.waiting = c.LeftOut+len(q.waiting), nil
		}
		queues = slices.DeleteFunc(queues, func(q *queue) bool { return len(q.waiting) == 0 })
	}
	return chapters, nil
}

func (p part) html(ctx context.Context, page *template.Template) (template.HTML, error) {
	name, data := "block", any(clipBlock(p.block))
	if p.plot != nil {
		file, err := p.plot.encode(ctx, plots.SVG)
		if err != nil {
			return "", err
		}
		name, data = "plot", struct {
			Name, Caption string
			SVG           template.HTML
		}{p.plot.name, p.plot.caption, template.HTML(file[bytes.Index(file, []byte("<svg")):])} //nolint:gosec // vgsvg escapes all text
	}
	var out strings.Builder
	err := page.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err //nolint:gosec // the template has escaped it
}

// clippedBlock is a block with at most mostRows rows or items, and the number of those it lost.
type clippedBlock struct {
	document.Block
	Numeric []bool
	LeftOut int
}

func clipBlock(block document.Block) clippedBlock {
	clipped := clippedBlock{Block: block, LeftOut: max(0, len(block.Items)-mostRows)}
	clipped.Items = block.Items[:len(block.Items)-clipped.LeftOut]
	if t := block.Table; t != nil {
		clipped.LeftOut = max(0, len(t.Rows)-mostRows)
		clipped.Table = &document.Table{Header: t.Header, Rows: t.Rows[:len(t.Rows)-clipped.LeftOut]}
		for column := range t.Header {
			clipped.Numeric = append(clipped.Numeric, t.Numeric(column))
		}
	}
	return clipped
}
