package valves

import (
	"encoding/json"
	"math"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/internal/layout"
	"towpath/solver/valves/internal/cave"
)

// board is what a view needs to draw the cave.
type board struct {
	Rooms []boardRoom `json:"rooms"`
}

type boardRoom struct {
	Name    string   `json:"name"`
	Flow    int64    `json:"flow"`
	X       float64  `json:"x"`
	Y       float64  `json:"y"`
	Tunnels []string `json:"tunnels"`
}

func drawBoard(c *cave.Cave) board {
	b := board{Rooms: make([]boardRoom, len(c.Rooms))}
	var edges [][2]int32
	// listedBy keeps a tunnel that is written twice from being drawn twice.
	listedBy := make([]int, len(c.Rooms))
	for i, room := range c.Rooms {
		b.Rooms[i] = boardRoom{Name: room.Name, Flow: room.Flow, Tunnels: []string{}}
		for _, to := range room.Tunnels {
			if listedBy[to] != i+1 {
				listedBy[to] = i + 1
				edges = append(edges, [2]int32{int32(i), to})
				b.Rooms[i].Tunnels = append(b.Rooms[i].Tunnels, c.Rooms[to].Name)
			}
		}
	}
	for i, point := range layout.Graph(len(c.Rooms), edges) {
		b.Rooms[i].X, b.Rooms[i].Y = point.X, point.Y
	}
	return b
}

// Sketch draws the cave, with the tunnels that each worker has walked and the
// valves that it has opened in its colour.
func (Problem) Sketch(log *logs.Log, steps int) (solver.Sketch, error) {
	var b board
	var p params
	if json.Unmarshal(log.Start.Board, &b) != nil || json.Unmarshal(log.Start.Params, &p) != nil {
		return solver.Sketch{}, input.Errorf(1, "the log does not describe a cave")
	}
	minutes, err := readSteps(log)
	if err != nil {
		return solver.Sketch{}, err
	}
	rooms := make(map[string]boardRoom, len(b.Rooms))
	var richest int64
	for _, room := range b.Rooms {
		rooms[room.Name], richest = room, max(richest, room.Flow)
	}
	var sketch solver.Sketch
	unit := 0.06 / math.Sqrt(float64(len(b.Rooms)+8))
	line := func(from, to string, width float64, ink solver.Ink) {
		a, known := rooms[from]
		if z, alsoKnown := rooms[to]; known && alsoKnown && from != to {
			sketch.Lines = append(sketch.Lines, solver.Line{X1: a.X, Y1: a.Y, X2: z.X, Y2: z.Y, Width: width * unit, Ink: ink})
		}
	}
	for _, room := range b.Rooms {
		for _, to := range room.Tunnels {
			line(room.Name, to, 0.9, solver.Faint)
		}
	}
	inks := map[string]solver.Ink{p.Start: solver.Strong}
	var before []string
	for _, minute := range minutes[:max(0, min(steps, len(minutes)))] {
		for worker, at := range minute.At {
			from := p.Start
			if worker < len(before) {
				from = before[worker]
			}
			line(from, at, 1.8, solver.Ink(worker))
		}
		for _, opened := range minute.Opened {
			inks[opened.Valve] = solver.Ink(max(0, opened.Worker))
		}
		before = minute.At
	}
	for _, room := range b.Rooms {
		ink, marked := inks[room.Name]
		if !marked {
			ink = solver.Faint
		}
		if marked || room.Flow > 0 {
			radius := unit * (2 + 2*math.Sqrt(float64(max(0, room.Flow))/float64(max(1, richest))))
			sketch.Dots = append(sketch.Dots, solver.Dot{X: room.X, Y: room.Y, Radius: radius, Ink: ink})
		}
	}
	return sketch, nil
}
