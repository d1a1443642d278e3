// Package bot is the contract between the built-in bots and their catalogue.
package bot

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"time"

	"towpath/solver/punter/game"
)

// Bot plays one seat of one game, and is not safe for concurrent use.
//
// Setup may be skipped, and Move may first be called at any turn, or not on
// every turn: a bot catches up from the history. Once the context is done, or
// the deadline is near, a bot answers at once with the best that it has.
type Bot interface {
	// Setup is called before the first turn, and returns the bot's bets.
	Setup(ctx context.Context, at Position) []game.Future
	// Move is called when the seat is the mover.
	Move(ctx context.Context, at Position) game.Move
}

// Rememberer is a bot that knows something which the position does not hold, such as a plan.
type Rememberer interface {
	// Save returns the bot's memory as small JSON.
	Save() json.RawMessage
	// Restore gives a new bot what Save returned.
	Restore(memory json.RawMessage) error
}

// Position is what a bot is shown.
//
// Futures are secret. Of another seat a bot must not read State.Bets, Score,
// Scores or Gain, nor a turn's Won, Gain or Score; State.MineScore is public.
// Nor may it read a turn's Move or Refusal: the protocol does not relay them as they were.
type Position struct {
	// State must not be changed, nor kept after the call.
	State *game.State
	Seat  int
	// History holds every turn so far, oldest first. Bots read only Seat, Claims and Options.
	History []game.Turn
	// Asked is when the prompt began, if time has since gone on reading it. Zero means now.
	Asked time.Time
	// Deadline is when the referee's clock runs out; the bot keeps its own margin. Zero means no clock.
	Deadline time.Time
	// Note receives the bot's reasoning. It is nil when nobody is listening.
	Note *Note
}

// Key mixes a seed with the seat and turn. A bot that draws all its chances
// from it plays the same whether it lives for a game or for one move.
func (p Position) Key(seed uint64) uint64 {
	return Mix(Mix(seed, uint64(p.Seat)), uint64(p.State.Turn()))
}

// Rand returns the random numbers of this turn; see Key.
func (p Position) Rand(seed uint64) *rand.Rand {
	return rand.New(rand.NewPCG(p.Key(seed), seed))
}

// Mix hashes two numbers into one, with the finaliser of SplitMix64.
func Mix(a, b uint64) uint64 {
	x := a*0xd1342543de82ef95 + (b+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
