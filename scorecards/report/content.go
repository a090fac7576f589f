package report

import (
	"slices"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/suggest"
)

// DETOptions say how DET plots are drawn.
type DETOptions = plots.DETOptions

// Options may be left out.
type Options struct {
	Title string
	DET   DETOptions
	// Curves, if any, are the labels of the only methods in the DET plots.
	Curves []string
}

// Page is the content of a report, on runs or on a study.
type Page struct {
	options Options
	// marks are what a reader must know before any figure, and about says what the page is on.
	marks, about []string
	sections     []*section
	// labels has each method's as it is shown. It is the key of styles.
	labels map[string]string
	styles map[string]plots.Style
	// links has the id of the section that a table's header leads to.
	links     map[string]string
	plotNames map[string]bool
}

// newPage takes the methods by rank.
func newPage(options Options, methods []string, labels map[string]string) (*Page, error) {
	p := &Page{options: options, labels: labels, styles: map[string]plots.Style{}, links: map[string]string{}, plotNames: map[string]bool{}}
	for i, method := range methods {
		p.styles[labels[method]] = plots.Style(i)
	}
	for _, method := range options.Curves {
		if !slices.Contains(methods, method) {
			return nil, suggest.Unknown("method", method, methods)
		}
	}
	return p, nil
}

func (p *Page) style(method string) plots.Style { return p.styles[p.labels[method]] }

func (p *Page) series(method string, points []plots.Point) plots.Series {
	return plots.Series{Name: p.labels[method], Style: p.style(method), Points: points}
}

// section is one of the page's. One without parts is not shown.
type section struct {
	id, title, guide string
	parts            []part
	// summary makes it one of a list, which is closed and shows only that and its title.
	summary string
	// synthetic says that its plots are of such data.
	synthetic bool
}

// part is a plot, a list of methods, or else a block of text or a table.
type part struct {
	plot    *plot
	methods []methodCard
	block   document.Block
}

func (p *Page) section(id, title, guide string) *section {
	s := &section{id: id, title: title, guide: guide}
	p.sections = append(p.sections, s)
	return s
}

// write adds what fill puts in a document.
func (s *section) write(fill func(*document.Document)) {
	var doc document.Document
	fill(&doc)
	for _, block := range doc.Blocks {
		s.parts = append(s.parts, part{block: block})
	}
}

func (s *section) list(items []string) { s.write(func(doc *document.Document) { doc.List(items) }) }
