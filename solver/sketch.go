package solver

// Sketch is a small drawing of a position, for thumbnails and link previews.
// Coordinates have any scale, with y growing downwards; the renderer fits them.
type Sketch struct {
	Lines []Line
	Dots  []Dot
}

// Ink is a player's colour by seat, from 0, or one of the named inks.
type Ink int

// The inks that belong to no player.
const (
	Faint  Ink = -1
	Strong Ink = -2
	Accent Ink = -3
	Gold   Ink = -4
)

// Line is a stroke with round ends.
type Line struct {
	X1, Y1, X2, Y2 float64
	// Width is a fraction of the drawing's longer side.
	Width float64
	Ink   Ink
}

// Dot is a disc, drawn over the lines.
type Dot struct {
	X, Y float64
	// Radius is a fraction of the drawing's longer side.
	Radius float64
	Ink    Ink
}
