package dillon

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/keybench/keybench/internal/document"
	"github.com/keybench/keybench/internal/plots"
	"github.com/keybench/keybench/internal/runfolder"
)

// Save writes the report as JSON, the importances over all datasets, and the pair matrix and
// decision regions of the first.
func (r *Report) Save(ctx context.Context, dir string) error {
	first := &r.Trials[0]
	regions, err := first.regions(ctx, r.methods)
	if err != nil {
		return err
	}
	importances, matrices := make([]*plot.Plot, designs), make([]*plot.Plot, designs)
	for d := range designs {
		if importances[d], err = importanceBars(r.summary(d), d); err != nil {
			return err
		}
		if matrices[d], err = first.pairMatrix(d); err != nil {
			return err
		}
	}
	write := func(name string, content func(io.Writer) error) error {
		return runfolder.WriteStream(filepath.Join(dir, name), 0o666, content)
	}
	if err := write("report.json", func(w io.Writer) error { return r.Document().Write(w, document.JSON) }); err != nil {
		return err
	}
	side := max(vg.Length(110+22*len(first.Sessions)), 440)
	return errors.Join(
		write("decision-regions.svg", svg(440, 300, regions...)),
		write("importances.svg", svg(440, 300, importances)),
		write("pair-matrix.svg", svg(side, side, matrices)),
	)
}

// svg draws rows of plots of this size, a column for each design.
func svg(width, height vg.Length, panels ...[]*plot.Plot) func(io.Writer) error {
	return func(w io.Writer) error {
		const pad = 12
		tiles := draw.Tiles{Rows: len(panels), Cols: int(designs), PadX: pad, PadY: pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}
		file, err := plots.Encode(plots.SVG, width*vg.Length(tiles.Cols), height*vg.Length(tiles.Rows), func(page draw.Canvas) {
			for i, row := range plot.Align(panels, tiles, page) {
				for j, canvas := range row {
					panels[i][j].Draw(canvas)
				}
			}
		})
		if err == nil {
			_, err = w.Write(file)
		}
		return err
	}
}
