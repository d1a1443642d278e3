package rating

import "math"

// Extremes counts how often a player was alone at one end of its line-ups,
// first or last. The zero value is empty.
type Extremes struct {
	// bySize[n] counts the line-ups of n players: those in which it was not, and those in which it was.
	bySize [][2]int
}

// Add counts one line-up of so many rated players.
func (e *Extremes) Add(players int, alone bool) {
	for len(e.bySize) <= players {
		e.bySize = append(e.bySize, [2]int{})
	}
	if alone {
		e.bySize[players][1]++
	} else {
		e.bySize[players][0]++
	}
}

// Counts returns how often it happened, in how many line-ups, and how often it would by chance at most.
func (e *Extremes) Counts() (times, lineups int, chance float64) {
	for players, count := range e.bySize {
		times, lineups = times+count[1], lineups+count[0]+count[1]
		chance += float64(count[0]+count[1]) / float64(max(1, players))
	}
	return times, lineups, chance
}

// Evidence is as Sample.Evidence, for bets at the fair odds of n to 1 in a
// line-up of n. It grows much sooner than any one pair's for a player who is always last.
func (e *Extremes) Evidence() float64 {
	bets := [...]float64{0.1, 0.5, 0.95}
	wealth := 0.0
	for _, bet := range bets {
		growth := 0.0
		for players, count := range e.bySize {
			growth += float64(count[0])*math.Log1p(-bet) + float64(count[1])*math.Log1p(bet*float64(players-1))
		}
		wealth += math.Exp(min(600, growth))
	}
	return wealth / float64(len(bets))
}
