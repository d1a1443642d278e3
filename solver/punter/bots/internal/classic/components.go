package classic

import "towpath/solver/punter/game"

// summedSize is the size from which a component keeps its worth to each mine.
// Smaller ones are quick to add up afresh, and too many to give a row each.
const summedSize = 4

const none = -1

// components is one seat's network as a list of components. Every site knows
// its component, so looking one up is a single read; a union relabels the
// smaller side, and can be rolled back.
type components struct {
	board     *game.Map
	distances [][]int32
	bets      []game.Bet
	score     int64

	// of names each site's component by one of its sites, which indexes parts.
	of    []int32
	parts []part
	// nextSite and nextMine thread a component's sites and mines into rings.
	// Swapping two links joins two rings, and swapping them again parts them.
	nextSite, nextMine []int32
	// sums holds a row for each summed component: its worth to every mine.
	sums []int64

	journal []union
	open    int
}

type part struct {
	size int32
	// mine is a position in Map.Mines, and row one in sums. Either may be none.
	mine, row int32
}

type union struct {
	large, small int32
	was          part
	gain         int64
}

// newComponents starts an empty network. Bets are given only for the bot's own seat.
func newComponents(board *game.Map, bets []game.Bet) *components {
	sites := len(board.Sites)
	c := &components{
		board: board, distances: board.Distances(), bets: append([]game.Bet(nil), bets...),
		of: make([]int32, sites), parts: make([]part, sites),
		nextSite: make([]int32, sites), nextMine: make([]int32, len(board.Mines)),
	}
	for site := range int32(sites) {
		c.of[site], c.nextSite[site], c.parts[site] = site, site, part{size: 1, mine: none, row: none}
	}
	for mine, site := range board.Mines {
		c.nextMine[mine] = int32(mine)
		if first := c.parts[site].mine; first == none {
			c.parts[site].mine = int32(mine)
		} else {
			swap(c.nextMine, first, int32(mine))
		}
	}
	for _, bet := range bets {
		c.score -= bet.Stake
	}
	return c
}

// ends returns the components at the two ends of a river.
func (c *components) ends(river int32) (a, b int32) {
	ends := c.board.Rivers[river]
	return c.of[ends.A], c.of[ends.B]
}

// touches reports whether one of the seat's rivers ends at the site.
func (c *components) touches(site int32) bool { return c.parts[c.of[site]].size > 1 }

func (c *components) hasMine(component int32) bool { return c.parts[component].mine != none }

// gain is what the river would add to the score.
func (c *components) gain(river int32) int64 {
	a, b := c.ends(river)
	if a == b || !c.hasMine(a) && !c.hasMine(b) {
		return 0
	}
	return c.earnings(a, b) + c.earnings(b, a) + c.winnings(a, b)
}

// earnings is what the mines of one component would earn from the sites of another.
func (c *components) earnings(component, other int32) (earned int64) {
	first := c.parts[component].mine
	if first == none {
		return 0
	}
	for mine := first; ; {
		earned += c.worth(other, mine)
		if mine = c.nextMine[mine]; mine == first {
			return earned
		}
	}
}

// winnings is what the bets that span two components would add if they were joined.
func (c *components) winnings(a, b int32) (won int64) {
	for _, bet := range c.bets {
		if from, to := c.of[bet.Mine], c.of[bet.Site]; from == a && to == b || from == b && to == a {
			won += 2 * bet.Stake
		}
	}
	return won
}

// worth means nothing for a mine that cannot reach the component, and is then never used.
func (c *components) worth(component, mine int32) (worth int64) {
	if row := c.parts[component].row; row != none {
		return c.sums[row+mine]
	}
	distance := c.distances[mine]
	for site := component; ; {
		worth += int64(distance[site]) * int64(distance[site])
		if site = c.nextSite[site]; site == component {
			return worth
		}
	}
}

// join adds a river, and returns what it gained.
func (c *components) join(river int32) int64 {
	large, small := c.ends(river)
	if large == small {
		return 0
	}
	if c.parts[large].size < c.parts[small].size {
		large, small = small, large
	}
	kept, merged, gain := &c.parts[large], c.parts[small], c.gain(river)
	if c.open > 0 {
		c.journal = append(c.journal, union{large, small, *kept, gain})
	}
	if kept.row == none && kept.size+merged.size >= summedSize {
		row := int32(len(c.sums))
		for mine := range int32(len(c.nextMine)) {
			c.sums = append(c.sums, c.worth(large, mine))
		}
		kept.row = row
	}
	c.addWorth(kept.row, small, 1)
	c.relabel(small, large)
	swap(c.nextSite, large, small)
	kept.size += merged.size
	if kept.mine == none {
		kept.mine = merged.mine
	} else if merged.mine != none {
		swap(c.nextMine, kept.mine, merged.mine)
	}
	c.score += gain
	return gain
}

// begin opens a transaction, and returns the mark that rollback takes. Transactions nest.
func (c *components) begin() (mark int) {
	c.open++
	return len(c.journal)
}

// rollback undoes every join since the mark.
func (c *components) rollback(mark int) {
	for i := len(c.journal) - 1; i >= mark; i-- {
		u := c.journal[i]
		swap(c.nextSite, u.large, u.small)
		c.relabel(u.small, u.small)
		if u.was.mine != none && c.hasMine(u.small) {
			swap(c.nextMine, u.was.mine, c.parts[u.small].mine)
		}
		if row := c.parts[u.large].row; row != u.was.row {
			c.sums = c.sums[:row]
		} else {
			c.addWorth(row, u.small, -1)
		}
		c.parts[u.large] = u.was
		c.score -= u.gain
	}
	c.journal = c.journal[:mark]
	c.open--
}

func (c *components) addWorth(row, component int32, sign int64) {
	if row == none {
		return
	}
	for mine := range int32(len(c.nextMine)) {
		c.sums[row+mine] += sign * c.worth(component, mine)
	}
}

func (c *components) relabel(component, as int32) {
	for site := component; ; {
		c.of[site] = as
		if site = c.nextSite[site]; site == component {
			return
		}
	}
}

func (c *components) appendSites(sites []int32, component int32) []int32 {
	for site := component; ; {
		sites = append(sites, site)
		if site = c.nextSite[site]; site == component {
			return sites
		}
	}
}

func swap(links []int32, i, j int32) { links[i], links[j] = links[j], links[i] }
