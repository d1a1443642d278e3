// Package standings turns games' results into a leaderboard, with its
// breakdowns, findings and the games behind each number. It does no I/O, and
// keeps a few dozen bytes of each game.
package standings

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"

	"towpath/solver/arena/rating"
	"towpath/solver/punter/game"
)

// Table is the conditions under which a game is played.
type Table struct {
	Map    string     `json:"map"`
	Rivers int        `json:"rivers"`
	Seats  int        `json:"seats"`
	Rules  game.Rules `json:"rules"`
}

// Result is one game, as a line of a tournament's results. Lists are in seat
// order, and are left out when they would hold only zeros.
type Result struct {
	Game   int    `json:"game"`
	Lineup int    `json:"lineup"`
	Table  int    `json:"table"`
	Run    string `json:"run"`
	// Bots are places in the tournament's list, or rating.Unrated for a filler.
	Bots     []int   `json:"bots"`
	Scores   []int64 `json:"scores,omitempty"`
	Timeouts []int   `json:"timeouts,omitempty"`
	Illegal  []int   `json:"illegal,omitempty"`
	Crashes  []int   `json:"crashes,omitempty"`
	Zombies  []bool  `json:"zombies,omitempty"`
	MeanUS   []int64 `json:"mean_us,omitempty"`
	WorstUS  []int64 `json:"worst_us,omitempty"`
	// US is how long the whole game took.
	US     int64  `json:"us,omitempty"`
	Worker string `json:"worker,omitempty"`
	// Flagged marks a game with timeouts on an overloaded machine.
	Flagged bool `json:"flagged,omitempty"`
	// Error says why a game has no scores.
	Error string `json:"error,omitempty"`
}

// The kinds of fault, in the order of Result.faults.
var faultNames = [...]string{"timeout", "illegal", "crash", "zombie"}

func (r *Result) faults(seat int) [len(faultNames)]int {
	counts := [...]int{at(r.Timeouts, seat), at(r.Illegal, seat), at(r.Crashes, seat), 0}
	if at(r.Zombies, seat) {
		counts[3] = 1
	}
	return counts
}

func at[T any](list []T, i int) (value T) {
	if i < len(list) {
		return list[i]
	}
	return value
}

// Tally counts results. It is not safe for concurrent use.
type Tally struct {
	bots   []string
	filler string
	tables []*tableTally
	pool   rating.Pool
	// extremes counts, by bot, the line-ups in which it was last and first.
	extremes [][2]rating.Extremes

	games   []kept
	seats   []keptSeat
	lineups []lineup
	errors  map[int32]string
	flagged int
}

type kept struct {
	run                      [16]byte
	number, table, firstSeat int32
	// previous is one more than the place of the line-up's game before this one.
	previous        int32
	failed, flagged bool
}

type keptSeat struct {
	score   int64
	worstUS int32
	bot     int16
	points  uint8
	// faults has a bit for each of faultNames.
	faults uint8
}

type lineup struct {
	// last is one more than the place of its newest game.
	last, games int32
	closed      bool
}

type tableTally struct {
	Table
	games int
	bots  []botTally
	// pairs[b][a], for a < b, is seen from a's side.
	pairs [][]*pairTally
}

type botTally struct {
	games, points, wins int
	// halves counts, in halves, the rivals that the bot beat.
	halves, rivals     int
	timedGames         int
	sumMeanUS, worstUS int64
	faults, faultGames [len(faultNames)]int
}

type pairTally struct {
	// outcomes counts losses, ties and wins.
	outcomes [3]int
	sample   rating.Sample
	// openGames and openHalves are scratch space for closing a line-up.
	openGames, openHalves int
}

// New starts an empty tally. Filler names the bot in unrated seats.
func New(filler string) *Tally { return &Tally{filler: filler, errors: map[int32]string{}} }

// AddBot returns the number by which results name a new bot.
func (t *Tally) AddBot(name string) int {
	t.bots, t.extremes = append(t.bots, name), append(t.extremes, [2]rating.Extremes{})
	return len(t.bots) - 1
}

// AddTable returns the number by which results name a new table.
func (t *Tally) AddTable(table Table) int {
	t.tables = append(t.tables, &tableTally{Table: table})
	return len(t.tables) - 1
}

// Len returns how many results have been added, those of failed games included.
func (t *Tally) Len() int { return len(t.games) }

// Failed returns how many of the games have no scores.
func (t *Tally) Failed() int { return len(t.errors) }

