// Package picture draws a solver.Sketch as a PNG, in the stylesheet's colours.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/vector"

	"towpath/solver"
	"towpath/web/internal/assets"
)

// Style is the size and theme of a picture.
type Style struct {
	Width, Height int
	Dark          bool
}

const (
	margin      = 0.07
	seatColours = 17
)

// PNG fits the sketch into the picture.
func PNG(sketch solver.Sketch, style Style) []byte {
	canvas := image.NewRGBA(image.Rect(0, 0, style.Width, style.Height))
	draw.Draw(canvas, canvas.Bounds(), image.NewUniform(assets.Colour("board", style.Dark)), image.Point{}, draw.Src)

	// A dot is a line of no length.
	dots := make([]solver.Line, len(sketch.Dots))
	for i, dot := range sketch.Dots {
		dots[i] = solver.Line{X1: dot.X, Y1: dot.Y, X2: dot.X, Y2: dot.Y, Width: 2 * dot.Radius, Ink: dot.Ink}
	}
	frame := fit(slices.Concat(sketch.Lines, dots), style)
	raster := vector.NewRasterizer(style.Width, style.Height)
	for _, lines := range [][]solver.Line{sketch.Lines, dots} {
		for _, ink := range inksOf(lines) {
			raster.Reset(style.Width, style.Height)
			for _, line := range lines {
				if line.Ink == ink {
					frame.capsule(raster, line)
				}
			}
			raster.Draw(canvas, canvas.Bounds(), image.NewUniform(colourOf(ink, style.Dark)), image.Point{})
		}
	}
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, canvas) // A buffer takes every write.
	return encoded.Bytes()
}

// inksOf lists the inks in the order of first use, but with Faint beneath the rest.
func inksOf(lines []solver.Line) []solver.Ink {
	inks := []solver.Ink{solver.Faint}
	for _, line := range lines {
		if !slices.Contains(inks, line.Ink) {
			inks = append(inks, line.Ink)
		}
	}
	return inks
}

var tokens = map[solver.Ink]string{solver.Faint: "faint", solver.Strong: "strong", solver.Accent: "accent", solver.Gold: "mine"}

func colourOf(ink solver.Ink, dark bool) color.Color {
	if token, named := tokens[ink]; named {
		return assets.Colour(token, dark)
	}
	return assets.Colour(fmt.Sprintf("seat-%d", ink%seatColours), dark)
}

// frame maps a sketch's coordinates to pixels.
type frame struct{ x, y, scale, longSide float64 }

func fit(lines []solver.Line, style Style) frame {
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	thickest := 0.0
	for _, line := range lines {
		left, right = min(left, line.X1, line.X2), max(right, line.X1, line.X2)
		top, bottom = min(top, line.Y1, line.Y2), max(bottom, line.Y1, line.Y2)
		thickest = max(thickest, line.Width)
	}
	span := max(right-left, bottom-top)
	if !(span > 0) || math.IsInf(span, 0) {
		span = 1
	}
	width, height := float64(style.Width), float64(style.Height)
	room, rim := 2*margin*height, thickest*span
	scale := min((width-room)/(right-left+rim), (height-room)/(bottom-top+rim))
	return frame{x: (width - (left+right)*scale) / 2, y: (height - (top+bottom)*scale) / 2, scale: scale, longSide: span * scale}
}

// capsule adds a line with round ends. All wind the same way, so overlaps do not cancel.
func (f frame) capsule(raster *vector.Rasterizer, line solver.Line) {
	radius := max(0.45, line.Width*f.longSide/2)
	ends := [2][2]float64{{f.x + line.X1*f.scale, f.y + line.Y1*f.scale}, {f.x + line.X2*f.scale, f.y + line.Y2*f.scale}}
	if sum := radius + ends[0][0] + ends[0][1] + ends[1][0] + ends[1][1]; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return
	}
	heading := math.Atan2(ends[1][1]-ends[0][1], ends[1][0]-ends[0][0])
	corners := 2 + int(min(radius, 16))
	for end, centre := range ends {
		for corner := range corners + 1 {
			sin, cos := math.Sincos(heading + math.Pi*(0.5+float64(end)+float64(corner)/float64(corners)))
			x, y := float32(centre[0]+radius*cos), float32(centre[1]+radius*sin)
			if end == 0 && corner == 0 {
				raster.MoveTo(x, y)
			} else {
				raster.LineTo(x, y)
			}
		}
	}
	raster.ClosePath()
}
