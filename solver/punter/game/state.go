package game

import (
	"cmp"
	"slices"
)

// Nobody is the owner of a free river, and the holder of an unsold option.
const Nobody = -1

// State is a game in progress. Reading it is safe from many goroutines, as long as none plays.
type State struct {
	board   *Map
	rules   Rules
	turn    int
	owner   []int8
	holder  []int8
	punters []punter
}

type punter struct {
	network *network
	bets    []Bet
	score   int64
	credit  int
	options int
}

// New starts a game. Seats must lie from 1 to MaxSeats.
func New(board *Map, seats int, rules Rules) *State {
	s := &State{board: board, rules: rules, owner: make([]int8, len(board.Rivers)), punters: make([]punter, seats)}
	for river := range s.owner {
		s.owner[river] = Nobody
	}
	s.holder = slices.Clone(s.owner)
	empty := newNetwork(board)
	for seat := range s.punters {
		s.punters[seat].network = empty.clone()
		if rules.Options {
			s.punters[seat].options = len(board.Mines)
		}
	}
	return s
}

// Clone returns a copy that can be played on separately.
func (s *State) Clone() *State {
	twin := *s
	twin.owner, twin.holder, twin.punters = slices.Clone(s.owner), slices.Clone(s.holder), slices.Clone(s.punters)
	for seat, p := range s.punters {
		twin.punters[seat].network, twin.punters[seat].bets = p.network.clone(), slices.Clone(p.bets)
	}
	return &twin
}

// Map returns the board.
func (s *State) Map() *Map { return s.board }

// Rules returns the extensions that are on.
func (s *State) Rules() Rules { return s.rules }

// Seats returns the number of punters.
func (s *State) Seats() int { return len(s.punters) }

// Turn returns how many turns have been played.
func (s *State) Turn() int { return s.turn }

// Mover returns the seat whose turn it is.
func (s *State) Mover() int { return s.turn % len(s.punters) }

// Over reports whether all turns, one for each river, have been played.
func (s *State) Over() bool { return s.turn >= len(s.board.Rivers) }

// TurnsLeft returns how many more turns a seat has, the current one included.
func (s *State) TurnsLeft(seat int) int {
	seats := len(s.punters)
	next := s.turn + (seat-s.Mover()+seats)%seats
	return max(0, len(s.board.Rivers)-next+seats-1) / seats
}

// Owner returns the seat that claimed the river, or Nobody.
func (s *State) Owner(river int32) int { return int(s.owner[river]) }

// Holder returns the seat that bought the river's option, or Nobody.
func (s *State) Holder(river int32) int { return int(s.holder[river]) }

// Uses reports whether the river is part of a seat's network.
func (s *State) Uses(seat int, river int32) bool {
	return s.Owner(river) == seat || s.Holder(river) == seat
}

// CanOption reports whether a seat could buy the river's option.
func (s *State) CanOption(seat int, river int32) bool {
	return s.punters[seat].options > 0 && s.owner[river] != Nobody && s.Owner(river) != seat && s.holder[river] == Nobody
}

// OptionsLeft returns how many options a seat may still buy.
func (s *State) OptionsLeft(seat int) int { return s.punters[seat].options }

// Credit returns what a seat has saved. On its turn it may splurge one river more than that.
func (s *State) Credit(seat int) int { return s.punters[seat].credit }

// Score returns what a seat would score if the game ended now.
func (s *State) Score(seat int) int64 { return s.punters[seat].score }

// Scores returns the score of every seat.
func (s *State) Scores() []int64 {
	scores := make([]int64, len(s.punters))
	for seat := range scores {
		scores[seat] = s.Score(seat)
	}
	return scores
}

// Component returns a site that stands for all those that a seat has joined to this one.
func (s *State) Component(seat int, site int32) int32 { return s.punters[seat].network.root(site) }

// MineScore returns what a seat earns from one entry of Map.Mines, without futures.
func (s *State) MineScore(seat, mine int) int64 {
	network := s.punters[seat].network
	return network.holdings[network.root(s.board.Mines[mine])].worth[mine]
}

// Gain returns what a seat's score would rise by if it had the river, futures included.
func (s *State) Gain(seat int, river int32) int64 {
	p, ends := &s.punters[seat], s.board.Rivers[river]
	a, b := p.network.root(ends.A), p.network.root(ends.B)
	if a == b {
		return 0
	}
	gain := p.network.gain(s.board, a, b)
	for _, bet := range p.bets {
		if from, to := p.network.root(bet.Mine), p.network.root(bet.Site); from == a && to == b || from == b && to == a {
			gain += 2 * bet.Stake
		}
	}
	return gain
}

// Bets returns a seat's accepted futures, by mine id. The caller must not change the slice.
func (s *State) Bets(seat int) []Bet { return s.punters[seat].bets }

// Bet places a seat's futures, once and before the first turn. A bet must lead
// from a mine to a site that is not one, and the last such on each mine counts.
func (s *State) Bet(seat int, futures []Future) {
	if !s.rules.Futures {
		return
	}
	p := &s.punters[seat]
	for _, future := range slices.Backward(futures) {
		mine, okMine := s.board.SiteByID(future.Source)
		site, okSite := s.board.SiteByID(future.Target)
		if !okMine || !okSite || s.board.MineAt(mine) < 0 || s.board.MineAt(site) >= 0 ||
			slices.ContainsFunc(p.bets, func(bet Bet) bool { return bet.Mine == mine }) {
			continue
		}
		distance := int64(max(0, s.board.Distances()[s.board.MineAt(mine)][site]))
		bet := Bet{Future: future, Mine: mine, Site: site, Stake: distance * distance * distance}
		p.bets = append(p.bets, bet)
		p.score -= bet.Stake
	}
	slices.SortFunc(p.bets, func(a, b Bet) int { return cmp.Compare(a.Source, b.Source) })
}
