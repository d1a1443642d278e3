package formats

import (
	"fmt"

	"towpath/solver/punter/game"
	"towpath/solver/punter/internal/scan"
	"towpath/solver/punter/maps"
	"towpath/solver/punter/record"
)

// recording is another program's record of a game, with the scanner that reads it.
type recording struct {
	*scan.Scanner
	title   string
	remarks []string
	source  string
	mapFile string
	// board is nil for a record that only names its map.
	board *maps.Map
	rules game.Rules
	seats []seat
	turns []turn
	// endsUnmarked is set if passes that are not turns may follow the last turn.
	endsUnmarked bool
	// mines are those that the outcomes of the futures list, if any.
	mines []int64
}

type seat struct {
	name    string
	futures []game.Future
	setup   record.Conduct
	// The rest is what the record says of the end.
	score    int64
	scored   bool
	active   *bool
	outcomes map[int64]int64
}

type turn struct {
	move    game.Move
	conduct record.Conduct
	offset  int
}

// seatAt returns a seat by its number, making room for it.
func (r *recording) seatAt(number int64, offset int) *seat {
	if number < 0 || number >= game.MaxSeats {
		r.Failf(offset, "a punter's number must be from 0 to %d, not %d", game.MaxSeats-1, number)
		return &seat{}
	}
	for len(r.seats) <= int(number) {
		r.seats = append(r.seats, seat{})
	}
	return &r.seats[number]
}

// readMove reads the body of a move, and the punter that it names, who need not be the mover.
func (r *recording) readMove(kind game.Kind) (move game.Move, punter int64) {
	move.Kind, punter = kind, -1
	var ends [2]int64
	var hasSource, hasTarget bool
	start := r.Offset()
	for r.Object("a move"); r.Member(); {
		switch string(r.Key()) {
		case "punter":
			punter = r.Int("a punter")
		case "source":
			ends[0], hasSource = r.Int("a move's source"), true
		case "target":
			ends[1], hasTarget = r.Int("a move's target"), true
		case "route":
			for r.List("a route"); r.Entry(); {
				move.Route = append(move.Route, r.Int("a site of a route"))
				r.checkLength(len(move.Route))
			}
		default:
			r.Skip()
		}
	}
	switch {
	case kind == game.Pass:
		move.Route = nil
	case kind == game.Splurge && move.Route == nil:
		r.Failf(start, `a splurge needs a "route"`)
	case kind != game.Splurge && hasSource && hasTarget:
		move.Route = []int64{ends[0], ends[1]}
	case kind != game.Splurge:
		r.Failf(start, `this %s needs a "source" and a "target"`, kind)
	}
	return move, punter
}

// readSeats reads a list of objects that each name a seat under key. Member
// reads another member of one, and returns what to do with it, or nil.
func (r *recording) readSeats(what, key string, member func() func(*seat)) {
	for r.List(what); r.Entry(); {
		start, number := r.Offset(), int64(-1)
		var changes []func(*seat)
		for r.Object("each of the " + what); r.Member(); {
			if string(r.Key()) == key {
				number = r.Int("a punter")
			} else if change := member(); change != nil {
				changes = append(changes, change)
			} else {
				r.Skip()
			}
		}
		if number == -1 {
			r.Failf(start, "this entry of the %s has no %q", what, key)
		}
		for _, change := range changes {
			change(r.seatAt(number, start))
		}
	}
}

func (r *recording) readScores() {
	r.readSeats("scores", "punter", func() func(*seat) {
		if string(r.Key()) != "score" {
			return nil
		}
		start, score := r.Offset(), r.Int("a score")
		return func(s *seat) {
			if s.scored {
				r.Failf(start, "a second score for one punter; is this two games in one file?")
			}
			s.score, s.scored = score, true
		}
	})
}

// checkSeats fails unless every seat has a score, and names those that have no name.
func (r *recording) checkSeats(end int) {
	if len(r.seats) == 0 {
		r.Failf(end, "the game has no punters")
	}
	for number := range r.seats {
		if !r.seats[number].scored {
			r.Failf(end, "the game has no score for punter %d; was it cut short?", number)
		}
		if r.seats[number].name == "" {
			r.seats[number].name = fmt.Sprintf("punter %d", number)
		}
	}
}

// checkLength keeps a huge file from filling the memory with moves.
func (r *recording) checkLength(records int) {
	// A turn may have a timeout and a zombie record too.
	if records > 2*game.MaxRivers+4*game.MaxSeats {
		r.Failf(r.Offset(), "the game is longer than the limit of %d rivers allows", game.MaxRivers)
	}
}
