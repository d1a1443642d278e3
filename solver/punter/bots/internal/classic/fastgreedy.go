package classic

import (
	"context"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

// fastGreedy makes greedy's choices without searching. It keeps the gain of
// every river in a heap, and after each of its own moves values again only the
// rivers whose gain can have changed; a rival's move changes no gain.
//
// A river that leads to a lone site changes in value only when that site is
// joined to something, or when its other end meets more mines. The few rivers
// that lead to a mine or to a longer stretch of the bot's own are its links,
// and are looked at after every move.
type fastGreedy struct {
	noBets
	follower
	seed uint64
	// margin is how much more an option must gain than any claim. It is 0 for the bot that buys none.
	margin int64

	key     uint64
	network *components
	// gains is current for every river on offer. A heap entry that disagrees with it is stale.
	gains           []int64
	claims, options choices
	links           []int32
	isLink          []bool
	changed         []int32
}

func (g *fastGreedy) Move(_ context.Context, at bot.Position) game.Move {
	if at.State.Over() {
		return game.Move{}
	}
	if g.network == nil {
		g.start(at)
	}
	g.catchUp(at.History, func(seat int, river int32) {
		if seat == at.Seat {
			g.join(at, river)
		}
	})
	best := g.bestClaim(at)
	if option := g.bestOption(at); g.margin > 0 && option.gain >= best.gain+g.margin {
		at.Note.Say("The option gains %d, and the best free river %d.", option.gain, best.gain)
		best = option
	}
	if best.gain == 0 {
		best.river = randomFree(at, g.seed)
	}
	if at.Note != nil {
		g.report(at, best)
	}
	move := at.State.Take(best.river)
	if g.margin > 0 && at.State.Rules().Splurges {
		move.Kind = game.Splurge
	}
	return move
}

func (g *fastGreedy) start(at bot.Position) {
	board, bets := at.State.Map(), at.State.Bets(at.Seat)
	if g.margin > 0 {
		bets = nil
	}
	g.key, g.network = bot.Mix(g.seed, uint64(at.Seat)), newComponents(board, bets)
	g.gains, g.isLink = make([]int64, len(board.Rivers)), make([]bool, len(board.Rivers))
	g.catchUp(at.History, func(seat int, river int32) {
		if seat == at.Seat {
			g.network.join(river)
		}
	})
	for mine, site := range board.Mines {
		if component := g.network.of[site]; int(g.network.parts[component].mine) == mine {
			g.changed = g.network.appendSites(g.changed, component)
		}
	}
	g.valueChanged(at)
}

func (g *fastGreedy) join(at bot.Position, river int32) {
	network := g.network
	a, b := network.ends(river)
	if a == b {
		return
	}
	for _, side := range [2][2]int32{{a, b}, {b, a}} {
		if network.hasMine(side[1]) || g.isLone(side[0]) {
			g.changed = network.appendSites(g.changed, side[0])
		}
	}
	network.join(river)
	joined, _ := network.ends(river)
	kept := g.links[:0]
	for _, link := range g.links {
		if from, to := network.ends(link); from == joined || to == joined {
			g.value(link)
		}
		if g.gains[link] > 0 && g.onOffer(at, link) {
			kept = append(kept, link)
		}
	}
	g.links = kept
	g.valueChanged(at)
}

func (g *fastGreedy) isLone(component int32) bool {
	return g.network.parts[component].size == 1 && !g.network.hasMine(component)
}

func (g *fastGreedy) onOffer(at bot.Position, river int32) bool {
	return at.State.Owner(river) == game.Nobody || g.margin > 0 && at.State.CanOption(at.Seat, river)
}

func (g *fastGreedy) valueChanged(at bot.Position) {
	for _, site := range g.changed {
		for _, edge := range g.network.board.Edges(site) {
			if g.onOffer(at, edge.River) {
				g.value(edge.River)
			}
		}
	}
	g.changed = g.changed[:0]
}

func (g *fastGreedy) value(river int32) {
	gain := g.network.gain(river)
	if gain > 0 && gain != g.gains[river] {
		g.claims.push(newChoice(g.key, river, gain))
	}
	g.gains[river] = gain
	if a, b := g.network.ends(river); gain > 0 && !g.isLink[river] && !g.isLone(a) && !g.isLone(b) {
		g.isLink[river], g.links = true, append(g.links, river)
	}
}

// bestClaim also hands to the options every taken river that gains more than the best free one.
func (g *fastGreedy) bestClaim(at bot.Position) choice {
	for ; len(g.claims) > 0; g.claims.pop() {
		switch top := g.claims[0]; {
		case !g.isCurrent(at, top):
		case at.State.Owner(top.river) == game.Nobody:
			return top
		default:
			g.options.push(top)
		}
	}
	return choice{}
}

func (g *fastGreedy) bestOption(at bot.Position) choice {
	for ; len(g.options) > 0; g.options.pop() {
		if g.isCurrent(at, g.options[0]) {
			return g.options[0]
		}
	}
	return choice{}
}

func (g *fastGreedy) isCurrent(at bot.Position, c choice) bool {
	return c.gain == g.gains[c.river] && g.onOffer(at, c.river)
}

// report takes only the tops of the heaps and puts them back, so that notes do not make a game quadratic.
func (g *fastGreedy) report(at bot.Position, best choice) {
	var candidates []choice
	for _, heap := range []*choices{&g.claims, &g.options} {
		first := len(candidates)
		for ; len(*heap) > 0 && len(candidates)-first < reported; heap.pop() {
			if top := (*heap)[0]; g.isCurrent(at, top) {
				candidates = append(candidates, top)
			}
		}
		for _, candidate := range candidates[first:] {
			heap.push(candidate)
		}
	}
	if g.margin > 0 && at.State.Rules().Options {
		at.Note.Number("options left", float64(at.State.OptionsLeft(at.Seat)))
	}
	reportGains(at, best, candidates, func(river int32) int64 { return g.network.winnings(g.network.ends(river)) })
}
