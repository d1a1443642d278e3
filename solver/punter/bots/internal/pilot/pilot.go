// Package pilot is the strongest of the built-in Lambda Punter bots.
package pilot

import (
	"cmp"
	"context"
	"slices"
	"time"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

// Kind describes pilot to the catalogue.
func Kind() bot.Kind {
	return bot.Kind{
		Name:    "pilot",
		Summary: "Plans a network, takes the rivers it would most regret losing, and searches duels",
		About: "The strongest built-in bot. It imagines many ways in which the free rivers could be shared out, " +
			"and takes the river on which most depends. In a crowd it plans the network that it can afford in each; " +
			"in a duel it counts denial in full, searches the heaviest rivers, and solves the endgame exactly.",
		Searches: true,
		Params: []bot.Param{
			bot.Duration("think", 0, "The most time for a move; setup gets ten times that. 0 takes a safe share of the move clock."),
			bot.Integer("iterations", 0, 0, 100_000_000, "The work for a move, in thousands of steps, which makes games repeatable. 0 goes by the clock."),
		},
		New: func(values bot.Values, seed uint64) bot.Bot {
			return &pilot{think: values.Duration("think"), iterations: values.Int("iterations"), seed: seed}
		},
	}
}

// pilot remembers nothing between moves, so it can join a game at any turn.
type pilot struct {
	think      time.Duration
	iterations int
	seed       uint64
}

// candidate is a river with its value.
type candidate struct {
	river int32
	value float32
}

func bestFirst(candidates []candidate) []candidate {
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.river, b.river)) })
	return candidates
}

// Setup bets nothing.
func (p *pilot) Setup(context.Context, bot.Position) []game.Future { return nil }

// Move chooses a river.
func (p *pilot) Move(ctx context.Context, at bot.Position) game.Move {
	candidates := p.think1(at, p.newBudget(ctx, at, 1))
	if len(candidates) == 0 {
		candidates = greedy(at)
	}
	if len(candidates) == 0 {
		return game.Move{}
	}
	for _, c := range candidates[:min(len(candidates), shownCandidates)] {
		at.Note.River(c.river, float64(c.value), "")
	}
	return at.State.Take(candidates[0].river)
}

func (p *pilot) think1(at bot.Position, b *budget) []candidate {
	board := at.State.Map()
	if len(board.Mines) == 0 || !b.affords(4*viewSteps(board)) {
		return nil
	}
	c, random := newChart(at.State, at.Seat, b), at.Rand(p.seed)
	own := c.view(at.Seat, at.State.Bets(at.Seat), b)
	if at.State.Seats() == int(k.duelSeats) && own.moves > own.options {
		d := newDuel(own, c.view(1-at.Seat, nil, b), len(board.Rivers), random, b)
		var candidates []candidate
		for _, move := range d.search() {
			candidates = append(candidates, candidate{move.river, move.worth})
		}
		if len(candidates) > 0 {
			return candidates
		}
	}
	if len(own.links) == 0 && at.State.Seats() <= 2 {
		return nil
	}
	crowd := newCrowd(c, at, own, random, b)
	crowd.foresee()
	return crowd.candidates()
}

// greedy returns the river that earns most at once, or none if no move is legal.
func greedy(at bot.Position) []candidate {
	best := candidate{-1, -1}
	for river := range int32(len(at.State.Map().Rivers)) {
		free := at.State.Owner(river) == game.Nobody
		if free || at.State.CanOption(at.Seat, river) {
			if gain := float32(at.State.Gain(at.Seat, river)); gain > best.value && (free || gain > 0) {
				best = candidate{river, gain}
			}
		}
	}
	if best.river < 0 {
		return nil
	}
	return []candidate{best}
}
