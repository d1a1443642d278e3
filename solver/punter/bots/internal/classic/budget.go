package classic

import (
	"context"
	"time"

	"towpath/solver/punter/bots/internal/bot"
)

// effort is how hard a bot was told to think: for some iterations or, if that is 0, for some time.
type effort struct {
	iterations int
	think      time.Duration
}

func effortParams(iterations int, unit string) []bot.Param {
	return []bot.Param{
		bot.Integer("iterations", iterations, 0, 1_000_000_000, unit+" for each move, which makes play repeatable; 0 thinks for a time instead"),
		bot.Duration("time", 900*time.Millisecond, "How long to think when iterations is 0, if the clock allows"),
	}
}

func effortOf(values bot.Values) effort {
	return effort{values.Int("iterations"), values.Duration("time")}
}

// budget says when one move's thinking must end.
type budget struct {
	done       <-chan struct{}
	iterations int
	// stop is the clock's limit less a margin, and enough the end of the time to think. Either may be zero.
	stop, enough time.Time
}

// newBudget leaves a quarter of the clock, and a millisecond, for the reply to arrive.
func newBudget(ctx context.Context, at bot.Position, e effort) budget {
	b, now := budget{done: ctx.Done(), iterations: e.iterations}, time.Now()
	if !at.Deadline.IsZero() {
		b.stop = now.Add(at.Deadline.Sub(now)/4*3 - time.Millisecond)
	}
	if e.iterations == 0 {
		b.enough = now.Add(e.think)
	}
	return b
}

// late reports whether the bot must answer now, whatever it was told.
func (b budget) late() bool {
	select {
	case <-b.done:
		return true
	default:
		return passed(b.stop)
	}
}

// allows reports whether to go on, when that many iterations are complete.
func (b budget) allows(complete int) bool {
	if b.iterations > 0 {
		return complete < b.iterations && !b.late()
	}
	return !passed(b.enough) && !b.late()
}

// report notes the work done, and warns if the move may not be repeatable.
func (b budget) report(note *bot.Note, complete int) {
	note.Number("iterations", float64(complete))
	if complete < b.iterations {
		note.Say("Time ran out after %d of %d iterations.", complete, b.iterations)
	}
}

func passed(moment time.Time) bool { return !moment.IsZero() && time.Until(moment) <= 0 }
