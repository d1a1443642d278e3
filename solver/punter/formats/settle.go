package formats

import (
	"slices"

	"towpath/solver/punter/game"
	"towpath/solver/punter/record"
)

// entry is a PuntTV record of something that happened, which may or may not be a turn.
type entry struct {
	kind   entryKind
	move   game.Move
	punter int64
	offset int
}

type entryKind int

const (
	moved entryKind = iota
	timedOut
	died
	started
	stopped
)

// settle works out the turns. A move belongs to whoever's turn it is, since
// the server logs the id that the punter claimed to have.
func (r *recording) settle(entries []entry) {
	first := slices.IndexFunc(entries, func(e entry) bool { return e.kind == started })
	logsTimeouts := first >= 0
	if first < 0 {
		first = unmarkedStart(entries)
	}
	r.endsUnmarked = true
	late := make([]bool, len(r.seats))
	for i, e := range entries {
		playing := i >= first && r.endsUnmarked
		mover := len(r.turns) % len(r.seats)
		switch {
		case e.kind == started && i != first, e.kind == stopped && !playing:
			r.Failf(e.offset, `this "gameplay" record is out of place; is this two games in one file?`)
		case e.kind == started:
		case e.kind == stopped:
			r.endsUnmarked = false
		case e.kind == moved && playing:
			r.turns = append(r.turns, turn{move: e.move, offset: e.offset, conduct: timeoutIf(late[mover])})
			late[mover] = false
		case e.kind == moved && i >= first && e.move.Kind == game.Pass:
			// An early server logged a pass for each zombie after the end.
		case e.kind == moved:
			r.Failf(e.offset, `this move lies outside "gameplay"`)
		case e.punter < 0 || e.punter >= int64(len(r.seats)):
			r.Failf(e.offset, "the game has no punter %d", e.punter)
		case e.kind == timedOut:
			late[e.punter] = true
		default:
			// A zombie record is a turn only if it names the punter whose turn it is.
			if playing && int(e.punter) == mover {
				r.turns = append(r.turns, turn{offset: e.offset})
			}
			conduct := r.latestConduct(int(e.punter))
			if conduct.Zombie = true; late[e.punter] {
				conduct.Fault = timeoutIf(true).Fault
			} else if logsTimeouts && conduct.Fault == nil {
				conduct.Fault = &record.Fault{Kind: record.Crash, Detail: "it exited, disconnected or sent an unreadable reply"}
			}
			late[e.punter] = false
		}
	}
}

func timeoutIf(late bool) record.Conduct {
	if !late {
		return record.Conduct{}
	}
	return record.Conduct{Fault: &record.Fault{Kind: record.Timeout, Detail: "no reply in time"}}
}

// latestConduct is that of a seat's latest turn, or else of its setup.
func (r *recording) latestConduct(seat int) *record.Conduct {
	if len(r.turns) <= seat {
		return &r.seats[seat].setup
	}
	last := len(r.turns) - 1
	return &r.turns[last-(last-seat)%len(r.seats)].conduct
}

// unmarkedStart finds the first turn of a game without "gameplay" records. If
// the first move is punter k's, the zombies 0 to k-1 just before it were turns.
func unmarkedStart(entries []entry) int {
	first := slices.IndexFunc(entries, func(e entry) bool { return e.kind == moved })
	if first < 0 {
		return 0
	}
	start := first
	for seat := entries[first].punter - 1; seat >= 0; seat-- {
		if start--; start < 0 || entries[start].kind != died || entries[start].punter != seat {
			return first
		}
	}
	return start
}
