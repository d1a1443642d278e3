package arena

import (
	"slices"

	"towpath/solver/arena/internal/schedule"
)

const (
	// batchSeconds of play make a job's own cost small, and still let the leaderboard move.
	batchSeconds = 0.2
	largestBatch = 250
)

// dealer turns the schedule into batches of the games that have no result.
type dealer struct {
	schedule *schedule.Schedule
	plan     *manifest
	counted  *book
	// waiting has been dealt and is not in the queue. Each entry is games at one table.
	waiting [][]fixture
	// begun is one more than the last line-up that was sent to the queue.
	begun  int
	ending bool
}

// gameLength returns the mean seconds of a game at a table, or the estimate while there has been none.
func (d *dealer) gameLength(table int) float64 {
	if p := d.counted.paces[table]; p.timed > 0 {
		return p.seconds / float64(p.timed)
	}
	return d.plan.Tables[table].Estimate
}

// batchSize grows only as games show that they are short.
func (d *dealer) batchSize(table, slots int) int {
	size := min(largestBatch, 1+d.counted.paces[table].timed/2, int(batchSeconds/max(d.gameLength(table), 1e-6)))
	if d.plan.Games > 0 {
		// The last games are spread over all slots.
		size = min(size, (d.plan.Games-d.counted.tally.Len())/(2*slots))
	}
	if d.plan.Plan.Test != nil {
		// Few games are to be wasted after the verdict.
		size = min(size, d.counted.tally.Len()/(16*slots))
	}
	return max(1, size)
}

// end is the number of line-ups to play, or -1 while there is no end.
func (d *dealer) end() int {
	switch {
	case d.ending:
		return max(d.begun, d.counted.lineups)
	case d.plan.Lineups > 0:
		return d.plan.Lineups
	}
	return -1
}

func (d *dealer) allDealt() bool { return d.end() >= 0 && d.schedule.Dealt() >= d.end() }

func (d *dealer) exhausted() bool { return len(d.waiting) == 0 && d.allDealt() }

// endSoon plays out the line-ups that have begun, and no others.
func (d *dealer) endSoon() {
	d.ending = true
	for i := range d.waiting {
		d.waiting[i] = slices.DeleteFunc(d.waiting[i], func(f fixture) bool { return f.lineup.Number >= d.end() })
	}
	d.waiting = slices.DeleteFunc(d.waiting, func(fixtures []fixture) bool { return len(fixtures) == 0 })
}

// nextBatch returns nothing when every game has been handed out.
func (d *dealer) nextBatch(slots int) []fixture {
	for len(d.waiting) == 0 {
		if d.allDealt() {
			return nil
		}
		d.deal(slots)
	}
	first := d.waiting[0]
	size := min(len(first), d.batchSize(first[0].lineup.Table, slots))
	if d.waiting[0] = first[size:]; size == len(first) {
		d.waiting = d.waiting[1:]
	}
	d.begun = max(d.begun, first[size-1].lineup.Number+1)
	return first[:size:size]
}

// deal takes as many rounds as fill one batch at the slowest table. No table
// runs further ahead than that, so a leaderboard is balanced at any moment.
func (d *dealer) deal(slots int) {
	rounds := largestBatch
	for i, table := range d.plan.Tables {
		rounds = min(rounds, max(1, d.batchSize(i, slots)/table.Seats))
	}
	byTable := make([][]fixture, len(d.plan.Tables))
	for dealt := 0; dealt < rounds*len(byTable) && !d.allDealt(); dealt++ {
		lineup := d.schedule.Next()
		for rotation := range lineup.Bots {
			if f := (fixture{&lineup, rotation}); !d.counted.has(f.number()) {
				byTable[lineup.Table] = append(byTable[lineup.Table], f)
			}
		}
	}
	d.waiting = slices.DeleteFunc(byTable, func(fixtures []fixture) bool { return len(fixtures) == 0 })
}

func (d *dealer) putBack(fixtures []fixture) { d.waiting = slices.Insert(d.waiting, 0, fixtures) }
