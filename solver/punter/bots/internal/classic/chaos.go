package classic

import (
	"context"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

type chaos struct {
	noBets
	seed uint64
	// claimed counts the rivers taken in the first so many turns. Only notes need it.
	claimed, turns int
}

func (c *chaos) Move(_ context.Context, at bot.Position) game.Move {
	if at.State.Over() {
		return game.Move{}
	}
	river := randomFree(at, c.seed)
	if at.Note != nil {
		for ; c.turns < len(at.History); c.turns++ {
			c.claimed += len(at.History[c.turns].Claims)
		}
		free := len(at.State.Map().Rivers) - c.claimed
		at.Note.Say("Any free river is as likely as the next.")
		at.Note.Number("free rivers", float64(free))
		at.Note.River(river, 1/float64(free), "its chance of being drawn")
	}
	return at.State.Take(river)
}

// randomFree draws evenly from the free rivers. Drawing until one is free
// needs no list, and costs a whole game of R rivers about R log R draws.
func randomFree(at bot.Position, seed uint64) int32 {
	key, rivers := at.Key(seed), uint64(len(at.State.Map().Rivers))
	for draw := range rivers {
		if river := int32(bot.Mix(key, draw) >> 32 * rivers >> 32); at.State.Owner(river) == game.Nobody {
			return river
		}
	}
	free := appendFree(nil, at.State)
	return free[bot.Mix(key, rivers)%uint64(len(free))]
}
