package pilot

import (
	"context"
	"time"

	"towpath/solver/punter/bots/internal/bot"
)

// budget says how much of a decision's allowance has gone, by the clock or,
// so that a game can be repeated, by counting the sites and rivers visited.
type budget struct {
	ctx   context.Context
	start time.Time
	// span is the time allowed and quota the steps; zero means no such limit.
	span  time.Duration
	quota int
	steps int
	// lap is the greatest share that has gone between two calls of within.
	lap, seen float64
}

// newBudget allows for the given number of moves' thought.
func (p *pilot) newBudget(ctx context.Context, at bot.Position, moves int) *budget {
	b := &budget{ctx: ctx, start: time.Now(), quota: p.iterations * stepsPerIteration * moves}
	asked := b.start
	think := p.think * time.Duration(moves)
	if think == 0 && b.quota == 0 {
		think = usualThought * time.Duration(moves)
	}
	if think > 0 {
		b.span = max(1, share(think, thinkShare)-b.start.Sub(asked))
	}
	if !at.Deadline.IsZero() {
		if safe := max(1, share(at.Deadline.Sub(b.start), clockShare)); b.span == 0 || safe < b.span {
			b.span = safe
		}
	}
	return b
}

func share(whole time.Duration, part float64) time.Duration {
	return time.Duration(float64(whole) * part)
}

// spend counts steps.
func (b *budget) spend(steps int) { b.steps += steps }

// used returns the share of the allowance that has gone. Where steps are
// counted the clock matters only once it runs out, so that it cannot sway the move.
func (b *budget) used() float64 {
	var byClock float64
	if b.span > 0 {
		byClock = float64(time.Since(b.start)) / float64(b.span)
	}
	switch {
	case b.ctx.Err() != nil:
		return 1
	case b.quota > 0 && byClock < 1:
		return float64(b.steps) / float64(b.quota)
	}
	return byClock
}

// within reports whether one more round of work would end inside that share of the allowance.
func (b *budget) within(limit float64) bool {
	used := b.used()
	b.lap, b.seen = max(used-b.seen, b.lap/2), used
	return used+b.lap < limit
}

// affords reports whether so many steps should fit in what is left.
func (b *budget) affords(steps int) bool {
	return b.ctx.Err() == nil && (b.quota == 0 || b.steps+steps <= b.quota) &&
		(b.span == 0 || time.Since(b.start)+time.Duration(steps)*slowStep <= b.span)
}
