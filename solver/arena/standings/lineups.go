package standings

import "towpath/solver/arena/rating"

func (t *Tally) seatsOf(g *kept) []keptSeat {
	return t.seats[g.firstSeat : int(g.firstSeat)+t.tables[g.table].Seats]
}

// meetings calls meet for each pair of rated bots, a < b, in each game of a
// line-up. It calls nothing if a rotation failed: the rest
// would favour whoever missed a bad seat.
func (t *Tally) meetings(l *lineup, meet func(a, b, halves int)) {
	for place := l.last; place > 0; place = t.games[place-1].previous {
		if t.games[place-1].failed {
			return
		}
	}
	for place := l.last; place > 0; place = t.games[place-1].previous {
		seats := t.seatsOf(&t.games[place-1])
		for _, a := range seats {
			for _, b := range seats {
				if a.bot != rating.Unrated && a.bot < b.bot {
					meet(int(a.bot), int(b.bot), rating.Halves(a.score, b.score))
				}
			}
		}
	}
}

// close makes a line-up one sample for each of its bots, and each pair of them.
func (t *Tally) close(l *lineup) {
	l.closed = true
	table := t.tables[t.games[l.last-1].table]
	var met []*pairTally
	taken := map[int]int{}
	t.meetings(l, func(a, b, halves int) {
		pair := table.pair(a, b)
		if pair.openGames == 0 {
			met = append(met, pair)
		}
		pair.openGames, pair.openHalves = pair.openGames+1, pair.openHalves+halves
		taken[a], taken[b] = taken[a]+halves, taken[b]+2-halves
	})
	for _, pair := range met {
		pair.sample.Add(float64(pair.openHalves) / float64(2*pair.openGames))
		pair.openGames, pair.openHalves = 0, 0
	}
	for bot, own := range taken {
		below, above := 0, 0
		for _, other := range taken {
			if other < own {
				below++
			} else if other > own {
				above++
			}
		}
		t.extremes[bot][0].Add(len(taken), above == len(taken)-1)
		t.extremes[bot][1].Add(len(taken), below == len(taken)-1)
	}
}

// Seal takes every line-up as it stands, for games that nobody rotated.
func (t *Tally) Seal() {
	for i := range t.lineups {
		if l := &t.lineups[i]; !l.closed && l.games > 0 {
			t.close(l)
		}
	}
}
