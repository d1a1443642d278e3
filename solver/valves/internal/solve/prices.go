package solve

import "math"

// tuner looks for the prices that give the lowest bound, by the volume
// algorithm: from the best prices yet, it raises those of the valves that
// recent relaxed walks opened more than once between them, and lowers the rest.
type tuner struct {
	begun bool
	// centre is the best prices yet, and total their bound.
	centre [64]int64
	total  int64
	// uses is a moving average of how often each valve is opened.
	uses [64]float64
	// pace is the length of a step, as a share of what would close the gap.
	pace     float64
	failures int
}

// tunePrices leaves the best prices that it knows in force, with their table.
func (f *fast) tunePrices(effort int64) {
	t := &f.tuner
	if f.table.cells == nil {
		return
	}
	f.phase = "pricing valves"
	if !t.begun {
		t.begun, t.pace = true, Knob[3]
		f.guessPrices()
		t.centre, t.total = f.price, f.relax(&t.uses)
		f.tighten(f.unscaled(t.total))
		return
	}
	for ; effort > 0 && t.pace > 1e-5 && !f.over(); effort -= f.table.work {
		f.stepPrices()
	}
	if f.price != t.centre {
		f.price = t.centre
		f.fill()
	}
}

// relax returns the bound that the present prices give.
func (f *fast) relax(uses *[64]float64) int64 {
	f.fill()
	total := f.allPrices()
	for _, crew := range f.crews {
		total += int64(crew.size) * f.relaxedWalk(crew, uses)
	}
	if f.monitor.Spend(f.table.work) {
		f.watch(&f.bestPlan, 0)
	}
	return total
}

func (f *fast) stepPrices() {
	t := &f.tuner
	var direction, uses [64]float64
	norm := 1e-9
	for v := range f.valves() {
		if excess := t.uses[v] - 1; excess > 0 || t.centre[v] > 0 {
			direction[v] = excess
			norm += excess * excess
		}
	}
	length := t.pace * float64(t.total-f.scaled(f.best)) / norm
	for v := range f.valves() {
		most := float64(f.weight[v] * int64(f.Minutes))
		f.price[v] = int64(math.Max(0, math.Min(float64(t.centre[v])+length*direction[v], most)))
	}
	total := f.relax(&uses)
	agreement := 0.0
	for v := range f.valves() {
		agreement += direction[v] * (uses[v] - 1)
		t.uses[v] += Knob[4] * (uses[v] - t.uses[v])
	}
	if total < t.total {
		t.centre, t.total, t.failures = f.price, total, 0
		f.tighten(f.unscaled(total))
		if agreement >= 0 {
			t.pace = min(2, t.pace*1.1)
		}
	} else if t.failures++; t.failures >= 10 {
		t.pace, t.failures = t.pace*0.66, 0
	}
}

// guessPrices prices each valve by what the best plan would lose without it.
func (f *fast) guessPrices() {
	for w, worker := range f.Workers {
		valves := f.bestPlan[w].list()
		var after int64
		for _, v := range valves {
			after += f.weight[v]
		}
		at, left := f.place(w), f.Minutes-worker.Spent
		for i, valve := range valves {
			v := int(valve)
			left -= f.minutes(at, v)
			after -= f.weight[v]
			worth := f.weight[v] * int64(left)
			if i+1 < len(valves) {
				next := int(valves[i+1])
				worth -= after * int64(f.minutes(at, v)+f.minutes(v, next)-f.minutes(at, next))
			}
			f.price[v] = int64(Knob[2] * float64(max(0, worth)))
			at = v
		}
	}
}