func (t *Tally) check(r *Result) error {
	switch {
	case r.Table < 0 || r.Table >= len(t.tables) || r.Lineup < 0 || r.Lineup > r.Game || r.Game > math.MaxInt32:
		return fmt.Errorf("game %d has no such table or line-up", r.Game)
	case len(r.Bots) != t.tables[r.Table].Seats || len(r.Bots) == 0 || r.Error == "" && len(r.Scores) != len(r.Bots):
		return fmt.Errorf("game %d does not have a bot and a score for each seat", r.Game)
	case slices.Min(r.Bots) < rating.Unrated || slices.Max(r.Bots) >= min(len(t.bots), math.MaxInt16):
		return fmt.Errorf("game %d names an unknown bot", r.Game)
	case len(r.Run) != hex.EncodedLen(len(kept{}.run)):
		return fmt.Errorf("game %d names no run", r.Game)
	}
	return nil
}

// Add counts a result, or says why it does not fit.
func (t *Tally) Add(r *Result) error {
	if err := t.check(r); err != nil {
		return err
	}
	g := kept{number: int32(r.Game), table: int32(r.Table), firstSeat: int32(len(t.seats)), failed: r.Error != "", flagged: r.Flagged}
	if _, err := hex.Decode(g.run[:], []byte(r.Run)); err != nil {
		return fmt.Errorf("game %d names no run", r.Game)
	}
	for len(t.lineups) <= r.Lineup {
		t.lineups = append(t.lineups, lineup{})
	}
	l := &t.lineups[r.Lineup]
	g.previous = l.last
	t.games = append(t.games, g)
	l.last, l.games = int32(len(t.games)), l.games+1
	if g.failed {
		t.errors[g.number] = r.Error
		for _, bot := range r.Bots {
			t.seats = append(t.seats, keptSeat{bot: int16(bot)})
		}
	} else {
		t.count(r)
	}
	if int(l.games) == len(r.Bots) {
		t.close(l)
	}
	return nil
}

func (t *Tally) count(r *Result) {
	table := t.tables[r.Table]
	table.games++
	if r.Flagged {
		t.flagged++
	}
	t.pool.Add(r.Lineup, r.Bots, r.Scores)
	for seat, points := range rating.Points(r.Scores) {
		bot, faults := r.Bots[seat], r.faults(seat)
		s := keptSeat{score: r.Scores[seat], worstUS: int32(min(at(r.WorstUS, seat), math.MaxInt32)), bot: int16(bot), points: uint8(points)}
		one := botTally{games: 1, points: points, rivals: len(r.Bots) - 1, sumMeanUS: at(r.MeanUS, seat), worstUS: at(r.WorstUS, seat), faults: faults}
		for kind, count := range faults {
			if count > 0 {
				s.faults, one.faultGames[kind] = s.faults|1<<kind, 1
			}
		}
		t.seats = append(t.seats, s)
		if bot == rating.Unrated {
			continue
		}
		for other, rival := range r.Bots {
			halves := rating.Halves(r.Scores[seat], r.Scores[other])
			if other != seat {
				one.halves += halves
			}
			if bot < rival {
				table.pair(bot, rival).outcomes[halves]++
			}
		}
		if one.halves == 2*one.rivals {
			one.wins = 1
		}
		if len(r.WorstUS) > 0 {
			one.timedGames = 1
		}
		for len(table.bots) <= bot {
			table.bots = append(table.bots, botTally{})
		}
		table.bots[bot].merge(&one)
	}
}

func (b *botTally) merge(other *botTally) {
	b.games += other.games
	b.points += other.points
	b.wins += other.wins
	b.halves += other.halves
	b.rivals += other.rivals
	b.timedGames += other.timedGames
	b.sumMeanUS += other.sumMeanUS
	b.worstUS = max(b.worstUS, other.worstUS)
	for kind := range faultNames {
		b.faults[kind] += other.faults[kind]
		b.faultGames[kind] += other.faultGames[kind]
	}
}

func (t *tableTally) pair(a, b int) *pairTally {
	for len(t.pairs) <= b {
		t.pairs = append(t.pairs, nil)
	}
	if t.pairs[b] == nil {
		t.pairs[b] = make([]*pairTally, b)
	}
	if t.pairs[b][a] == nil {
		t.pairs[b][a] = &pairTally{}
	}
	return t.pairs[b][a]
}
