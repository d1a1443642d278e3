package analysis

import (
	"slices"

	"towpath/solver/punter/game"
)

// brute answers by trying every set of options that a seat could still buy.
type brute struct {
	*game.State
	seat int
	// taken is a free river to treat as a rival's, or none.
	taken int32
}

func (b brute) isFree(river int32) bool { return b.Owner(river) == game.Nobody && river != b.taken }

// eachPurchase visits every set of options within the seat's means.
func (b brute) eachPurchase(bought []int32, from int32, visit func(bought []int32)) {
	visit(bought)
	for river := from; int(river) < len(b.Map().Rivers) && len(bought) < b.OptionsLeft(b.seat); river++ {
		if b.CanOption(b.seat, river) || river == b.taken {
			b.eachPurchase(append(bought, river), river+1, visit)
		}
	}
}

// needs gives, by mine and site, the fewest options and the fewest rivers that join the two, or none.
func (b brute) needs() (options, rivers [][]int) {
	board := b.Map()
	least := func(old, found int) int {
		if old == none || found < old {
			return found
		}
		return old
	}
	for mine, start := range board.Mines {
		options, rivers = append(options, slices.Repeat([]int{none}, len(board.Sites))), append(rivers, slices.Repeat([]int{none}, len(board.Sites)))
		b.eachPurchase(nil, 0, func(bought []int32) {
			for site, lacking := range b.lacking(start, bought) {
				if lacking != none {
					options[mine][site], rivers[mine][site] = least(options[mine][site], len(bought)), least(rivers[mine][site], lacking)
				}
			}
		})
	}
	return options, rivers
}

func (b brute) lacking(start int32, bought []int32) []int {
	lacking := slices.Repeat([]int{none}, len(b.Map().Sites))
	var spread func(site int32, count int)
	spread = func(site int32, count int) {
		if lacking[site] != none && lacking[site] <= count {
			return
		}
		lacking[site] = count
		for _, edge := range b.Map().Edges(site) {
			if b.Uses(b.seat, edge.River) {
				spread(edge.To, count)
			} else if b.isFree(edge.River) || slices.Contains(bought, edge.River) {
				spread(edge.To, count+1)
			}
		}
	}
	spread(start, 0)
	return lacking
}

func (b brute) worth(mine, site int) int64 {
	distance := int64(b.Map().Distances()[mine][site])
	worth := distance * distance
	for _, bet := range b.Bets(b.seat) {
		if int(b.Map().MineAt(bet.Mine)) == mine && int(bet.Site) == site {
			worth += 2 * worth * distance
		}
	}
	return worth
}

func (b brute) ceiling() (total int64) {
	options, _ := b.needs()
	for mine := range options {
		for site, needed := range options[mine] {
			if needed != none {
				total += b.worth(mine, site)
			}
		}
	}
	for _, bet := range b.Bets(b.seat) {
		total -= bet.Stake
	}
	return total
}

// scoreWith scores the seat from scratch, with only the given rivers.
func (b brute) scoreWith(has func(river int32) bool) (total int64) {
	for mine, start := range b.Map().Mines {
		joined := []int32{start}
		for i := 0; i < len(joined); i++ {
			total += b.worth(mine, int(joined[i]))
			for _, edge := range b.Map().Edges(joined[i]) {
				if has(edge.River) && !slices.Contains(joined, edge.To) {
					joined = append(joined, edge.To)
				}
			}
		}
	}
	for _, bet := range b.Bets(b.seat) {
		total -= bet.Stake
	}
	return total
}

func (b brute) gain(river int32) int64 {
	uses := func(r int32) bool { return b.Uses(b.seat, r) }
	return b.scoreWith(func(r int32) bool { return uses(r) || r == river }) - b.scoreWith(uses)
}

func (b brute) budget() int {
	if b.TurnsLeft(b.seat) == 0 || !b.Rules().Splurges {
		return b.TurnsLeft(b.seat)
	}
	return b.TurnsLeft(b.seat) + b.Credit(b.seat)
}

func (b brute) canWin(bet game.Bet) bool {
	_, rivers := b.needs()
	needs := rivers[b.Map().MineAt(bet.Mine)][bet.Site]
	return needs != none && needs <= b.budget()
}
