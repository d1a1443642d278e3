// Package fast sorts a burrow by a best-first search over its detours.
package fast

import (
	"math/bits"
	"slices"

	"towpath/solver/amphipod/internal/burrow"
	"towpath/solver/internal/search"
)

type node struct {
	at     position
	spent  int32
	left   int32
	parent int32
	move   parking
}

type searcher struct {
	puzzle
	bounder         bounder
	board           burrow.Board
	monitor         *search.Monitor
	nodes           []node
	index           map[position]int32
	queue           queue
	best            int32
	floor           int32
	expanded, evals int64
}

// Solve finds the cheapest way to sort a burrow, or proves that there is none.
func Solve(board burrow.Board, monitor *search.Monitor) burrow.Solution {
	s := searcher{puzzle: reduce(board), board: board, monitor: monitor, best: -1, index: map[position]int32{}}
	s.bounder.init(&s.puzzle)
	s.offer(s.start, 0, -1, parking{})
	solution := burrow.Solution{}
	for len(s.queue) > 0 {
		total, i := s.queue.pop()
		n := s.nodes[i]
		if total != n.spent+n.left {
			continue
		}
		s.floor = max(s.floor, total)
		if n.at == 0 {
			s.best = i
			break
		}
		if monitor.Tick() {
			if monitor.Due() {
				b := board
				_, spent := replay(&b, s.parkingsTo(i))
				monitor.Record(search.Sample{States: s.expanded, Bound: new(int64(s.unavoidable) + int64(s.floor)), State: burrow.Snapshot{Cells: b.Cells(), Spent: spent, Estimate: s.unavoidable + int(total)}})
			}
			if solution.Stopped = monitor.Stopped(); solution.Stopped != "" {
				break
			}
		}
		s.expanded++
		occupied := taken(n.at.hall())
		for room := range rooms {
			leavers := n.at.leavers(room)
			if leavers == 0 {
				continue
			}
			kind := s.kindOf(room, leavers)
			for free := reach[room][occupied] &^ between[room][kind]; free != 0; free &= free - 1 {
				spot := bits.TrailingZeros8(free)
				if n.at.hall()&headOn[kind][spot] == 0 {
					s.offer(s.sendHome(n.at-leaverBit(room)+parkedBit(kind, spot)), n.spent+detour[room][kind][spot], i, parking{uint8(room), uint8(spot)})
				}
			}
		}
	}
	solution.States, solution.Bound = s.expanded, int64(s.unavoidable)+int64(s.floor)
	solution.Counters = map[string]int64{"seen": int64(len(s.nodes)), "queue": int64(len(s.queue))}
	last := search.Sample{States: s.expanded, Counters: solution.Counters}
	if s.best >= 0 {
		solution.Found, solution.Cost = true, solution.Bound
		solution.Plan, _ = replay(&board, s.parkingsTo(s.best))
		last.Best, last.Bound, last.Improved = &solution.Cost, &solution.Bound, true
	}
	last.Phase = solution.Phase()
	monitor.Finish(last)
	return solution
}

func (s *searcher) parkingsTo(i int32) (parkings []parking) {
	for ; s.nodes[i].parent >= 0; i = s.nodes[i].parent {
		parkings = append(parkings, s.nodes[i].move)
	}
	slices.Reverse(parkings)
	return parkings
}

func (s *searcher) offer(at position, spent, parent int32, move parking) {
	i, seen := s.index[at]
	if !seen {
		i = int32(len(s.nodes))
		s.index[at] = i
		s.nodes = append(s.nodes, node{at: at, spent: hopeless, left: s.bounder.bound(at)})
	}
	n := &s.nodes[i]
	if spent < n.spent && n.left < hopeless {
		n.spent, n.parent, n.move = spent, parent, move
		s.queue.push(spent+n.left, i)
	}
}
