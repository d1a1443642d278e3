package analysis

import (
	"math"
	"slices"

	"towpath/solver/punter/game"
)

// What crossing a river costs a seat, in options. A closed river costs more than anyone has.
const (
	open   = 0
	priced = 1
	closed = game.MaxMines + 1
	// beyond is the cost of a site that is out of reach.
	beyond = math.MaxInt16
)

// access is the map as one seat can still use it.
type access struct {
	board *game.Map
	bets  []game.Bet
	// cost and owned are by river. Owned includes the rivers that the seat has optioned.
	cost  []int16
	owned []bool
	// options is how many the seat has in hand, and budget the most rivers that it can still acquire.
	options, budget int
}

func (h *history) accessAt(seat, step int) *access {
	rivers := len(h.board.Rivers)
	a := &access{board: h.board, bets: h.state.Bets(seat), cost: make([]int16, rivers), owned: make([]bool, rivers)}
	if h.log.Rules.Options {
		a.options = len(h.board.Mines)
	}
	credit := h.turnsBy(seat, step)
	for _, d := range h.dealsBy(step) {
		switch {
		case d.seat == seat:
			a.cost[d.river], a.owned[d.river] = open, true
			credit--
			if d.option {
				a.options--
			}
		case a.owned[d.river]:
		case d.option:
			a.cost[d.river] = closed
		default:
			a.cost[d.river] = priced
		}
	}
	if a.budget = h.turnsLeft(seat, step); a.budget > 0 && h.log.Rules.Splurges {
		a.budget += credit
	}
	return a
}

// worths fills in what each site is worth if it is joined to a mine. A future
// counts twice its stake, because it turns from lost to won.
func (a *access) worths(worth []int64, mine int) {
	for site, distance := range a.board.Distances()[mine] {
		worth[site] = int64(distance) * int64(distance)
	}
	for _, bet := range a.bets {
		if int(a.board.MineAt(bet.Mine)) == mine {
			worth[bet.Site] += 2 * bet.Stake
		}
	}
}

// floor is the score of a seat that joins nothing.
func (a *access) floor() (score int64) {
	for _, bet := range a.bets {
		score -= bet.Stake
	}
	return score
}

// flood finds the fewest options that lead from one mine to each site within a seat's means.
type flood struct {
	*access
	// spent is by site, and beyond for those out of reach.
	spent []int16
	worth []int64
	// points is the worth of all sites in reach.
	points     int64
	now, later []int32
}

func newFlood(a *access) *flood {
	sites := len(a.board.Sites)
	return &flood{access: a, spent: make([]int16, sites), worth: make([]int64, sites)}
}

func (f *flood) from(mine int) {
	f.worths(f.worth, mine)
	f.restart(mine)
}

func (f *flood) restart(mine int) {
	for site := range f.spent {
		f.spent[site] = beyond
	}
	f.points = 0
	f.lower(f.board.Mines[mine], 0)
}

// lower brings a site's cost down, and with it all that lies behind the site, one option at a time.
func (f *flood) lower(start int32, level int16) {
	spent, cost, options := f.spent, f.cost, int16(f.options)
	now, later := append(f.now[:0], start), f.later[:0]
	if spent[start] == beyond {
		f.points += f.worth[start]
	}
	spent[start] = level
	for ; len(now) > 0; now, later, level = later, now[:0], level+1 {
		for head := 0; head < len(now); head++ {
			if spent[now[head]] != level {
				continue
			}
			for _, edge := range f.board.Edges(now[head]) {
				total := level + cost[edge.River]
				if total >= spent[edge.To] || total > options {
					continue
				}
				if spent[edge.To] == beyond {
					f.points += f.worth[edge.To]
				}
				if spent[edge.To] = total; total == level {
					now = append(now, edge.To)
				} else {
					later = append(later, edge.To)
				}
			}
		}
	}
	f.now, f.later = now, later
}

// way is a route to a site: its last river, and the way that led there.
type way struct {
	site, river, before int32
	options             int16
}

// walk visits sites in order of the fewest rivers that the seat must acquire to
// join them to a start, within its options. A longer way to a site is followed
// too if it spares options. It ends when visit returns false, and returns the
// whole route to that site.
func (a *access) walk(starts []int32, visit func(site int32, rivers int) bool) (route []int32) {
	least := slices.Repeat([]int16{int16(a.options) + 1}, len(a.board.Sites))
	var ways, now, later []way
	for _, site := range starts {
		now = append(now, way{site, none, none, 0})
	}
	for rivers := 0; len(now) > 0; now, later, rivers = later, now[:0], rivers+1 {
		for head := 0; head < len(now); head++ {
			here := now[head]
			if here.options >= least[here.site] {
				continue
			}
			if int(least[here.site]) > a.options && !visit(here.site, rivers) {
				return retrace(ways, here)
			}
			least[here.site], ways = here.options, append(ways, here)
			for _, edge := range a.board.Edges(here.site) {
				switch next := (way{edge.To, edge.River, int32(len(ways) - 1), here.options + a.cost[edge.River]}); {
				case next.options >= least[edge.To]:
				case a.owned[edge.River]:
					now = append(now, next)
				default:
					later = append(later, next)
				}
			}
		}
	}
	return nil
}

func retrace(ways []way, last way) (route []int32) {
	for ; last.before != none; last = ways[last.before] {
		route = append(route, last.river)
	}
	slices.Reverse(route)
	return route
}

// routeOf returns the route that wins a bet with the fewest more rivers, and how many those are, or none.
func (a *access) routeOf(bet game.Bet) (route []int32, needs int) {
	needs = none
	route = a.walk([]int32{bet.Mine}, func(site int32, rivers int) bool {
		if site == bet.Site {
			needs = rivers
		}
		return site != bet.Site
	})
	return route, needs
}

// affords reports whether a route that needs so many rivers can still be finished.
func (a *access) affords(needs int) bool { return needs != none && needs <= a.budget }
