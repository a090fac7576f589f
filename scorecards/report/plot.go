package report

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/keybench/keybench/internal/plots"
)

// plot is a chart that is drawn only if it is wanted.
type plot struct {
	// name is unique in the report, and safe as a file's name on every system.
	name, caption string
	draw          drawing
}

type drawing func() *plots.Chart

// slug keeps the ASCII letters and digits, which LaTeX also accepts in a file's name.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return fmt.Sprintf("%.150s", strings.Join(words, "-"))
}

func (r *Report) add(s *section, nameParts []string, caption string, draw drawing) {
	base := slug(strings.Join(nameParts, " "))
	name := base
	for n := 2; r.plotNames[name]; n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	if r.plotNames[name] = true; r.card.Dataset.Synthetic {
		caption += " (synthetic data)"
	}
	s.parts = append(s.parts, part{plot: &plot{name, caption, draw}})
}

func (p *plot) encode(ctx context.Context, format string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return p.draw().Encode(format)
}

// SavePlots hands save every plot as a file, also those for which the page has no room.
func (r *Report) SavePlots(ctx context.Context, format string, save func(name string, content []byte) error) error {
	for _, s := range r.sections {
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
