package game

import "slices"

// SeenBy returns the state without the futures of the other seats, which are
// secret. It shares all else with s, so it is for reading only, and only
// until s is played on.
func (s *State) SeenBy(seat int) *State {
	view := s
	for other, p := range s.punters {
		if other == seat || len(p.bets) == 0 {
			continue
		}
		if view == s {
			twin := *s
			twin.punters = slices.Clone(s.punters)
			view = &twin
		}
		hidden := &view.punters[other]
		for _, bet := range p.bets {
			if bet.Won {
				hidden.score -= bet.Stake
			} else {
				hidden.score += bet.Stake
			}
		}
		hidden.bets = nil
	}
	return view
}
