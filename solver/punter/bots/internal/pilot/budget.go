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
	span         time.Duration
	quota, steps int
	// lap is about the greatest share that has lately gone between two calls of within, and seen the share at the last.
	lap, seen float64
	// looked is the step at which late last read the clock, and over what it found.
	looked int
	over   bool
}

// newBudget allows for so many moves' thought.
func (p *pilot) newBudget(ctx context.Context, at bot.Position, moves int) *budget {
	b := &budget{ctx: ctx, start: time.Now(), quota: p.iterations * stepsPerIteration * moves}
	think := p.think * time.Duration(moves)
	if think == 0 && b.quota == 0 && at.Deadline.IsZero() {
		think = usualThought * time.Duration(moves)
	}
	if think > 0 {
		asked := at.Asked
		if asked.IsZero() {
			asked = b.start
		}
		b.span = max(1, share(think, thinkShare)-b.start.Sub(asked))
	}
	if !at.Deadline.IsZero() {
		if safe := max(1, share(at.Deadline.Sub(b.start), clockShare)); b.span == 0 || safe < b.span {
			b.span = safe
		}
	}
	if think == 0 && b.quota == 0 {
		b.span = min(b.span, longestThought)
	}
	return b
}

func share(whole time.Duration, portion float64) time.Duration {
	return time.Duration(float64(whole) * portion)
}

// part hands a share of what is left to a budget of its own.
func (b *budget) part(portion float64) *budget {
	part := &budget{ctx: b.ctx, start: time.Now()}
	if b.span > 0 {
		part.span = max(1, share(b.span-part.start.Sub(b.start), portion))
	}
	if b.quota > 0 {
		part.quota = max(1, int(float64(b.quota-b.steps)*portion))
		b.spend(part.quota)
	}
	return part
}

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

// after returns the share that will have gone once a portion of the rest has.
func (b *budget) after(portion float64) float64 {
	used := b.used()
	return used + (1-used)*portion
}

// within reports whether one more round of work would end inside that share of the allowance.
func (b *budget) within(limit float64) bool {
	used := b.used()
	b.lap, b.seen = max(used-b.seen, b.lap/2), used
	return used+b.lap < limit
}

// late reports whether time is up. It is cheap enough for inner loops, which must stop short on huge maps.
func (b *budget) late() bool {
	if !b.over && b.steps-b.looked >= stepsPerLook {
		b.looked, b.over = b.steps, !b.affordsTime(0)
	}
	return b.over
}

// affords reports whether so many steps should fit in what is left.
func (b *budget) affords(steps int) bool {
	return (b.quota == 0 || b.steps+steps <= b.quota) && b.affordsTime(steps)
}

func (b *budget) affordsTime(steps int) bool {
	return b.ctx.Err() == nil && (b.span == 0 || time.Since(b.start)+time.Duration(steps)*slowStep <= b.span)
}
