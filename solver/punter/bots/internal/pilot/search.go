package pilot

import (
	"cmp"
	"math"
	"slices"
)

// branch is a move in the tree of a duel.
type branch struct {
	river int32
	// worth is the river's swing when the move is made.
	worth float32
	// visits counts the lines through the move, and after sums what they were worth to the next mover.
	visits, after float32
	// replies lists the heaviest rivers that follow, once they have been weighed.
	replies []branch
	// pairs counts the pairs of deals behind the replies' worths.
	pairs float32
}

// value is what the move gains, less what the rival gains from then on. unseen stands in for the latter before any visit.
func (b *branch) value(unseen float32) float32 {
	return b.worth - (b.after+unseen*k.prior)/(b.visits+k.prior)
}

// search grows a tree of the heaviest rivers, and returns the first moves, best first.
//
// Taking a river moves the mean over all deals by half its swing, so a line is
// worth the alternating sum of its swings. That sum is far less noisy than the
// outcome of the deals themselves.
func (d *duel) search() []branch {
	d.calibrate()
	var root branch
	cost := 2 * (d.sides[0].steps() + d.sides[1].steps())
	_ = cost
	d.expandRoot(&root)
	for k.tree > 0 && len(root.replies) > 1 && d.budget.within(1) && root.visits < mostLines {
		d.descend(&root, 0)
	}
	slices.SortStableFunc(root.replies, func(a, b branch) int { return cmp.Compare(b.visits, a.visits) })
	return root.replies
}

func (d *duel) expandRoot(root *branch) {
	sums := make([]float32, len(d.lots))
	limit := float64(k.rootShare)
	if k.tree == 0 {
		limit = 1
	}
	for root.pairs == 0 || root.pairs < mostPairs && d.budget.within(limit) {
		pairs := float32(d.weigh(min(64, 1+int(root.pairs))))
		root.pairs += pairs
		for _, river := range d.open {
			sums[river] += pairs * d.worth(0, river)
		}
	}
	root.replies = d.heaviest(int(k.rootWidth), func(river int32) float32 { return sums[river] / root.pairs })
}

// heaviest lists the open rivers of most worth, leaving out those far below the first.
func (d *duel) heaviest(most int, worth func(river int32) float32) []branch {
	best := make([]branch, 0, most+1)
	for _, river := range d.open {
		w := worth(river)
		if w <= 0 || len(best) == most && w <= best[most-1].worth {
			continue
		}
		at := len(best)
		for at > 0 && best[at-1].worth < w {
			at--
		}
		best = slices.Insert(best, at, branch{river: river, worth: w})
		best = best[:min(most, len(best))]
	}
	for len(best) > 0 && best[len(best)-1].worth < k.cutoff*best[0].worth {
		best = best[:len(best)-1]
	}
	return best
}

// descend follows one line from a position to a new leaf, and returns its worth to the side that moves first.
func (d *duel) descend(from *branch, side int) float32 {
	if from.pairs == 0 {
		from.pairs = float32(d.weigh(int(k.leafPairs)))
		from.replies = d.heaviest(int(k.leafWidth), func(river int32) float32 { return d.worth(side, river) })
		if len(from.replies) == 0 {
			return 0
		}
		return k.tempo * from.replies[0].worth
	}
	if len(from.replies) == 0 {
		d.budget.spend(100)
		return 0
	}
	next := from.choose()
	at := slices.Index(d.open, next.river)
	d.open = slices.Delete(d.open, at, at+1)
	d.lots[next.river] = certain * int16(2*side-1)
	after := d.descend(next, 1-side)
	d.open = slices.Insert(d.open, at, next.river)
	next.visits++
	next.after += after
	if side == 0 && len(d.open) == len(d.live) {
		from.visits++
	}
	return next.worth - after
}

// choose picks the reply to look into: the best, with a bonus for the heavy and the little tried.
func (b *branch) choose() *branch {
	var visits, after float32
	for i := range b.replies {
		visits += b.replies[i].visits
		after += b.replies[i].after
	}
	top := b.replies[0].worth
	unseen := (after + k.tempo*top) / (visits + 1)
	urge := k.explore * float32(math.Sqrt(float64(visits+1)))
	best, bestScore := 0, float32(math.Inf(-1))
	for i := range b.replies {
		reply := &b.replies[i]
		if score := reply.value(unseen) + urge*reply.worth/(1+reply.visits); score > bestScore {
			best, bestScore = i, score
		}
	}
	return &b.replies[best]
}
