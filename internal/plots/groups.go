package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Groups returns a file with the groups' FARs above their FRRs, under the lines of a title. An undefined rate is left out.
func Groups(format string, title []string, far, frr []Row) ([]byte, error) {
	var charts []*Chart
	height := keyHeight*vg.Length(len(title)) + margin
	for i, rows := range [][]Row{far, frr} {
		if rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return math.IsNaN(row.Value) }); len(rows) > 0 {
			chart := Intervals([]string{"FAR", "FRR"}[i]+" (%), with 95% intervals", rows)
			charts, height = append(charts, chart), height+chart.height
		}
	}
	return Encode(format, width, height, func(page draw.Canvas) {
		top := height - margin
		for _, line := range title {
			page.FillText(textStyle(), vg.Point{X: margin, Y: top - keyHeight/2}, shorten(line, width-2*margin))
			top -= keyHeight
		}
		for _, chart := range charts {
			chart.plot.Draw(draw.Crop(page, margin, -2*margin, top-chart.height+margin, top-height-margin))
			top -= chart.height
		}
	})
}
