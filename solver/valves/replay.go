package valves

import (
	"iter"
	"slices"

	"towpath/logs"
	"towpath/solver/input"
	"towpath/solver/valves/internal/cave"
	"towpath/solver/valves/internal/solve"
)

// everyMinuteUpTo is the longest time that is logged minute by minute to its
// end. Past it, one last step stands for all the minutes after the last opening.
const everyMinuteUpTo = 240

// step is one minute of a plan.
type step struct {
	Minute   int      `json:"minute"`
	At       []string `json:"at"`
	Opened   []opened `json:"opened,omitempty"`
	Rate     int64    `json:"rate"`
	Released int64    `json:"released"`
	Score    int64    `json:"score"`
	Advice   bool     `json:"advice,omitempty"`
}

type opened struct {
	Worker int    `json:"worker"`
	Valve  string `json:"valve"`
	Earns  int64  `json:"earns"`
}

// replay tells a legal plan, sorted by time, minute by minute. Workers walk to
// their next valve at once, and wait there if they are early.
func replay(c *cave.Cave, q question, start int, plan []cave.Opening) iter.Seq[step] {
	type errand struct {
		room, minute int
		path         []int
	}
	errands := make([][]errand, q.Workers)
	lastOpening, ends := 0, slices.Repeat([]int{start}, q.Workers)
	for _, opening := range plan {
		room, _ := c.Find(opening.Valve, 0, "") // A legal plan names only rooms of the cave.
		errands[opening.Worker] = append(errands[opening.Worker], errand{room, opening.Minute, c.Path(ends[opening.Worker], room)})
		lastOpening, ends[opening.Worker] = opening.Minute, room
	}
	return func(yield func(step) bool) {
		now := step{At: slices.Repeat([]string{q.Start}, q.Workers)}
		for now.Minute < q.Minutes {
			passed := 1
			if now.Minute >= lastOpening && q.Minutes > everyMinuteUpTo {
				passed = q.Minutes - now.Minute
			}
			now.Minute += passed
			now.Released += now.Rate * int64(passed)
			now.At, now.Opened = slices.Clone(now.At), nil
			for worker, left := range errands {
				switch {
				case len(left) == 0:
				case len(left[0].path) > 0:
					now.At[worker], left[0].path = c.Rooms[left[0].path[0]].Name, left[0].path[1:]
				case left[0].minute == now.Minute:
					room := c.Rooms[left[0].room]
					earns := room.Flow * int64(q.Minutes-now.Minute)
					now.Opened = append(now.Opened, opened{worker, room.Name, earns})
					now.Rate, now.Score, errands[worker] = now.Rate+room.Flow, now.Score+earns, left[1:]
				}
			}
			if !yield(now) {
				return
			}
		}
	}
}

// stepBytes is at least the size of a replay's steps, if no valve is opened after the horizon.
func stepBytes(c *cave.Cave, q question, horizon int) int {
	const fixed, eachOpening = 160, 60
	longest := 0
	for _, room := range c.Rooms {
		longest = max(longest, len(room.Name))
	}
	return min(q.Minutes, max(horizon+2, everyMinuteUpTo))*(fixed+q.Workers*(longest+3)) + solve.MaxValves*(eachOpening+longest)
}

// loggedStep is a step with the line that holds it.
type loggedStep struct {
	step
	line int
}

func readSteps(log *logs.Log) ([]loggedStep, error) {
	var steps []loggedStep
	for event := range log.Of(logs.TypeStep) {
		logged := loggedStep{line: event.Seq + 1}
		if err := event.Decode(&logged.step); err != nil {
			return nil, input.AsError(err)
		}
		steps = append(steps, logged)
	}
	return steps, nil
}
