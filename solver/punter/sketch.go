package punter

import (
	"math"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/punter/game"
	"towpath/solver/punter/maps"
	"towpath/solver/punter/record"
)

// Sketch implements solver.Problem.
func (Problem) Sketch(log *logs.Log, steps int) (solver.Sketch, error) {
	g, err := record.Read(log)
	if err != nil {
		return solver.Sketch{}, err
	}
	return sketch(g.Map, g.StateAt(steps), solver.Faint), nil
}

// SketchMap draws a map before any move.
func SketchMap(m *maps.Map) solver.Sketch {
	return sketch(m, game.New(m.Map, 1, game.Rules{}), solver.Accent)
}

func sketch(m *maps.Map, state *game.State, freeInk solver.Ink) solver.Sketch {
	x, y := m.Positions()
	width := min(0.016, max(0.001, 0.15/math.Sqrt(float64(len(m.Rivers)))))
	var free, owned, optioned []solver.Line
	for river, ends := range m.Rivers {
		line := func(ink solver.Ink, weight float64) solver.Line {
			return solver.Line{X1: x[ends.A], Y1: y[ends.A], X2: x[ends.B], Y2: y[ends.B], Width: weight * width, Ink: ink}
		}
		switch owner, holder := state.Owner(int32(river)), state.Holder(int32(river)); {
		case owner == game.Nobody:
			free = append(free, line(freeInk, 0.6))
		case holder == game.Nobody:
			owned = append(owned, line(solver.Ink(owner), 1))
		default:
			optioned = append(optioned, line(solver.Ink(owner), 1.6), line(solver.Ink(holder), 0.6))
		}
	}
	drawn := solver.Sketch{Lines: append(append(free, owned...), optioned...)}
	for _, mine := range m.Mines {
		radius := 0.005 + 1.2*width
		drawn.Dots = append(drawn.Dots,
			solver.Dot{X: x[mine], Y: y[mine], Radius: radius, Ink: solver.Strong},
			solver.Dot{X: x[mine], Y: y[mine], Radius: 0.78 * radius, Ink: solver.Gold})
	}
	return drawn
}
