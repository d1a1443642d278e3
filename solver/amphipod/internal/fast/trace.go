package fast

import (
	"towpath/solver/amphipod/internal/burrow"
	"towpath/solver/internal/search"
)

func (s *searcher) counters() map[string]int64 {
	return map[string]int64{"relaxations": s.relaxations, "queue": int64(len(s.queue)), "seen": int64(len(s.nodes))}
}

// sample shows a position that took so much detour and has so much ahead.
func (s *searcher) sample(phase string, at position, spent, ahead int32) search.Sample {
	board := s.boardAt(at)
	sample := search.Sample{
		States: s.states, Phase: phase, Counters: s.counters(), Bound: new(s.energy(min(s.floor, s.best))),
		State: burrow.Snapshot{
			Cells:    board.Cells(),
			Spent:    int(s.energy(spent)) - reduce(board).unavoidable,
			Estimate: int(s.energy(spent + ahead)),
		},
	}
	if s.best < hopeless {
		sample.Best = new(s.energy(s.best))
	}
	return sample
}

func (s *searcher) trace(phase string, at position, spent, ahead int32) {
	s.monitor.Record(s.sample(phase, at, spent, ahead))
}

func (s *searcher) traceBest() {
	if s.monitor.Tracing() {
		sample := s.sample("found a plan", 0, s.best, 0)
		sample.Improved = true
		s.monitor.Record(sample)
	}
}
