package pilot

import (
	"fmt"
	"math"
	"strings"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

// shownCandidates is how many rivers a note values.
const shownCandidates = 12

func explainEndgame(note *bot.Note, river int32, growth int64, positions int) {
	note.Say("Solved the endgame: with best play its lead changes by %+d points, the rival's futures aside.", growth)
	note.Number("positions", float64(positions))
	note.River(river, float64(growth), "change in the lead, exactly")
	note.Intend(river)
}

// explainDuel values rivers by their swing in percentage points. The plan is pilot's side of the line that it expects.
func explainDuel(note *bot.Note, board *game.Map, d *duel, root *branch) {
	if note == nil {
		return
	}
	for _, reply := range root.replies[:min(len(root.replies), shownCandidates)] {
		label := "swing, %"
		if root.visits > 0 {
			label = fmt.Sprintf("swing, %%; lines searched: %.0f", reply.visits)
		}
		note.River(reply.river, rounded(50*reply.swing), label)
	}
	var line []string
	for ply, at := 0, root; len(at.replies) > 0; ply++ {
		at = at.mostVisited()
		if ply%2 == 0 {
			note.Intend(at.river)
		}
		ids := board.Route(at.river)
		line = append(line, fmt.Sprintf("%d-%d", ids[0], ids[1]))
	}
	note.Say("Having %s rather than losing it swings the result by %.1f%%.", line[0], 50*root.replies[0].swing)
	if len(line) > 1 {
		note.Say("Expects %s.", strings.Join(line, ", "))
	}
	if d.settled() {
		note.Say("The deals leave little doubt about the winner, so it thinks no further.")
	}
	note.Number("deals", float64(d.deals))
	note.Number("lines", float64(root.visits))
	note.Number("expected lead", math.Round(d.leads/float64(d.deals)))
}

// explainCrowd values rivers in points. The plan is the network that pilot would build if the rivals left it alone.
func explainCrowd(note *bot.Note, c *crowd, candidates []candidate) {
	if note == nil {
		return
	}
	for i, choice := range candidates[:min(len(candidates), shownCandidates)] {
		label := "denies rivals"
		if choice.planned > 0 {
			label = fmt.Sprintf("regret %.0f, risk %.0f%%, in %.0f%% of plans", choice.regret, 100*min(choice.risk*c.own.harshness, mostRisk), 100*choice.planned)
		}
		if c.state.Owner(choice.river) != game.Nobody {
			label = "option: " + label
		}
		note.River(choice.river, rounded(choice.value), label)
		if ids := c.board.Route(choice.river); i == 0 {
			note.Say("Takes %d-%d (%s).", ids[0], ids[1], label)
		}
	}
	f := c.own
	note.Number("worlds", float64(f.worlds))
	note.Number("expected score", math.Round(float64(f.score()+f.gains/f.worlds)))
	if c.budget.late() {
		return
	}
	f.imagineCalm()
	var mines int
	f.build(c.scheme, func() { mines = max(mines, count(f.joined)) })
	for _, t := range f.plan {
		if t.link >= 0 {
			note.Intend(f.links[t.link].river)
		}
	}
	note.Say("Left alone, it would end with %.0f points (mines joined: %d, options bought: %d).", f.score()+f.gain, mines, f.options-f.optionsLeft)
}

// rounded keeps logs short.
func rounded(value float32) float64 { return math.Round(float64(value)*100) / 100 }
