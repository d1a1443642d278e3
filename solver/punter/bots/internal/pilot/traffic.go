package pilot

import (
	"math"
	"slices"

	"towpath/solver/punter/game"
)

// senseTraffic finds, by river, how many rivals can be expected to pass soon. It lets each walk on at
// random from its latest moves, without turning back, so that a narrow way out of a busy place is busiest.
func (c *crowd) senseTraffic() {
	exits := make([]float32, len(c.board.Sites))
	free := make([]link, 0, len(c.board.Rivers))
	for river, ends := range c.board.Rivers {
		if c.state.Owner(int32(river)) == game.Nobody {
			free = append(free, link{ends.A, ends.B, int32(river)})
			exits[ends.A]++
			exits[ends.B]++
		}
	}
	arrived, next := c.walkers(), make([]float32, len(exits))
	// flows holds who crossed each river in the step before, from a to b and from b to a.
	flows := make([][2]float32, len(free))
	for step := 0; step < trafficSteps && !c.budget.late(); step++ {
		wayBack := float32(min(1, step))
		for i, l := range free {
			forth := stamina * (arrived[l.a] - flows[i][1]) / max(1, exits[l.a]-wayBack)
			back := stamina * (arrived[l.b] - flows[i][0]) / max(1, exits[l.b]-wayBack)
			flows[i] = [2]float32{forth, back}
			next[l.b] += forth
			next[l.a] += back
			c.traffic[l.river] += forth + back
		}
		arrived, next = next, arrived
		clear(next)
		c.budget.spend(len(free) / 2)
	}
}

// walkers returns, by site, how many rivals set out from there.
func (c *crowd) walkers() []float32 {
	walkers := make([]float32, len(c.board.Sites))
	history, seats := c.at.History, c.state.Seats()
	for i := max(0, len(history)-trafficRounds*seats); i < len(history); i++ {
		turn := history[i]
		if turn.Seat == c.at.Seat {
			continue
		}
		weight := walker * float32(math.Pow(walkerFade, float64((len(history)-1-i)/seats)))
		for _, river := range slices.Concat(turn.Claims, turn.Options) {
			walkers[c.board.Rivers[river].A] += weight
			walkers[c.board.Rivers[river].B] += weight
		}
	}
	return walkers
}
