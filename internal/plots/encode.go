package plots

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// The formats that Encode knows.
const (
	SVG = "svg"
	PDF = "pdf"
)

// Encode returns any drawing of this size as a file in one of the formats.
func Encode(format string, width, height vg.Length, paint func(draw.Canvas)) ([]byte, error) {
	var page vg.CanvasWriterTo
	switch format {
	case SVG:
		page = &fittedSVG{Canvas: vgsvg.New(width, height)}
	case PDF:
		page = westernPDF{vgpdf.New(width, height)}
	default:
		return nil, fmt.Errorf("unknown plot format %q", format)
	}
	paint(draw.New(page))
	var file bytes.Buffer
	_, err := page.WriteTo(&file)
	return file.Bytes(), err
}

// fittedSVG holds each text to the width that the layout gave it, whatever font the reader has.
type fittedSVG struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *fittedSVG) FillString(face font.Face, at vg.Point, s string) {
	c.widths = append(c.widths, face.Width(s))
	c.Canvas.FillString(face, at, s)
}

func (c *fittedSVG) WriteTo(w io.Writer) (int64, error) {
	var plain strings.Builder
	if n, err := c.Canvas.WriteTo(&plain); err != nil {
		return n, err
	}
	// Arial has the same widths, so it needs no squeezing.
	const family = `style="font-family:Liberation Sans`
	parts := strings.Split(strings.ReplaceAll(plain.String(), family, family+",Arial,sans-serif"), "<text ")
	for i, width := range c.widths {
		parts[i+1] = fmt.Sprintf(`textLength="%.4g" lengthAdjust="spacingAndGlyphs" `, width.Points()) + parts[i+1]
	}
	return strings.NewReader(strings.Join(parts, "<text ")).WriteTo(w)
}

// westernPDF converts text to Windows-1252, in which vgpdf embeds its fonts. Other letters become "?".
type westernPDF struct{ *vgpdf.Canvas }

func (c westernPDF) FillString(face font.Face, at vg.Point, s string) {
	converted, _ := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).Bytes([]byte(s)) // with replacement it cannot fail
	c.Canvas.FillString(face, at, string(bytes.ReplaceAll(converted, []byte{encoding.ASCIISub}, []byte("?"))))
}
