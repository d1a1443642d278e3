package valves

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/internal/search"
	"towpath/solver/valves/internal/cave"
	"towpath/solver/valves/internal/solve"
)

const unit = "pressure"

type result = search.Result[question, cave.Opening]

// task is a run's input and parameters, read and checked.
type task struct {
	params
	cave    *cave.Cave
	start   int
	reduced solve.Question
	limits  search.Limits
}

func load(text []byte, encoded json.RawMessage) (t task, err error) {
	if err := json.Unmarshal(encoded, &t.params); err != nil {
		return t, input.Errorf(0, "the parameters are damaged: %v", err)
	}
	if t.limits = search.DefaultLimits; t.TimeLimit != "" {
		if t.limits.Time, err = time.ParseDuration(t.TimeLimit); err != nil {
			return t, input.Errorf(0, "the time limit is damaged: %v", err)
		}
	}
	if t.cave, _, err = cave.Parse(input.Document{Text: text}); err != nil {
		return t, err
	}
	t.start, t.reduced, err = t.reduce(t.cave)
	return t, err
}

// Run records the search and then its plan, or the review of the user's own.
func (Problem) Run(ctx context.Context, spec solver.Spec, rec *solver.Recorder) (solver.Outcome, error) {
	t, err := load(spec.Input, spec.Params)
	if err != nil {
		return solver.Outcome{}, err
	}
	text, _ := json.Marshal(string(spec.Input)) // A string always encodes.
	drawn, err := json.Marshal(drawBoard(t.cave))
	if err != nil {
		return solver.Outcome{}, err
	}
	rec.Start(text, drawn)

	monitor := search.NewMonitor(ctx, t.limits, rec.Progress)
	lastOpening := t.reduced.Horizon()
	if t.Plan != "" {
		lastOpening += longestReview
	}
	monitor.Reserve(len(text) + len(drawn) + len(spec.Params) + stepBytes(t.cave, t.question, lastOpening))
	res, err := t.search(monitor)
	if err != nil {
		return solver.Outcome{}, err
	}
	shown, own := res.Plan, t.Minutes
	if t.Plan != "" {
		t.limits.Time -= monitor.Elapsed()
		found, err := t.review(ctx, res)
		if err != nil {
			return solver.Outcome{}, err
		}
		res.Review, shown, own = &found.review, found.shown, found.ownMinutes
	}
	for minute := range replay(t.cave, t.question, t.start, shown) {
		minute.Advice = minute.Minute > own
		rec.Step(minute)
	}
	return res.Outcome(unit), nil
}

// search solves the question, and holds the plan to the rules.
func (t task) search(monitor *search.Monitor) (result, error) {
	method, known := map[string]func(solve.Question, *search.Monitor) solve.Answer{fast: solve.Fast, naive: solve.Naive, dp: solve.DP}[t.Algorithm]
	if !known {
		return result{}, input.Errorf(0, "there is no algorithm called %s", input.Quote(t.Algorithm))
	}
	answer := method(t.reduced, monitor)
	res := result{
		Problem: name, Params: t.question, Status: search.Optimal, Answer: &answer.Score, Plan: answer.Plan,
		Stats: search.Stats{Algorithm: t.Algorithm, States: answer.States, Micros: monitor.Elapsed().Microseconds(), Counters: answer.Counters()},
	}
	if !answer.Proven {
		res.Status, res.Reason, res.Bound = search.Stopped, monitor.Stopped(), &answer.Bound
	}
	switch earns, err := t.cave.Check(answer.Plan, t.start, t.Workers, t.Minutes); {
	case err != nil:
		return res, fmt.Errorf("the solver's plan is illegal: %w", err)
	case earns != answer.Score:
		return res, fmt.Errorf("the solver's plan earns %d, not %d", earns, answer.Score)
	}
	return res, nil
}
