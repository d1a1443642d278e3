package classic

import (
	"context"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

// noBets is the setup of a bot that places no futures.
type noBets struct{}

func (noBets) Setup(context.Context, bot.Position) []game.Future { return nil }

// follower remembers how much of the history a bot has seen.
type follower struct{ seen int }

// catchUp reports each river claimed or optioned since the last call, those inside splurges too.
func (f *follower) catchUp(history []game.Turn, acquired func(seat int, river int32)) {
	for i := f.seen; i < len(history); i++ {
		turn := &history[i]
		for _, river := range turn.Claims {
			acquired(turn.Seat, river)
		}
		for _, river := range turn.Options {
			acquired(turn.Seat, river)
		}
	}
	f.seen = len(history)
}

// appendFree lists the free rivers in order. A game that is not over always
// has one, because no more rivers can be taken than turns were played.
func appendFree(free []int32, state *game.State) []int32 {
	for river := range int32(len(state.Map().Rivers)) {
		if state.Owner(river) == game.Nobody {
			free = append(free, river)
		}
	}
	return free
}
