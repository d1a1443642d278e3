package protocol

import (
	"fmt"
	"strconv"

	"towpath/solver/punter/game"
)

// Move is a move with the id of the punter that it names.
type Move struct {
	game.Move
	Punter int
}

// kindsByPriority decides between several moves in one message.
var kindsByPriority = [...]game.Kind{game.Claim, game.Pass, game.Splurge, game.Option}

// parseMove returns a pass and the reason if the message holds no usable move.
func parseMove(message object) (move Move, unusable string) {
	for _, kind := range kindsByPriority {
		if body := message[kind.String()]; !body.isNull() {
			return parseMoveBody(kind, body.object())
		}
	}
	return Move{}, "the reply holds no claim, pass, splurge or option"
}

func parseMoveBody(kind game.Kind, body object) (Move, string) {
	punter, ok := body["punter"].integer()
	if !ok {
		return Move{}, fmt.Sprintf(`the %s needs a whole number as "punter"`, kind)
	}
	move := Move{Move: game.Move{Kind: kind}, Punter: int(punter)}
	switch kind {
	case game.Claim, game.Option:
		if move.Route, ok = parseEnds(body); !ok {
			return Move{}, fmt.Sprintf(`the %s needs whole numbers as "source" and "target"`, kind)
		}
	case game.Splurge:
		if move.Route, ok = parseIntegers(body["route"], game.MaxRivers+1); !ok {
			return Move{}, `the splurge needs a list of site ids as "route"`
		}
	}
	return move, ""
}

func parseEnds(body object) ([]int64, bool) {
	source, okSource := body["source"].integer()
	target, okTarget := body["target"].integer()
	return []int64{source, target}, okSource && okTarget
}

func parseIntegers(list value, most int) (numbers []int64, ok bool) {
	for element := range list.elements() {
		number, ok := element.integer()
		if !ok || len(numbers) == most {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, list.isList()
}

// appendMoveMember writes a move without the braces around it.
func appendMoveMember(dst []byte, punter int, move game.Move) []byte {
	dst = append(append(append(dst, '"'), move.Kind.String()...), `":{"punter":`...)
	dst = strconv.AppendInt(dst, int64(punter), 10)
	switch move.Kind {
	case game.Claim, game.Option:
		dst = appendEnds(append(dst, ','), move.Route[0], move.Route[1])
	case game.Splurge:
		dst = appendList(append(dst, `,"route":`...), move.Route, func(dst []byte, _ int, site int64) []byte {
			return strconv.AppendInt(dst, site, 10)
		})
	}
	return append(dst, '}')
}

func appendEnds(dst []byte, source, target int64) []byte {
	dst = strconv.AppendInt(append(dst, `"source":`...), source, 10)
	return strconv.AppendInt(append(dst, `,"target":`...), target, 10)
}

func appendList[T any](dst []byte, items []T, appendItem func(dst []byte, i int, item T) []byte) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, i, item)
	}
	return append(dst, ']')
}

// Listed returns the move list of the prompt that follows history: each
// seat's latest move, in seat order.
func Listed(history []game.Move, seats int) []Move {
	return listedSince(history, seats, len(history)-seats)
}

// ListedAtStop returns the move list that a seat gets with the scores. It
// holds only the moves made after that seat's last turn.
func ListedAtStop(history []game.Move, seats, seat int) []Move {
	sinceOwnTurn := (len(history) - 1 - seat + seats) % seats
	return listedSince(history, seats, len(history)-sinceOwnTurn)
}

func listedSince(history []game.Move, seats, first int) []Move {
	list := make([]Move, seats)
	for seat := range list {
		list[seat].Punter = seat
	}
	for turn := max(0, first); turn < len(history); turn++ {
		list[turn%seats].Move = history[turn]
	}
	return list
}

// InTurnOrder returns the moves of a seat's prompt in the order of play. The
// list may hold several rounds, as it does after timeouts. Opening says that
// the seat has answered no prompt yet, so that some entries stand for nothing.
func InTurnOrder(list []Move, seats, seat int, opening bool) []game.Move {
	var played []game.Move
	for first := true; first || len(list) > 0; first = false {
		round := list[:min(seats, len(list))]
		list = list[len(round):]
		moves := bySeat(round, seats)
		if !first || !opening {
			played = append(played, moves[seat:]...)
		}
		played = append(played, moves[:seat]...)
	}
	return played
}

// bySeat trusts the ids if they are all different, since some servers list
// moves in the order of play. Otherwise it trusts the positions, since the
// official server relays a wrong id as it is.
func bySeat(round []Move, seats int) []game.Move {
	moves := make([]game.Move, seats)
	named := make([]bool, seats)
	for _, move := range round {
		if move.Punter < 0 || move.Punter >= seats || named[move.Punter] {
			clear(moves)
			for seat, move := range round {
				moves[seat] = move.Move
			}
			break
		}
		named[move.Punter], moves[move.Punter] = true, move.Move
	}
	return moves
}
