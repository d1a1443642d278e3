package cave

import (
	"cmp"
	"fmt"
	"slices"
)

// Opening is one action of a plan.
type Opening struct {
	// Worker counts from 0.
	Worker int    `json:"worker"`
	Valve  string `json:"valve"`
	// Minute is the one, from 1, that is spent opening the valve.
	Minute int `json:"minute"`
}

// Sort puts a plan in the order in which it happens.
func Sort(plan []Opening) {
	slices.SortStableFunc(plan, func(a, b Opening) int {
		return cmp.Or(cmp.Compare(a.Minute, b.Minute), cmp.Compare(a.Worker, b.Worker))
	})
}

// Check returns what a plan earns, or the first rule that it breaks. It walks
// the rooms themselves, and shares nothing with the solvers.
func (c *Cave) Check(plan []Opening, start, workers, minutes int) (int64, error) {
	plan = slices.Clone(plan)
	Sort(plan)
	at, spent := slices.Repeat([]int{start}, workers), make([]int, workers)
	open := make(map[int]bool)
	var score int64
	for _, opening := range plan {
		worker := opening.Worker
		if worker < 0 || worker >= workers {
			return 0, fmt.Errorf("%s is opened by a worker who does not exist", opening.Valve)
		}
		room, err := c.Find(opening.Valve, 0, "a worker opens")
		if err != nil {
			return 0, err
		}
		switch walk := int(c.Distances(at[worker])[room]); {
		case open[room]:
			return 0, fmt.Errorf("%s is opened twice", opening.Valve)
		case walk == Unreachable:
			return 0, fmt.Errorf("no tunnels lead from %s to %s", c.Rooms[at[worker]].Name, opening.Valve)
		case opening.Minute <= spent[worker]+walk:
			return 0, fmt.Errorf("%s cannot be opened in minute %d, only from minute %d", opening.Valve, opening.Minute, spent[worker]+walk+1)
		case opening.Minute > minutes:
			return 0, fmt.Errorf("%s is opened in minute %d, after the time is up", opening.Valve, opening.Minute)
		}
		open[room], at[worker], spent[worker] = true, room, opening.Minute
		score += c.Rooms[room].Flow * int64(minutes-opening.Minute)
	}
	return score, nil
}
