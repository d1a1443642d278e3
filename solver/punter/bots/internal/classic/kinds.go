// Package classic holds the bots of the contest report that Towpath grew from.
package classic

import (
	"context"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

// Kinds lists the classic bots, the simplest first.
func Kinds() []bot.Kind {
	return []bot.Kind{
		{Name: "chaos", Summary: "Claims a random free river.", New: func(_ bot.Values, seed uint64) bot.Bot { return &chaos{seed: seed} }},
		{Name: "fast-greedy", Summary: "Claims the river that gains the most at once.", New: func(_ bot.Values, seed uint64) bot.Bot { return &chaos{seed: seed, greedy: true} }},
	}
}

type chaos struct {
	seed   uint64
	greedy bool
}

func (*chaos) Setup(context.Context, bot.Position) []game.Future { return nil }

func (c *chaos) Move(_ context.Context, at bot.Position) game.Move {
	key := at.Key(c.seed)
	best, most, luck := int32(-1), int64(-1), uint64(0)
	for river := range int32(len(at.State.Map().Rivers)) {
		if at.State.Owner(river) != game.Nobody {
			continue
		}
		gain, draw := int64(0), bot.Mix(key, uint64(river))
		if c.greedy {
			gain = at.State.Gain(at.Seat, river)
		}
		if gain > most || gain == most && draw > luck {
			best, most, luck = river, gain, draw
		}
	}
	if best < 0 {
		return game.Move{}
	}
	return at.State.Take(best)
}
