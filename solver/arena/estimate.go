package arena

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/arena/plan"
	"towpath/solver/punter/game"
	"towpath/solver/queue"
)

const (
	// A probe stops after probeEnough if the bot has moved, and after probeLongest if not.
	probeEnough  = 120 * time.Millisecond
	probeLongest = 1500 * time.Millisecond
	allProbes    = 4 * time.Second

	// What the referee, the log and the store add, in seconds.
	costPerTurn = 2e-6
	costPerGame = 3e-4
)

// prober remembers how long bots take over a move. It times one at a time, so
// as to take little from the games that are being played.
type prober struct {
	mu    sync.Mutex
	known map[probe]float64
}

type probe struct {
	builtIn, mapHash, moveTime string
	program                    solver.Program
	rules                      game.Rules
}

// estimate fills in each table's Estimate. Every bot is timed on the smallest
// map and the largest, and its time on the others is taken to lie in between.
func (a *Arena) estimate(ctx context.Context, m *manifest) {
	a.prober.mu.Lock()
	defer a.prober.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, allProbes)
	defer cancel()
	bySize := func(x, y table) int { return x.Rivers - y.Rivers }
	smallest, largest := slices.MinFunc(m.Tables, bySize), slices.MaxFunc(m.Tables, bySize)
	moveOn := func(bot Entrant, at *table) float64 {
		long, short := a.timeMove(ctx, &m.Plan, bot, &largest), a.timeMove(ctx, &m.Plan, bot, &smallest)
		return short + (long-short)*float64(at.Rivers-smallest.Rivers)/float64(max(1, largest.Rivers-smallest.Rivers))
	}
	for i := range m.Tables {
		at, sum := &m.Tables[i], 0.0
		for _, bot := range m.Bots {
			sum += moveOn(bot, at)
		}
		if fillers := at.Seats - len(m.Bots); fillers > 0 {
			sum += float64(fillers) * moveOn(m.Filler, at)
		}
		at.Estimate = costPerGame + float64(at.Rivers)*(costPerTurn+sum/float64(max(at.Seats, len(m.Bots))))
	}
}

// timeMove returns the seconds that a bot takes over a move. One that could not
// be timed is taken to use its whole limit.
func (a *Arena) timeMove(ctx context.Context, p *plan.Plan, bot Entrant, at *table) float64 {
	const mostKnown = 4096
	key := probe{bot.BuiltIn, at.Hash, p.MoveTime, bot.Program, at.Rules}
	if seconds, ok := a.prober.known[key]; ok {
		return seconds
	}
	limit, _ := solver.Request{Options: map[string][]string{"limit": {p.MoveTime}}}.Duration("limit", time.Second)
	if bot.BuiltIn == "" {
		// A dashboard without slots of its own is not meant to run programs, and may be unable to.
		if !slices.ContainsFunc(a.options.Queue.Workers(), func(w queue.Worker) bool { return w.Local && w.Slots > 0 }) {
			return limit.Seconds()
		}
		// A missing snapshot shows as a crash, here as in the games.
		bot.Program.Path, _ = a.options.Roster.Program(bot.Program.Hash)
	}
	spec, err := at.prepare(p, []Entrant{bot, {BuiltIn: "chaos"}}, 0)
	if err != nil || ctx.Err() != nil {
		return limit.Seconds()
	}
	probeCtx, stop := context.WithTimeout(ctx, probeLongest)
	defer stop()
	watch := &stopwatch{began: time.Now(), stop: stop}
	_, _ = solver.Execute(probeCtx, a.options.Problem, spec, watch) // A stopwatch never fails.
	seconds := limit.Seconds()
	if watch.moves > 0 {
		seconds = float64(watch.us) / 1e6 / float64(watch.moves)
	}
	if watch.moves > 0 || ctx.Err() == nil {
		if a.prober.known == nil || len(a.prober.known) == mostKnown {
			a.prober.known = map[probe]float64{}
		}
		a.prober.known[key] = seconds
	}
	return seconds
}

// stopwatch reads a log as it is written, and adds up the first seat's moves.
type stopwatch struct {
	began     time.Time
	stop      func()
	moves, us int64
}

func (s *stopwatch) Write(line []byte) (int, error) {
	var event struct{ Data struct{ Player, US int64 } }
	if _, kind, _ := logs.Head(line); kind == logs.TypeStep && json.Unmarshal(line, &event) == nil && event.Data.Player == 0 {
		s.moves, s.us = s.moves+1, s.us+cmp.Or(event.Data.US, 1)
		if time.Since(s.began) > probeEnough {
			s.stop()
		}
	}
	return len(line), nil
}
