package standings

import (
	"cmp"
	"encoding/hex"
	"math"
	"slices"

	"towpath/solver/input"
)

// AnyFault is the Filter.Fault that keeps the games with a fault of any kind.
const AnyFault = "any"

// Filter chooses the games behind a number. A zero field keeps all.
type Filter struct {
	Bot    string `json:"bot,omitempty"`
	Versus string `json:"versus,omitempty"`
	Slice
	// Fault is a kind of fault that Bot, or else anybody, committed.
	Fault string `json:"fault,omitempty"`
	// Only is "wins", "failed" or "flagged".
	Only string `json:"only,omitempty"`
	// Order is "worst" for Bot, which is the default, "best", or "slowest" by
	// its longest move. Without a Bot the newest come first.
	Order string `json:"order,omitempty"`
}

// Game is one game in a list.
type Game struct {
	Game int    `json:"game"`
	Run  string `json:"run"`
	Table
	Players []Player `json:"players"`
	// Focus and Rival are the seats of the filter's bots, or -1.
	Focus   int    `json:"focus"`
	Rival   int    `json:"rival"`
	Flagged bool   `json:"flagged,omitempty"`
	Error   string `json:"error,omitempty"`
	// Pruned says that the log is gone. The tally leaves it false.
	Pruned bool `json:"pruned,omitempty"`
}

// Player is one seat of a game.
type Player struct {
	Bot string `json:"bot"`
	// Number is as in Standing, or -1 for a filler.
	Number  int      `json:"number"`
	Score   int64    `json:"score"`
	Points  int      `json:"points"`
	WorstUS int      `json:"worst_us,omitempty"`
	Faults  []string `json:"faults,omitempty"`
}

// Page is a part of a list of games.
type Page struct {
	Total int    `json:"total"`
	Games []Game `json:"games"`
}

// absent stands for a bot that a filter does not name.
const absent = -2

func (t *Tally) botNamed(name string) (int, error) {
	if name == "" {
		return absent, nil
	}
	if bot := slices.Index(t.bots, name); bot >= 0 {
		return bot, nil
	}
	return 0, input.Errorf(0, "no bot here is called %s%s", input.Quote(name), input.Suggest(name, t.bots))
}

// search is a Filter made ready to run.
type search struct {
	Filter
	bot, versus int
	faults      uint8
	tables      []bool
}

func (t *Tally) prepare(f Filter) (s search, err error) {
	s.Filter = f
	if s.bot, err = t.botNamed(f.Bot); err != nil {
		return s, err
	}
	if s.versus, err = t.botNamed(f.Versus); err != nil {
		return s, err
	}
	for kind, name := range faultNames {
		if f.Fault == name || f.Fault == AnyFault {
			s.faults |= 1 << kind
		}
	}
	switch {
	case f.Fault != "" && s.faults == 0:
		return s, input.Errorf(0, "fault must be timeout, illegal, crash, zombie or any, not %s", input.Quote(f.Fault))
	case f.By != "" && !slices.Contains(dimensions, f.By):
		return s, input.Errorf(0, "by must be map, size, seats or rules, not %s", input.Quote(f.By))
	case !slices.Contains([]string{"", "wins", "failed", "flagged"}, f.Only):
		return s, input.Errorf(0, "only must be wins, failed or flagged, not %s", input.Quote(f.Only))
	case !slices.Contains([]string{"", "worst", "best", "slowest"}, f.Order):
		return s, input.Errorf(0, "order must be worst, best or slowest, not %s", input.Quote(f.Order))
	}
	for _, table := range t.tables {
		s.tables = append(s.tables, f.holds(table.Table))
	}
	return s, nil
}

func seatOf(seats []keptSeat, bot int) int {
	return slices.IndexFunc(seats, func(s keptSeat) bool { return int(s.bot) == bot })
}

// rank returns a key that sorts the game, if the search keeps it.
func (s *search) rank(g *kept, seats []keptSeat) (key float64, kept bool) {
	if !s.tables[g.table] || g.failed != (s.Only == "failed") || s.Only == "flagged" && !g.flagged {
		return 0, false
	}
	focus, rival := seatOf(seats, s.bot), seatOf(seats, s.versus)
	switch {
	case focus < 0 && s.bot != absent, rival < 0 && s.versus != absent:
		return 0, false
	case focus < 0:
		return -float64(g.number), s.faults == 0 || slices.ContainsFunc(seats, func(seat keptSeat) bool { return seat.faults&s.faults != 0 })
	}
	mine, toBeat := seats[focus], int64(math.MinInt64)
	for seat, other := range seats {
		if seat == rival || rival < 0 && seat != focus {
			toBeat = max(toBeat, other.score)
		}
	}
	if s.faults != 0 && mine.faults&s.faults == 0 || s.Only == "wins" && mine.score <= toBeat {
		return 0, false
	}
	// The margin is relative, or large maps would fill both ends of every list.
	key = (float64(mine.score) - float64(toBeat)) / max(1, math.Abs(float64(mine.score)), math.Abs(float64(toBeat)))
	if rival < 0 {
		key += 1000 * ratio(int(mine.points)-1, len(seats)-1)
	}
	switch s.Order {
	case "best":
		key = -key
	case "slowest":
		key = -float64(mine.worstUS)
	}
	return key, true
}

// Games returns a page of the games that a filter keeps.
func (t *Tally) Games(filter Filter, offset, limit int) (Page, error) {
	s, err := t.prepare(filter)
	if err != nil {
		return Page{}, err
	}
	type hit struct {
		key           float64
		number, place int32
	}
	var hits []hit
	for place := range t.games {
		g := &t.games[place]
		if key, kept := s.rank(g, t.seatsOf(g)); kept {
			hits = append(hits, hit{key, g.number, int32(place)})
		}
	}
	slices.SortFunc(hits, func(a, b hit) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return int(a.number - b.number)
	})
	page := Page{Total: len(hits), Games: []Game{}}
	hits = hits[min(offset, len(hits)):]
	for _, h := range hits[:min(limit, len(hits))] {
		page.Games = append(page.Games, t.describe(&t.games[h.place], &s))
	}
	return page, nil
}

func (t *Tally) describe(g *kept, s *search) Game {
	seats, names := t.seatsOf(g), Legend{Bots: t.bots, Filler: t.filler}
	described := Game{
		Game: int(g.number), Run: hex.EncodeToString(g.run[:]), Table: t.tables[g.table].Table,
		Focus: seatOf(seats, s.bot), Rival: seatOf(seats, s.versus), Flagged: g.flagged, Error: t.errors[g.number],
	}
	for _, seat := range seats {
		player := Player{Bot: names.name(int(seat.bot)), Number: int(seat.bot), Score: seat.score, Points: int(seat.points), WorstUS: int(seat.worstUS)}
		for kind, name := range faultNames {
			if seat.faults&(1<<kind) != 0 {
				player.Faults = append(player.Faults, name)
			}
		}
		described.Players = append(described.Players, player)
	}
	return described
}
