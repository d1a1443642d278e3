package formats

import (
	"fmt"

	"towpath/solver/punter/game"
	"towpath/solver/punter/maps"
)

// readBattleLog reads a log of pankdm's arena. It has no settings or bets, and
// replays rightly with splurges and options on.
func (r *recording) readBattleLog() {
	r.source, r.rules = "pankdm", game.Rules{Splurges: true, Options: true}
	start, movesAt := r.Offset(), -1
	for r.Object("a battle log"); r.Member(); {
		switch key := string(r.Key()); {
		case key == "map" && r.board != nil, key == "moves" && movesAt >= 0:
			r.Failf(r.Offset(), "%q is given twice; a file may hold only one game", key)
		case key == "map":
			r.board = maps.Read(r.Scanner)
		case key == "players":
			r.readPlayers()
		case key == "moves":
			movesAt = r.Offset()
			r.readMoves()
		case key == "scores":
			r.readScores()
		default:
			r.Skip()
		}
	}
	r.End("game")
	r.checkSeats(start)
	if r.board == nil {
		r.Failf(start, `the battle log has no "map"`)
		return
	}
	rivers := len(r.board.Rivers)
	if len(r.turns) != rivers {
		r.Failf(max(movesAt, start), "the game has %d moves, but there must be one for each of its %d rivers", len(r.turns), rivers)
	}
	r.mapFile = fmt.Sprintf("map-of-%d-rivers", rivers)
}

func (r *recording) readPlayers() {
	r.readSeats("players", "id", func() func(*seat) {
		if string(r.Key()) != "name" || r.Peek() != '"' {
			return nil
		}
		name := r.String("a player's name")
		return func(s *seat) { s.name = name }
	})
}

func (r *recording) readMoves() {
	for r.List("the moves"); r.Entry(); {
		t, found := turn{offset: r.Offset()}, 0
		for r.Object("a move"); r.Member(); {
			if kind, isMove := game.KindNamed(string(r.Key())); !isMove {
				r.Skip()
			} else if !r.Null() {
				t.move, _ = r.readMove(kind)
				found++
			}
		}
		if found != 1 {
			r.Failf(t.offset, "a move must be one claim, pass, splurge or option")
		}
		r.turns = append(r.turns, t)
		r.checkLength(len(r.turns))
	}
}
