package valves

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/internal/search"
	"towpath/solver/valves/internal/cave"
)

// Verify replays a log's steps and its plan by the rules, and solves the cave
// afresh to test what the result claims.
func (Problem) Verify(ctx context.Context, log *logs.Log) (solver.Verdict, error) {
	var text string
	if err := json.Unmarshal(log.Start.Input, &text); err != nil {
		return solver.Verdict{}, input.Errorf(1, "the log's input is not the text of a cave")
	}
	t, err := load([]byte(text), log.Start.Params)
	if err != nil {
		return solver.Verdict{}, input.Errorf(1, "the log's cave cannot be read: %v", err)
	}
	steps, err := readSteps(log)
	if err != nil {
		return solver.Verdict{}, err
	}
	var claimed result
	if log.End != nil && len(log.End.Result) > 0 {
		if err := json.Unmarshal(log.End.Result, &claimed); err != nil {
			return solver.Verdict{}, input.Errorf(len(log.Events), "the result is damaged: %v", err)
		}
	}
	t.Algorithm, t.limits = fast, search.DefaultLimits
	if claimed.Status != search.Optimal {
		// The run itself could not finish, so look only for a quick refutation.
		t.limits.Time = time.Second
	}
	fresh, err := t.search(search.NewMonitor(ctx, t.limits, nil))
	if err != nil {
		return solver.Verdict{}, err
	}
	played, disagreement := t.checkSteps(steps)
	disagreement = cmp.Or(t.checkBoard(log.Start.Board), disagreement)
	if disagreement == "" && claimed.Problem+claimed.Status != "" {
		if disagreement = cmp.Or(t.checkPlan(claimed, played, steps), checkClaim(claimed, *fresh.Answer)); disagreement == "" {
			fresh = claimed
		}
	}
	return solver.Verdict{Outcome: fresh.Outcome(unit), Disagreement: disagreement}, nil
}

func (t task) checkBoard(encoded json.RawMessage) string {
	var drawn board
	same := func(shown boardRoom, room cave.Room) bool { return shown.Name == room.Name && shown.Flow == room.Flow }
	if len(encoded) > 0 && (json.Unmarshal(encoded, &drawn) != nil || !slices.EqualFunc(drawn.Rooms, t.cave.Rooms, same)) {
		return "the board to be drawn is not the cave of the input"
	}
	return ""
}

// checkSteps plays the steps a minute at a time, and returns their openings.
func (t task) checkSteps(steps []loggedStep) (played []cave.Opening, disagreement string) {
	at, open := slices.Repeat([]int{t.start}, t.Workers), make(map[int]bool)
	var truth step
	for _, logged := range steps {
		passed := logged.Minute - truth.Minute
		if passed < 1 || logged.Minute > t.Minutes || passed > 1 && logged.Minute != t.Minutes {
			return nil, fmt.Sprintf("line %d: minute %d cannot follow minute %d of %d", logged.line, logged.Minute, truth.Minute, t.Minutes)
		}
		truth.Minute, truth.Released = logged.Minute, truth.Released+truth.Rate*int64(passed)
		busy, err := t.move(at, logged.At)
		if err != nil {
			return nil, fmt.Sprintf("line %d: %v", logged.line, err)
		}
		for _, opened := range logged.Opened {
			worker := opened.Worker
			if worker < 0 || worker >= t.Workers || busy[worker] || t.cave.Rooms[at[worker]].Name != opened.Valve {
				return nil, fmt.Sprintf("line %d: %s is opened by a worker who is not standing idle there", logged.line, input.Quote(opened.Valve))
			}
			flow := t.cave.Rooms[at[worker]].Flow
			earns := flow * int64(t.Minutes-logged.Minute)
			if open[at[worker]] {
				return nil, fmt.Sprintf("line %d: %s is opened twice", logged.line, opened.Valve)
			}
			if earns != opened.Earns {
				return nil, fmt.Sprintf("line %d: %s earns %d, but is recorded as earning %d", logged.line, opened.Valve, earns, opened.Earns)
			}
			busy[worker], open[at[worker]] = true, true
			truth.Rate, truth.Score = truth.Rate+flow, truth.Score+earns
			played = append(played, cave.Opening{Worker: worker, Valve: opened.Valve, Minute: logged.Minute})
		}
		if logged.Rate != truth.Rate || logged.Released != truth.Released || logged.Score != truth.Score {
			return nil, fmt.Sprintf("line %d: rate, released and score are %d, %d and %d, but are recorded as %d, %d and %d",
				logged.line, truth.Rate, truth.Released, truth.Score, logged.Rate, logged.Released, logged.Score)
		}
	}
	return played, ""
}

// move takes each worker to the named room, and reports which of them walked.
func (t task) move(at []int, to []string) (walked []bool, err error) {
	if len(to) != len(at) {
		return nil, fmt.Errorf("the step places %d workers, not %d", len(to), len(at))
	}
	walked = make([]bool, len(at))
	for worker, name := range to {
		room, err := t.cave.Find(name, 0, "a worker is at")
		if err != nil {
			return nil, err
		}
		from := t.cave.Rooms[at[worker]]
		if walked[worker] = room != at[worker]; walked[worker] && !slices.Contains(from.Tunnels, int32(room)) {
			return nil, fmt.Errorf("no tunnel leads from %s to %s", from.Name, name)
		}
		at[worker] = room
	}
	return walked, nil
}

// checkPlan holds the result's plan to the rules, to its answer and to the steps.
func (t task) checkPlan(claimed result, played []cave.Opening, steps []loggedStep) string {
	earns, err := t.cave.Check(claimed.Plan, t.start, t.Workers, t.Minutes)
	plan := slices.Clone(claimed.Plan)
	cave.Sort(plan)
	cave.Sort(played)
	switch {
	case claimed.Params != t.question:
		return "the result answers another question than the log asks"
	case err != nil:
		return fmt.Sprintf("the result's plan is illegal: %v", err)
	case claimed.Answer == nil:
		return "the result has no answer"
	case earns != *claimed.Answer:
		return fmt.Sprintf("the plan earns %d, but the recorded answer is %d", earns, *claimed.Answer)
	case t.Minutes > 0 && (len(steps) == 0 || steps[len(steps)-1].Minute != t.Minutes):
		return "the steps end before the time is up"
	case claimed.Review == nil && !slices.Equal(played, plan):
		return "the steps are not the result's plan"
	}
	return ""
}

func checkClaim(claimed result, possible int64) string {
	switch {
	case claimed.Status != search.Optimal && claimed.Status != search.Stopped:
		return fmt.Sprintf("%s is not a status of this puzzle", input.Quote(claimed.Status))
	case claimed.Answer == nil:
	case claimed.Status == search.Optimal && possible > *claimed.Answer:
		return fmt.Sprintf("%d is recorded as optimal, but a plan earns %d", *claimed.Answer, possible)
	case claimed.Bound != nil && max(possible, *claimed.Answer) > *claimed.Bound:
		return fmt.Sprintf("%d is recorded as a bound, but a plan earns %d", *claimed.Bound, max(possible, *claimed.Answer))
	}
	return ""
}
