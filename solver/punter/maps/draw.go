package maps

import (
	"encoding/json"

	"towpath/solver/internal/layout"
)

// drawing is where the sites lie.
type drawing struct {
	X     []float64 `json:"x"`
	Y     []float64 `json:"y"`
	board json.RawMessage
}

func (m *Map) draw() drawing {
	d := drawing{X: make([]float64, len(m.Sites)), Y: make([]float64, len(m.Sites))}
	if m.Placed {
		for i, site := range m.Sites {
			d.X[i], d.Y[i] = site.X, site.Y
		}
		return d
	}
	edges := make([][2]int32, len(m.Rivers))
	for i, river := range m.Rivers {
		edges[i] = [2]int32{river.A, river.B}
	}
	for i, point := range layout.Graph(len(m.Sites), edges) {
		d.X[i], d.Y[i] = point.X, point.Y
	}
	d.board, _ = json.Marshal(d) // A layout's numbers are finite.
	return d
}
