package protocol

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"towpath/solver/punter/game"
)

// Setup is what a punter is told before the game.
type Setup struct {
	Seat, Seats int
	Map         *game.Map
	Rules       game.Rules
	// Coordinates adds those of the sites, which the judges did not send.
	Coordinates bool
}

// RequestKind is a kind of message from the server.
type RequestKind uint8

// The messages that a server sends.
const (
	IsGreeting RequestKind = iota
	IsSetup
	IsPrompt
	IsTimeout
	IsStop
)

// Request is a message from the server.
type Request struct {
	Kind  RequestKind
	Setup Setup
	Moves []Move
	// Scores come with the stop, by seat.
	Scores []int64
	// Limit comes with a timeout.
	Limit time.Duration
	// State shares the payload's bytes, and is nil if the message has none.
	State []byte
}

// AppendHello writes a punter's handshake.
func AppendHello(dst []byte, name string) []byte {
	return append(appendString(append(dst, `{"me":`...), name), '}')
}

// AppendReady answers the setup. A nil state is left out.
func AppendReady(dst []byte, seat int, futures []game.Future, state []byte) []byte {
	dst = fmt.Appendf(dst, `{"ready":%d`, seat)
	if len(futures) > 0 {
		dst = appendList(append(dst, `,"futures":`...), futures, func(dst []byte, _ int, future game.Future) []byte {
			return append(appendEnds(append(dst, '{'), future.Source, future.Target), '}')
		})
	}
	return closeWithState(dst, state)
}

// AppendMove answers a prompt. A nil state is left out.
func AppendMove(dst []byte, seat int, move game.Move, state []byte) []byte {
	return closeWithState(appendMoveMember(append(dst, '{'), seat, move), state)
}

func closeWithState(dst, state []byte) []byte {
	if state != nil {
		dst = append(append(dst, `,"state":`...), state...)
	}
	return append(dst, '}')
}

// ParseRequest reads any message from a server.
func ParseRequest(payload []byte) (Request, error) {
	message, err := parseObject(payload)
	if err != nil {
		return Request{}, err
	}
	request := Request{State: message["state"]}
	switch {
	case !message["map"].isNull():
		request.Kind = IsSetup
		request.Setup, err = parseSetup(message)
	case !message["move"].isNull():
		request.Kind, request.Moves = IsPrompt, parseMoves(message["move"].object())
	case !message["stop"].isNull():
		stop := message["stop"].object()
		request.Kind, request.Moves, request.Scores = IsStop, parseMoves(stop), parseScores(stop["scores"])
	case !message["timeout"].isNull():
		seconds, _ := strconv.ParseFloat(string(message["timeout"]), 64)
		request.Kind, request.Limit = IsTimeout, time.Duration(seconds*float64(time.Second))
	case message["you"] == nil:
		err = fmt.Errorf("not a message of the protocol: %s", excerpt(payload))
	}
	return request, err
}

func parseSetup(message object) (Setup, error) {
	seat, okSeat := message["punter"].integer()
	seats, okSeats := message["punters"].integer()
	if !okSeat || !okSeats || seat < 0 || seat >= seats || seats > game.MaxSeats {
		return Setup{}, fmt.Errorf(`the setup needs "punters" from 1 to %d, and a "punter" below that`, game.MaxSeats)
	}
	board, err := parseMap(message["map"].object())
	settings := message["settings"].object()
	isOn := func(name string) bool { return string(settings[name]) == "true" }
	rules := game.Rules{Futures: isOn("futures"), Splurges: isOn("splurges"), Options: isOn("options")}
	return Setup{Seat: int(seat), Seats: int(seats), Map: board, Rules: rules}, err
}

func parseMap(board object) (*game.Map, error) {
	var sites []game.Site
	for site := range board["sites"].elements() {
		id, ok := site.object()["id"].integer()
		if !ok {
			return nil, fmt.Errorf("a site of the map has no id: %s", excerpt(site))
		}
		sites = append(sites, game.Site{ID: id})
	}
	var rivers [][2]int64
	for river := range board["rivers"].elements() {
		ends, ok := parseEnds(river.object())
		if !ok {
			return nil, fmt.Errorf("a river of the map lacks an end: %s", excerpt(river))
		}
		rivers = append(rivers, [2]int64(ends))
	}
	mines, ok := parseIntegers(board["mines"], game.MaxSites)
	if !ok {
		return nil, errors.New("the map has no list of mines")
	}
	return game.NewMap(sites, rivers, mines)
}

// parseMoves reads what it cannot use as a pass, which keeps the list's positions.
func parseMoves(body object) (moves []Move) {
	for entry := range body["moves"].elements() {
		move, _ := parseMove(entry.object())
		moves = append(moves, move)
	}
	return moves
}

func parseScores(list value) (scores []int64) {
	for entry := range list.elements() {
		fields := entry.object()
		seat, ok := fields["punter"].integer()
		if !ok || seat < 0 || seat >= game.MaxSeats {
			continue
		}
		for len(scores) <= int(seat) {
			scores = append(scores, 0)
		}
		scores[seat], _ = fields["score"].integer()
	}
	return scores
}
