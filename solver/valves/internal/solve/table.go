package solve

import "unsafe"

// Past these sizes a table would cost more than it could save.
const (
	maxRows      = 1 << 14
	maxTableWork = 1 << 24
)

// table answers a relaxed question: the most profit from opening valve v in
// minute m and walking on, if valves may be opened again, though not by going
// straight back. That is at least the profit of any true route from there.
type table struct {
	// cells[m*valves+v] is nil if the table would be too large.
	cells []cell
	// last is the last minute in which a valve can be opened.
	last     int
	earliest [64]int32
	// work is what filling the table costs, in the measure of effort.
	work int64
}

// cell holds the best profit, and the best with a different next valve. The low
// six bits of each name that next valve, or none; they only ever round it up.
type cell struct{ best, second int64 }

const nextBits = 63

func (t *table) allocate(f *fast) {
	valves, rows := f.valves(), t.last+1
	t.work = int64(rows*valves*valves/64 + 1)
	if rows > maxRows || rows*valves*valves > maxTableWork || int64(rows*valves)*int64(unsafe.Sizeof(cell{})) > f.monitor.Room() {
		return
	}
	t.cells = make([]cell, rows*valves)
	f.monitor.Hold(int64(len(t.cells)) * int64(unsafe.Sizeof(cell{})))
	for v := range valves {
		t.earliest[v] = int32(f.earliest(v))
	}
}

// fill works backwards from the last minute, under the present prices.
func (f *fast) fill() {
	f.tally.tables++
	t, valves := &f.table, f.valves()
	for minute := t.last; minute > 0; minute-- {
		later := t.cells[minute*valves:]
		for v, hops := range f.hops[:valves] {
			if minute < int(t.earliest[v&63]) {
				continue
			}
			onward := choose(later, hops, valves, int64(v))
			own := f.weight[v&63]*int64(f.Minutes-minute) - f.price[v&63]
			own = (own + nextBits) &^ nextBits
			later[v] = cell{onward.best + own, onward.second + own}
		}
	}
}

// choose returns the two best ways on from a place, whose minute is the first row of later.
func choose(later []cell, hops []hop, valves int, from int64) cell {
	best, second := int64(none), int64(none)
	for _, hop := range hops {
		at := hop.minutes()*valves + hop.valve()
		if uint(at) >= uint(len(later)) {
			break
		}
		profit, other := later[at].best, later[at].second
		if profit&nextBits == from {
			profit = other
		}
		profit = profit&^nextBits | int64(hop.valve())
		second = max(second, min(best, profit))
		best = max(best, profit)
	}
	return cell{best, second}
}

// relaxedWalk returns the most profit that the table allows a crew's worker, and
// adds the crew's size to the uses of each valve on that walk.
func (f *fast) relaxedWalk(c crew, uses *[64]float64) int64 {
	const nowhere = -1
	place, minute, from := f.place(c.first), f.Workers[c.first].Spent, nowhere
	if minute >= f.table.last {
		return 0
	}
	here := choose(f.table.cells[minute*f.valves():], f.hops[place], f.valves(), nowhere)
	profit := here.best &^ nextBits
	for {
		next := int(here.best & nextBits)
		if next == from {
			next = int(here.second & nextBits)
		}
		if next == none {
			return profit
		}
		uses[next] += float64(c.size)
		minute += f.minutes(place, next)
		if from = place; from >= f.valves() {
			from = nowhere
		}
		place, here = next, f.table.cells[minute*f.valves()+next]
	}
}
