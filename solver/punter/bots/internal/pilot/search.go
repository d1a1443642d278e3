package pilot

import (
	"cmp"
	"math"
	"slices"
)

// branch is a move in the tree of a duel.
//
// Taking a river moves the mean over all deals by half its swing, so a line is
// worth the alternating sum of its swings. That sum is far less noisy than the
// outcome of the deals themselves.
type branch struct {
	river int32
	// swing is the river's when the move is made, and after what the rest of the game is worth to the next mover.
	swing, after float32
	// visits counts the lines through the move.
	visits float32
	// replies lists the heaviest rivers that follow, and pairs counts the pairs of deals behind their swings.
	replies []branch
	pairs   float32
}

// search grows a tree of the heaviest rivers, and returns its root, with the best move first.
func (d *duel) search() *branch {
	d.calibrate()
	root := d.weighRoot()
	for root.pairs >= leastPairs && !d.settled() && !root.decided(d.budget.used()) && d.budget.within(1) {
		d.descend(root, 0)
	}
	slices.SortStableFunc(root.replies, func(a, b branch) int { return cmp.Compare(b.visits, a.visits) })
	return root
}

// weighRoot weighs every river. Where deals are slow that takes all the time, as a tree on poor weights is worse than none.
func (d *duel) weighRoot() *branch {
	root, sums := &branch{}, make([]float32, len(d.lots))
	for {
		pairs := float32(d.weigh(min(64, 4+int(root.pairs))))
		root.pairs += pairs
		for _, river := range d.open {
			sums[river] += pairs * d.worth(river)
		}
		enough := root.pairs >= leastPairs && (d.budget.used() >= rootShare || root.pairs >= mostPairs)
		if enough || root.pairs >= settledPairs && d.settled() || !d.budget.within(1) {
			break
		}
	}
	root.replies = d.heaviest(rootWidth, func(river int32) float32 { return sums[river] / root.pairs })
	return root
}

// decided reports whether the first choice would stand, however the rest of the budget were spent.
func (b *branch) decided(used float64) bool {
	var first, second float32
	for _, reply := range b.replies {
		first, second = max(first, reply.visits), max(second, min(first, reply.visits))
	}
	return len(b.replies) < 2 || b.visits >= mostLines || b.visits >= fewestLines && float64(first-second) > float64(b.visits)*(1-used)/used
}

// heaviest lists the open rivers of most swing, leaving out those far below the first.
func (d *duel) heaviest(most int, swing func(river int32) float32) []branch {
	best := make([]branch, 0, most+1)
	for _, river := range d.open {
		w := swing(river)
		if w <= 0 || len(best) == most && w <= best[most-1].swing {
			continue
		}
		at := len(best)
		for at > 0 && best[at-1].swing < w {
			at--
		}
		best = slices.Insert(best, at, branch{river: river, swing: w})
		best = best[:min(most, len(best))]
	}
	for len(best) > 0 && best[len(best)-1].swing < cutoff*best[0].swing {
		best = best[:len(best)-1]
	}
	return best
}

// descend follows one line from a position to a new leaf, or to a position whose swings deserve more deals.
func (d *duel) descend(from *branch, side int) {
	from.visits++
	switch {
	case from.pairs == 0:
		from.pairs = float32(d.weigh(leafPairs))
		from.replies = d.heaviest(leafWidth, d.worth)
	case len(from.replies) == 0:
		d.budget.spend(len(d.live))
	case from.pairs < leafPairs*refinement*float32(math.Sqrt(float64(from.visits))):
		pairs := float32(d.weigh(leafPairs))
		from.pairs += pairs
		for i := range from.replies {
			reply := &from.replies[i]
			reply.swing += (d.worth(reply.river) - reply.swing) * pairs / from.pairs
		}
	default:
		next := from.choose()
		at := slices.Index(d.open, next.river)
		d.open = slices.Delete(d.open, at, at+1)
		d.lots[next.river] = int16(2*side - 1)
		d.descend(next, 1-side)
		d.open = slices.Insert(d.open, at, next.river)
	}
	from.backUp()
}

// mostVisited returns the reply that the search prefers.
func (b *branch) mostVisited() *branch {
	best := &b.replies[0]
	for i := range b.replies {
		if b.replies[i].visits > best.visits {
			best = &b.replies[i]
		}
	}
	return best
}

// backUp values a position as the mean over the lines through it. The first
// line ends here, and guesses that having the move is worth a share of the heaviest river.
func (b *branch) backUp() {
	var top, sum, lines float32
	for _, reply := range b.replies {
		top = max(top, reply.swing)
		sum += reply.visits * (reply.swing - reply.after)
		lines += reply.visits
	}
	b.after = (sum + tempo*top) / (lines + 1)
}

// choose picks the reply to look into: the best, with a bonus for the heavy and the little tried.
func (b *branch) choose() *branch {
	var lines, after float32
	for _, reply := range b.replies {
		lines += reply.visits
		after += reply.visits * reply.after
	}
	usual := after / max(1, lines)
	urge := exploration * float32(math.Sqrt(float64(lines+1)))
	best, bestScore := 0, float32(math.Inf(-1))
	for i, reply := range b.replies {
		value := reply.swing - (reply.visits*reply.after+usual)/(reply.visits+1)
		if score := value + urge*reply.swing/(1+reply.visits); score > bestScore {
			best, bestScore = i, score
		}
	}
	return &b.replies[best]
}
