package referee

import (
	"cmp"
	"context"
	"encoding/json"

	"towpath/solver/punter/game"
	"towpath/solver/punter/internal/notes"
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

// resume repeats the past in the log, and then tells it to the players.
func (r *referee) resume(ctx context.Context) error {
	said := map[int][]record.Note{}
	for _, note := range r.Past.Notes {
		said[note.Turn] = append(said[note.Turn], note)
	}
	repeatNotes := func(turn int) {
		for _, note := range said[turn] {
			event, err := json.Marshal(note)
			if err == nil && note.Player >= 0 && note.Player < len(r.seats) {
				r.seats[note.Player].budget -= notes.Budget(len(event))
				r.sink.Note(encoded(event))
			}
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
		told := retelling{Game: r.Game, seat: seat, moves: r.moves}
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
