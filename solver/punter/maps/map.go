// Package maps reads, writes, generates and keeps Lambda Punter maps.
package maps

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"sync"

	"towpath/solver/punter/game"
	"towpath/solver/punter/internal/scan"
)

// Map is a board with what is needed to store and draw it. It never changes,
// and is safe for concurrent use.
type Map struct {
	*game.Map
	// Placed reports whether the sites came with coordinates.
	Placed bool
	// Remarks say what was merged or ignored in reading the map.
	Remarks []string

	// seats is a built-in map's own suggestion.
	seats  int
	text   func() []byte
	hash   func() string
	layout func() drawing
}

func newMap(board *game.Map, placed bool, remarks []string) *Map {
	m := &Map{Map: board, Placed: placed, Remarks: remarks}
	m.text = sync.OnceValue(m.encode)
	m.layout = sync.OnceValue(m.draw)
	m.hash = sync.OnceValue(func() string {
		sum := sha256.Sum256(m.text())
		return hex.EncodeToString(sum[:8])
	})
	return m
}

// JSON is the map in its one compact form, as a log's start.input holds it.
// Ids past 2^53 are strings. The caller must not change the bytes.
func (m *Map) JSON() json.RawMessage { return m.text() }

// Hash tells maps apart by content, however their files were formatted.
func (m *Map) Hash() string { return m.hash() }

// Board is a log's start.board: a layout for a map without coordinates, else nil.
func (m *Map) Board() json.RawMessage { return m.layout().board }

// Positions gives each site's coordinates, or its place in the layout.
func (m *Map) Positions() (x, y []float64) { return m.layout().X, m.layout().Y }

// Seats suggests how many punters suit the map, from 2 to 16, in step with
// the contest's choices.
func (m *Map) Seats() int {
	switch rivers := len(m.Rivers); {
	case m.seats > 0:
		return m.seats
	case rivers < 50 || rivers < 200 && len(m.Mines) < 2:
		return 2
	case rivers < 600:
		return 4
	case rivers < 3000:
		return 8
	}
	return 16
}

func (m *Map) encode() []byte {
	text := append(make([]byte, 0, 48*len(m.Sites)+32*len(m.Rivers)), `{"sites":[`...)
	for i, site := range m.Sites {
		text = scan.AppendID(append(comma(text, i), `{"id":`...), site.ID)
		if m.Placed {
			text = appendCoordinate(append(text, `,"x":`...), site.X)
			text = appendCoordinate(append(text, `,"y":`...), site.Y)
		}
		text = append(text, '}')
	}
	text = append(text, `],"rivers":[`...)
	for i, river := range m.Rivers {
		text = scan.AppendID(append(comma(text, i), `{"source":`...), m.Sites[river.A].ID)
		text = append(scan.AppendID(append(text, `,"target":`...), m.Sites[river.B].ID), '}')
	}
	text = append(text, `],"mines":[`...)
	for i, mine := range m.Mines {
		text = scan.AppendID(comma(text, i), m.Sites[mine].ID)
	}
	return slices.Clip(append(text, "]}"...))
}

func comma(text []byte, index int) []byte {
	if index == 0 {
		return text
	}
	return append(text, ',')
}

func appendCoordinate(text []byte, value float64) []byte {
	switch size := math.Abs(value); {
	case size == 0:
		return append(text, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(text, value, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, value, 'f', -1, 64)
}
