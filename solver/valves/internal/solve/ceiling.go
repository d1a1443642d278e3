package solve

import "math/bits"

// firstOpenings returns the most minutes that each worker can have left after its first opening.
func (q *Question) firstOpenings() (left [MaxWorkers]int) {
	for w, worker := range q.Workers {
		if hops := q.hops[q.place(w)]; len(hops) > 0 {
			left[w] = q.Minutes - worker.Spent - hops[0].minutes()
		}
	}
	return left
}

// ceiling bounds what the closed valves can earn, if each worker's next opening
// leaves it at most left minutes. It pretends that every later hop is as quick
// as the quickest, and then the richest valve is best given the earliest turn.
func (q *Question) ceiling(closed set, left [MaxWorkers]int) uint64 {
	var total uint64
	for ; closed != 0; closed &= closed - 1 {
		next := 0
		for w := 1; w < len(q.Workers); w++ {
			if left[w] > left[next] {
				next = w
			}
		}
		if left[next] <= 0 {
			break
		}
		high, earns := bits.Mul64(uint64(q.flow[bits.TrailingZeros64(closed)]), uint64(left[next]))
		if total += earns; high != 0 || (total|earns) >= 1<<63 {
			return 1 << 63
		}
		left[next] -= q.quickest
	}
	return total
}

// earliest is the first minute in which any worker can open the valve.
func (q *Question) earliest(valve int) int {
	minute := q.Minutes
	for w, worker := range q.Workers {
		minute = min(minute, worker.Spent+q.minutes(q.place(w), valve))
	}
	return minute
}

// firstBound is the lower of the ceiling and the total if every valve had a
// worker to itself, which reduce has shown to fit in 64 bits.
func (q *Question) firstBound() int64 {
	var apart int64
	for v, flow := range q.flow {
		apart += flow * int64(q.Minutes-q.earliest(v))
	}
	return int64(min(uint64(apart), q.ceiling(q.all(), q.firstOpenings())))
}

// Horizon is the last minute in which any plan without waiting can open a valve that earns.
func (q *Question) Horizon() int {
	minute, fromOrigin := 0, 0
	for w, worker := range q.Workers {
		if hops := q.hops[q.place(w)]; len(hops) > 0 {
			fromOrigin = max(fromOrigin, worker.Spent+hops[len(hops)-1].minutes())
		}
	}
	for _, hops := range q.hops[:q.valves()] {
		if len(hops) > 0 {
			minute += hops[len(hops)-1].minutes()
		}
	}
	return max(0, min(fromOrigin+minute, q.Minutes-1))
}
