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

// mostOpenPlots is as many as a section shows without being asked.
const mostOpenPlots = 12

// filledSection is a section as far as the page has room for it.
type filledSection struct {
	ID, Title, Guide, Summary string
	Closed                    bool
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
func (p *Page) HTML(ctx context.Context) ([]byte, error) {
	templates, err := template.New("page").Funcs(template.FuncMap{"line": document.OneLine}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	sections, err := p.fill(ctx, templates)
	if err != nil {
		return nil, err
	}
	var text, style strings.Builder
	for _, s := range sections {
		fmt.Fprintln(&text, s.Title, s.Guide, s.Parts)
	}
	style.WriteString(pageStyle)
	for i := range len(p.labels) {
		c := plots.Color(i)
		fmt.Fprintf(&style, ".s%d { --color: #%02x%02x%02x; }\n", i, c.R, c.G, c.B)
	}
	var out bytes.Buffer
	err = templates.Execute(&out, struct {
		Title        string
		Style        template.CSS
		Marks, About []string
		Sections     []*filledSection
		Terms        []term
	}{clip(p.options.Title), template.CSS(style.String()), clipAll(p.marks), clipAll(p.about), sections, termsIn(text.String())}) //nolint:gosec // our own style sheet
	return out.Bytes(), err
}

func clipAll(texts []string) (clipped []string) {
	for _, text := range texts {
		clipped = append(clipped, clip(text))
	}
	return clipped
}

// fill always serves the queue that has had the least room, so that a full page still has the
// first plots and the first tables of each section.
func (p *Page) fill(ctx context.Context, templates *template.Template) ([]*filledSection, error) {
	var filled []*filledSection
	var queues []*queue
	for i, s := range p.sections {
		filled = append(filled, &filledSection{ID: s.id, Title: clip(s.title), Guide: s.guide, Summary: clip(s.summary), Parts: make([]template.HTML, len(s.parts))})
		byKind := map[bool]*queue{}
		for number, part := range s.parts {
			isPlot := part.plot != nil
			if byKind[isPlot] == nil {
				byKind[isPlot] = &queue{section: i}
				queues = append(queues, byKind[isPlot])
			}
			byKind[isPlot].waiting = append(byKind[isPlot].waiting, number)
		}
		filled[i].Closed = byKind[true] != nil && len(byKind[true].waiting) > mostOpenPlots
	}
	for room := partsBytes; len(queues) > 0; {
		q := slices.MinFunc(queues, func(a, b *queue) int { return cmp.Compare(a.bytes, b.bytes) })
		html, err := p.html(ctx, templates, p.sections[q.section].parts[q.waiting[0]])
		if err != nil {
			return nil, err
		}
		if c := filled[q.section]; len(html) <= room {
			c.Parts[q.waiting[0]], q.waiting = html, q.waiting[1:]
			q.bytes, room = q.bytes+len(html), room-len(html)
		} else {
			c.LeftOut, q.waiting = c.LeftOut+len(q.waiting), nil
		}
		queues = slices.DeleteFunc(queues, func(q *queue) bool { return len(q.waiting) == 0 })
	}
	return slices.DeleteFunc(filled, func(s *filledSection) bool { return len(s.Parts) == 0 }), nil
}
