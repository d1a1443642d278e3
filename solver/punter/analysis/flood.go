package analysis

// unseen is what a flood has spent on a site that it has not met. Adding any cost to it does not overflow.
const unseen = 1 << 14

// flood finds the fewest options that lead from one mine to each site within a seat's means.
type flood struct {
	*access
	// spent is by site. The flood goes no further than the fringe, the sites that take one option too many.
	spent  []int16
	fringe int
	worth  []int64
	// points is the worth of all sites in reach.
	points     int64
	now, later []int32
}

func newFlood(a *access) *flood {
	sites := len(a.board.Sites)
	return &flood{access: a, spent: make([]int16, sites), worth: make([]int64, sites)}
}

func (f *flood) reaches(site int32) bool { return int(f.spent[site]) <= f.options }

func (f *flood) from(mine int) {
	f.worths(f.worth, mine)
	f.restart(f.board.Mines[mine])
}

func (f *flood) restart(start int32) {
	for site := range f.spent {
		f.spent[site] = unseen
	}
	f.points, f.fringe = 0, 0
	f.lower(start, 0)
}

// lower brings a site's cost down, and with it all that lies behind the site, one option at a time.
func (f *flood) lower(start int32, level int16) {
	spent, cost, options := f.spent, f.cost, int16(f.options)
	now, later := f.now[:0], f.later[:0]
	now = append(now, start)
	f.settle(start, level, options)
	for ; len(now) > 0 && level <= options; now, later, level = later, now[:0], level+1 {
		for head := 0; head < len(now); head++ {
			if spent[now[head]] != level {
				continue
			}
			for _, edge := range f.board.Edges(now[head]) {
				total := level + cost[edge.River]
				if total >= spent[edge.To] || total > options+1 {
					continue
				}
				if f.settle(edge.To, total, options); total == level {
					now = append(now, edge.To)
				} else {
					later = append(later, edge.To)
				}
			}
		}
	}
	f.now, f.later = now, later
}

func (f *flood) settle(site int32, total, options int16) {
	switch before := f.spent[site]; {
	case before <= options:
	case total > options:
		f.fringe++
	case before == unseen:
		f.points += f.worth[site]
	default:
		f.points += f.worth[site]
		f.fringe--
	}
	f.spent[site] = total
}
