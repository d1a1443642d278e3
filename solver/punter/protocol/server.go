package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"towpath/solver/punter/game"
)

// Greet reads a punter's handshake, and returns its name and the answer.
func Greet(payload []byte) (name string, answer []byte, err error) {
	message, err := parseObject(payload)
	if err != nil {
		return "", nil, err
	}
	me := message["me"]
	if me == nil || me[0] != '"' {
		return "", nil, fmt.Errorf(`expected the handshake {"me":"name"}, found %s`, excerpt(payload))
	}
	return unquote(me), append(append([]byte(`{"you":`), me...), '}'), nil
}

// appendMap writes a map as punters get it, with the lower id of each river as its source.
func appendMap(dst []byte, board *game.Map, coordinates bool) []byte {
	dst = appendList(append(dst, `{"sites":`...), board.Sites, func(dst []byte, _ int, site game.Site) []byte {
		dst = strconv.AppendInt(append(dst, `{"id":`...), site.ID, 10)
		if coordinates {
			dst = appendFloat(append(appendFloat(append(dst, `,"x":`...), site.X), `,"y":`...), site.Y)
		}
		return append(dst, '}')
	})
	dst = appendList(append(dst, `,"rivers":`...), board.Rivers, func(dst []byte, _ int, river game.River) []byte {
		a, b := board.Sites[river.A].ID, board.Sites[river.B].ID
		return append(appendEnds(append(dst, '{'), min(a, b), max(a, b)), '}')
	})
	dst = appendList(append(dst, `,"mines":`...), board.Mines, func(dst []byte, _ int, mine int32) []byte {
		return strconv.AppendInt(dst, board.Sites[mine].ID, 10)
	})
	return append(dst, '}')
}

// AsSent returns the map that a punter reads from the setup. Sites and rivers keep their numbers.
func AsSent(board *game.Map) (*game.Map, error) {
	sites := make([]game.Site, len(board.Sites))
	for i, site := range board.Sites {
		sites[i].ID = site.ID
	}
	rivers := make([][2]int64, len(board.Rivers))
	for i, river := range board.Rivers {
		a, b := sites[river.A].ID, sites[river.B].ID
		rivers[i] = [2]int64{min(a, b), max(a, b)}
	}
	mines := make([]int64, len(board.Mines))
	for i, mine := range board.Mines {
		mines[i] = sites[mine].ID
	}
	return game.NewMap(sites, rivers, mines)
}

// AppendSetup writes the message that opens a game.
func AppendSetup(dst []byte, setup Setup) []byte {
	dst = fmt.Appendf(dst, `{"punter":%d,"punters":%d,"map":`, setup.Seat, setup.Seats)
	dst = appendMap(dst, setup.Map, setup.Coordinates)
	var settings []string
	if setup.Rules.Splurges {
		settings = append(settings, `"splurges":true`)
	}
	if setup.Rules.Options {
		settings = append(settings, `"options":true`)
	}
	if setup.Rules.Futures {
		settings = append(settings, `"futures":true`)
	}
	if len(settings) > 0 {
		dst = fmt.Appendf(dst, `,"settings":{%s}`, strings.Join(settings, ","))
	}
	return append(dst, '}')
}

// AppendPrompt asks for a move. A nil state is left out, as in online mode.
func AppendPrompt(dst []byte, moves []Move, state []byte) []byte {
	dst = append(openWithState(dst, state), `"move":{"moves":`...)
	return append(appendMoves(dst, moves), "}}"...)
}

// AppendStop writes the message that ends a game. Only offline mode has a state and teams.
func AppendStop(dst []byte, moves []Move, scores []int64, teams []string, state []byte) []byte {
	dst = append(openWithState(dst, state), `"stop":{"moves":`...)
	dst = append(appendMoves(dst, moves), `,"scores":`...)
	dst = appendList(dst, scores, func(dst []byte, seat int, score int64) []byte {
		dst = fmt.Appendf(dst, `{"punter":%d,"score":%d`, seat, score)
		if teams != nil {
			dst = appendString(append(dst, `,"team":`...), teams[seat])
		}
		return append(dst, '}')
	})
	return append(dst, "}}"...)
}

// AppendTimeout tells an online punter that it missed the limit.
func AppendTimeout(dst []byte, limit time.Duration) []byte {
	return append(appendFloat(append(dst, `{"timeout":`...), limit.Seconds()), '}')
}

// appendFloat always writes a point, which punters in typed languages rely on.
func appendFloat(dst []byte, number float64) []byte {
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return append(dst, text...)
}

func openWithState(dst, state []byte) []byte {
	if state == nil {
		return append(dst, '{')
	}
	return append(append(append(dst, `{"state":`...), state...), ',')
}

func appendMoves(dst []byte, moves []Move) []byte {
	return appendList(dst, moves, func(dst []byte, _ int, move Move) []byte {
		return append(appendMoveMember(append(dst, '{'), move.Punter, move.Move), '}')
	})
}

func appendString(dst []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return append(dst, quoted...)
}

// Reply is a punter's answer to the setup or to a prompt.
type Reply struct {
	Futures []game.Future
	Move    game.Move
	// Unusable says why the answer to a prompt holds no move, and so is a pass.
	Unusable string
	// State shares the payload's bytes. It is "null" if the punter sent none,
	// and nil if the payload is not even an object.
	State []byte
}

// ParseReady reads the answer to the setup. An error makes the punter a zombie.
func ParseReady(payload []byte, rules game.Rules) (Reply, error) {
	message, err := parseObject(payload)
	if err != nil {
		return Reply{}, err
	}
	if _, ok := message["ready"].integer(); !ok {
		return Reply{}, fmt.Errorf(`the answer to the setup needs a whole number as "ready": %s`, excerpt(payload))
	}
	reply := Reply{State: stateOf(message)}
	futures := message["futures"]
	if !rules.Futures || futures.isNull() {
		return reply, nil
	}
	if !futures.isList() {
		return Reply{}, errors.New(`"futures" must be a list`)
	}
	for future := range futures.elements() {
		ends, ok := parseEnds(future.object())
		if !ok {
			return Reply{}, fmt.Errorf(`a future needs whole numbers as "source" and "target": %s`, excerpt(future))
		}
		reply.Futures = append(reply.Futures, game.Future{Source: ends[0], Target: ends[1]})
	}
	return reply, nil
}

// ParseMove reads the answer to a prompt. An error makes the punter a zombie.
func ParseMove(payload []byte) (Reply, error) {
	message, err := parseObject(payload)
	if err != nil {
		return Reply{}, err
	}
	move, unusable := parseMove(message)
	return Reply{Move: move.Move, Unusable: unusable, State: stateOf(message)}, nil
}

func stateOf(message object) []byte {
	if message != nil && message["state"] == nil {
		return []byte("null")
	}
	return message["state"]
}
