package main

import (
	"towpath/solver"
	"towpath/solver/amphipod"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/valves"
)

// puzzles lists the problems that `solve` takes.
func puzzles() solver.Catalogue {
	return solver.Catalogue{valves.Problem{}, amphipod.Problem{}}
}

// catalogue lists every problem. The game comes from punter.New.
func catalogue(game punter.Problem) solver.Catalogue { return append(puzzles(), game) }

// readPuzzle reads a FILE argument and says which puzzle it is for.
func (c *console) readPuzzle(path string) (input.Document, solver.Problem, error) {
	doc, err := c.readDocument(path)
	if err != nil {
		return doc, nil, err
	}
	if puzzles().IsRecord(doc) {
		return doc, nil, inFile(path, input.Errorf(0, "this is the log of a run, not a puzzle input; `towpath verify` replays it"))
	}
	for _, problem := range puzzles() {
		if problem.Recognises(doc) {
			return doc, problem, nil
		}
	}
	return doc, nil, inFile(path, input.Errorf(doc.FirstLine(),
		`this is neither a valves input, with lines like "Valve AA has flow rate=0; …", nor the drawing of an amphipod burrow`))
}
