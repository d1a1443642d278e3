package referee

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"towpath/solver/punter/bots"
	"towpath/solver/punter/game"
	"towpath/solver/punter/record"
)

// Past is the opening of a recorded game.
type Past struct {
	// Setups has an entry for every seat.
	Setups []record.Setup
	Steps  []record.Step
	Notes  []record.Note
	// Replaced marks the seats whose new players do not inherit timeouts, nor being a zombie.
	Replaced []bool
	// Next, if set, is played for the first mover.
	Next *game.Move
}

// catchUpTime bounds how long one player is led through its turns one by one.
const catchUpTime = 10 * time.Second

// resume repeats the past in the log, and then tells it to the players.
func (r *referee) resume(ctx context.Context) error {
	said := map[int][]record.Note{}
	for _, note := range r.Past.Notes {
		said[note.Turn] = append(said[note.Turn], note)
	}
	repeatNotes := func(turn int) {
		for _, note := range said[turn] {
			r.sink.Note(note)
		}
	}
	repeatNotes(record.SetupTurn)
	for seat, setup := range r.Past.Setups {
		if r.Past.Replaced[seat] {
			setup.Name = ""
		}
		r.scribe.Setup(seat, setup.Name, setup.Bets(), r.inherit(seat, setup.Conduct))
	}
	for turn, step := range r.Past.Steps {
		repeatNotes(turn)
		r.remember(r.scribe.Play(step.Played(), r.inherit(r.state.Mover(), step.Conduct)))
	}
	if r.Past.Next != nil {
		r.remember(r.scribe.Play(*r.Past.Next, record.Conduct{}))
	}
	for seat := range r.seats {
		if r.seats[seat].out {
			continue
		}
		told := retelling{Game: r.Game, seat: seat, moves: r.moves, hurried: true}
		_, a := told.tell(ctx)
		if err := cmp.Or(ctx.Err(), a.err); err != nil {
			return err
		}
		if a.fatal {
			r.seats[seat].owed = &a
		}
	}
	return nil
}

func (r *referee) inherit(seat int, conduct record.Conduct) record.Conduct {
	if r.Past.Replaced[seat] {
		conduct.Zombie = false
	} else if isTimeout(conduct) {
		r.seats[seat].timeouts++
	}
	r.seats[seat].out = r.seats[seat].out || conduct.Zombie
	return conduct
}

func isTimeout(conduct record.Conduct) bool {
	return conduct.Fault != nil && conduct.Fault.Kind == record.Timeout
}

// Departure is the first point at which a player would not have done what a game records.
type Departure struct {
	// Turn is record.SetupTurn for other bets.
	Turn int `json:"turn"`
	// Instead says in a few words what it would have done.
	Instead string `json:"instead"`
}

// retelling brings one player up to date with a game that it did not play.
//
// The player is prompted on each of its turns, so a bot that did play them ends
// up with the very state that it had. In a hurry, a bot that strays from the
// record misses the rest of its turns instead, and hears of them in one list.
type retelling struct {
	*Game
	seat    int
	moves   []game.Move
	hurried bool
	left    *Departure
}

// tell returns the table after the moves, and a fatal answer if the player fell over.
func (r *retelling) tell(ctx context.Context) (*table, answer) {
	t, player := newTable(r.Game), r.Players[r.seat]
	_, canSkip := player.(skipper)
	skipping := r.hurried && gainsNothing(player, r.Seed)
	var ready answer
	if !skipping {
		if ready = player.setUp(ctx, t, r.seat); ready.fault != nil || ready.err != nil {
			return t, stumble(ready, "in its setup")
		}
	}
	for seat, setup := range r.Past.Setups {
		t.state.Bet(seat, setup.Bets())
	}
	if !skipping && !r.betsAgree(t, ready.futures) {
		r.left = &Departure{Turn: record.SetupTurn, Instead: "place other futures"}
		if inProcess, ok := player.(*builtIn); ok {
			inProcess.retract(t)
			skipping = true
		}
	}
	deadline := time.Now().Add(catchUpTime)
	for turn, move := range r.moves {
		switch {
		case ctx.Err() != nil:
			return t, answer{err: ctx.Err()}
		case t.state.Mover() != r.seat:
		case skipping || canSkip && turn < len(r.Past.Steps) && isTimeout(r.Past.Steps[turn].Conduct):
			miss(player, t)
		default:
			a := player.move(ctx, t)
			if a.fatal {
				return t, stumble(a, fmt.Sprintf("at turn %d", turn))
			}
			strayed := r.compare(t, a, move)
			skipping = r.hurried && canSkip && (strayed || time.Now().After(deadline))
			if skipping && strayed && !isTimeout(record.Conduct{Fault: a.fault}) {
				player.(skipper).retract(t)
			}
		}
		t.remember(t.state.Play(move))
	}
	return t, answer{}
}

// gainsNothing reports whether a player needs only the position.
func gainsNothing(player Player, seed uint64) bool {
	switch p := player.(type) {
	case *Desk:
		return true
	case *builtIn:
		return p.timed || bots.Save(p.create(seed)) == nil
	}
	return false
}

func stumble(a answer, when string) answer {
	if a.fault != nil {
		a.fault.Detail = fmt.Sprintf("while it was told the game so far, %s: %s", when, a.fault.Detail)
	}
	return answer{fault: a.fault, fatal: true, err: a.err}
}

func (r *retelling) betsAgree(t *table, futures []game.Future) bool {
	if !t.Rules.Futures {
		return true
	}
	own := game.New(t.Map, 1, t.Rules)
	own.Bet(0, futures)
	return slices.Equal(own.Bets(0), t.state.Bets(r.seat))
}

// compare notes the first answer that would have had another effect than the recorded move.
func (r *retelling) compare(t *table, a answer, recorded game.Move) (strayed bool) {
	own, other := t.state.Check(a.move), t.state.Check(recorded)
	if slices.Equal(own.Claims, other.Claims) && slices.Equal(own.Options, other.Options) {
		return false
	}
	if r.left == nil {
		instead := a.move.String()
		if a.fault != nil {
			instead = fmt.Sprintf("pass (%s)", a.fault.Detail)
		}
		r.left = &Departure{Turn: t.state.Turn(), Instead: fmt.Sprintf("play %s, not %s", instead, recorded)}
	}
	return true
}
