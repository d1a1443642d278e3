package maps

import "encoding/json"

// drawing is where the sites lie.
type drawing struct {
	X     []float64 `json:"x"`
	Y     []float64 `json:"y"`
	board json.RawMessage
}

func (m *Map) draw() drawing {
	d := drawing{X: make([]float64, len(m.Sites)), Y: make([]float64, len(m.Sites))}
	for i, site := range m.Sites {
		d.X[i], d.Y[i] = site.X, site.Y
	}
	return d
}
