// Package amphipod is the amphipod puzzle as a Towpath problem: sort a burrow
// of four kinds into their rooms for the least energy.
package amphipod

import (
	"math/rand/v2"
	"net/url"

	"towpath/solver"
	"towpath/solver/amphipod/internal/astar"
	"towpath/solver/amphipod/internal/burrow"
	"towpath/solver/input"
)

const (
	name = "amphipod"
	unit = "energy"
)

// Problem is the puzzle. Its zero value is ready to use.
type Problem struct{}

var _ solver.Problem = Problem{}

// Info describes the puzzle to pages and commands.
func (Problem) Info() solver.Info {
	return solver.Info{
		Name:    name,
		Label:   "Amphipods",
		Accepts: "an amphipod burrow",
		Examples: []solver.Example{{
			Name:  "burrow",
			Title: "Amphipods",
			Blurb: "Sort a burrow for the least energy, then again with its rooms unfolded.",
			Text:  example,
		}},
		Fields: []solver.Field{{Name: "unfold", Label: "Unfold", Hint: "both parts", Choices: []string{"true", "false"}}},
		Methods: []solver.Method{
			{Label: "fast", Options: url.Values{"algorithm": {algorithmFast}}},
			classic(astar.None, astar.Plain),
			classic(astar.None, astar.Blockers),
			classic(astar.Stage1, astar.Blockers),
			classic(astar.Stage2, astar.Blockers),
		},
	}
}

func classic(pruning astar.Pruning, estimate astar.Estimate) solver.Method {
	return solver.Method{
		Label:   params{Algorithm: algorithmAStar, Pruning: pruning, Estimate: estimate}.method(),
		Options: url.Values{"algorithm": {algorithmAStar}, "pruning": {string(pruning)}, "estimate": {string(estimate)}},
	}
}

// example is a shuffle that can be solved both folded and unfolded.
func example() []byte {
	const seed = 1
	board := burrow.Shuffled(contestDepth, rand.New(rand.NewPCG(seed, 0)))
	return []byte(board.Drawing())
}

// Recognises reports whether the document is a drawing of a burrow.
func (Problem) Recognises(doc input.Document) bool { return burrow.Recognises(doc) }
