package solve

import (
	"math"
	"math/bits"
)

// subsets solves a small cave outright, in a time that depends on nothing but
// the number of valves. It is the fallback for caves that defeat the bounds.
//
// A hop of d minutes delays every valve from there on by d, so the least total
// delay of a set of valves does not depend on the time of day, and the
// Held-Karp recursion finds it for all sets. A valve that comes too late is
// then charged a loss, but the set without it does at least as well.
type subsets struct {
	*fast
	// delay[s*valves+v] is the least flow-minutes lost in opening s, from just after opening v.
	delay []int64
	// flows is each set's total flow.
	flows []int64
}

const impossible = math.MaxInt64 / 2

// subsetsWork is the effort that solveBySubsets would take, if it can be used at all.
func (f *fast) subsetsWork() (work, bytes int64, ok bool) {
	const mostValves = 22
	valves := f.valves()
	if valves > mostValves {
		return 0, 0, false
	}
	var flow, minutes float64
	for place, hops := range f.hops {
		if place < valves {
			flow += float64(f.flow[place])
		}
		if len(hops) > 0 {
			minutes += float64(hops[len(hops)-1].minutes())
		}
	}
	work = int64(valves*valves) << valves / 128
	if len(f.Workers) > 2 {
		work += int64(math.Pow(3, float64(valves))) * int64(len(f.crews)*len(f.crews)) / 256
	}
	bytes = 8 * int64(valves+1+len(f.crews)+len(f.Workers)) << valves
	return work, bytes, bytes <= f.monitor.Room() && flow*(minutes+float64(f.Minutes)) < impossible/2
}

func (f *fast) solveBySubsets(bytes int64) {
	f.phase = "trying every set of valves"
	f.monitor.Hold(bytes)
	sets := 1 << f.valves()
	s := subsets{fast: f, delay: make([]int64, sets*f.valves()), flows: make([]int64, sets)}
	s.fillDelays()
	// alone[w] is the most that worker w can earn from each set, and teams[w] with the later workers too.
	var alone, teams [MaxWorkers][]int64
	for _, crew := range f.crews {
		earnings := s.alone(crew.first)
		for w := range crew.size {
			alone[crew.first+w] = earnings
		}
	}
	last := len(f.Workers) - 1
	teams[last] = alone[last]
	for w := last - 1; w > 0; w-- {
		teams[w] = make([]int64, sets)
		// If workers are alike, the earlier ones have taken at least the richest valve each.
		for closed, stride := 0, 1<<s.symmetry(w); closed < sets && !f.stopped(); closed += stride {
			teams[w][closed], _ = s.split(set(closed), alone[w], teams[w+1])
		}
	}
	var best plan
	closed := f.all()
	for w := 0; w <= last && !f.stopped(); w++ {
		share := closed
		if w < last {
			_, share = s.split(closed, alone[w], teams[w+1])
		}
		best[w], closed = s.route(w, share, alone[w]), closed^share
	}
	if f.stopped() {
		return
	}
	if score := f.total(&best); score > f.best {
		f.found(&best, score)
	}
	f.tighten(f.best)
}

// symmetry is n if the workers are all alike, and else 0.
func (s *subsets) symmetry(n int) int {
	if len(s.crews) > 1 {
		return 0
	}
	return n
}

func (s *subsets) tick(work int) {
	if s.states++; s.monitor.Spend(int64(work/32 + 1)) {
		s.watch(&s.bestPlan, 0)
	}
}

func (s *subsets) fillDelays() {
	valves := s.valves()
	for open := set(1); open <= s.all() && !s.stopped(); open++ {
		s.flows[open] = s.flows[open&(open-1)] + s.flow[bits.TrailingZeros64(open)]
		for rest := s.all() &^ open; rest != 0; rest &= rest - 1 {
			v := bits.TrailingZeros64(rest)
			s.delay[int(open)*valves+v], _ = s.leastDelay(v, open)
		}
		s.tick(valves * valves / 4)
	}
}

// leastDelay returns the least that opening a set loses from a place on, and the valve to start with.
func (s *subsets) leastDelay(place int, open set) (least int64, first int) {
	least, valves, flow := impossible, s.valves(), s.flows[open]
	costs := s.cost[place*valves:]
	for rest := open; rest != 0; rest &= rest - 1 {
		v := bits.TrailingZeros64(rest)
		if costs[v] == never {
			continue
		}
		if delay := int64(costs[v])*flow + s.delay[int(open&^(1<<v))*valves+v]; delay < least {
			least, first = delay, v
		}
	}
	return least, first
}

// alone returns the most that a worker can earn from each set, opening any of its valves.
func (s *subsets) alone(worker int) []int64 {
	most := make([]int64, len(s.flows))
	left := int64(s.Minutes - s.Workers[worker].Spent)
	for closed := set(1); closed <= s.all() && !s.stopped(); closed++ {
		delay, _ := s.leastDelay(s.place(worker), closed)
		most[closed] = s.flows[closed]*left - delay
		for rest := closed; rest != 0; rest &= rest - 1 {
			most[closed] = max(most[closed], most[closed&^(rest&-rest)])
		}
		s.tick(s.valves())
	}
	return most
}

// split returns the best division of a set between one worker and the others, and that worker's share.
func (s *subsets) split(closed set, own, others []int64) (most int64, share set) {
	richest := closed & -closed * set(s.symmetry(1))
	most = -1
	for rest := closed ^ richest; ; rest = (rest - 1) & (closed ^ richest) {
		if total := own[rest|richest] + others[closed^rest^richest]; total > most {
			most, share = total, rest|richest
		}
		if rest == 0 {
			s.tick(1 << bits.OnesCount64(closed))
			return most, share
		}
	}
}

// route returns the worker's best route through some of its share.
func (s *subsets) route(worker int, share set, most []int64) (r route) {
	for rest := share; rest != 0; rest &= rest - 1 {
		if without := share &^ (rest & -rest); most[without] == most[share] {
			share = without
		}
	}
	for place := s.place(worker); share != 0; share &^= 1 << place {
		_, place = s.leastDelay(place, share)
		r.push(place)
	}
	return r
}
