package report

import (
	"context"
	"fmt"
	"strings"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
)

// plot is a chart that is drawn only if it is wanted.
type plot struct {
	// name is unique in the report, and safe as a file's name on every system.
	name, caption string
	draw          drawing
}

type drawing func() *plots.Chart

func (p *Page) add(s *section, nameParts []string, caption string, draw drawing) {
	base := document.Slug(strings.Join(nameParts, " "))
	name := base
	for n := 2; p.plotNames[name]; n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	if p.plotNames[name] = true; s.synthetic {
		caption += " (synthetic data)"
	}
	s.parts = append(s.parts, part{plot: &plot{name, caption, draw}})
}

func (c *plot) encode(ctx context.Context, format string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return c.draw().Encode(format)
}

// SavePlots hands save every plot as a file, also those for which the page has no room.
func (p *Page) SavePlots(ctx context.Context, format string, save func(name string, content []byte) error) error {
	for _, s := range p.sections {
		for _, part := range s.parts {
			if part.plot == nil {
				continue
			}
			content, err := part.plot.encode(ctx, format)
			if err != nil {
				return err
			}
			if err := save(part.plot.name+"."+format, content); err != nil {
				return err
			}
		}
	}
	return nil
}
