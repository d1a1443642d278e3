package amphipod

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/amphipod/internal/burrow"
	"towpath/solver/amphipod/internal/fast"
	"towpath/solver/input"
	"towpath/solver/internal/search"
)

// record is what a log says of a run.
type record struct {
	params params
	board  burrow.Board
	steps  []burrow.Step
}

func readRecord(log *logs.Log) (r record, err error) {
	var text string
	if err := json.Unmarshal(log.Start.Input, &text); err != nil {
		return r, input.Errorf(1, "the log's input is not the text of a burrow")
	}
	if r.params, r.board, err = load([]byte(text), log.Start.Params); err != nil {
		return r, input.Errorf(1, "the log's burrow cannot be read: %v", err)
	}
	for event := range log.Of(logs.TypeStep) {
		var step burrow.Step
		if err := event.Decode(&step); err != nil {
			return r, input.AsError(err)
		}
		r.steps = append(r.steps, step)
	}
	return r, nil
}

// Verify replays a log's steps and its plan by the rules, and solves the burrow
// afresh to test what the result claims.
func (Problem) Verify(ctx context.Context, log *logs.Log) (solver.Verdict, error) {
	r, err := readRecord(log)
	if err != nil {
		return solver.Verdict{}, err
	}
	monitor := search.NewMonitor(ctx, search.DefaultLimits, nil)
	truth := fast.Solve(r.board, monitor)
	recomputed := params{Unfold: r.params.Unfold, Algorithm: algorithmFast}.result(truth)
	recomputed.Stats.Micros = monitor.Elapsed().Microseconds()

	disagreement := cmp.Or(r.checkDrawing(log.Start.Board), r.checkSteps())
	if disagreement == "" && log.End != nil && len(log.End.Result) > 0 {
		var claimed result
		if err := json.Unmarshal(log.End.Result, &claimed); err != nil {
			return solver.Verdict{}, input.Errorf(len(log.Events), "the result is damaged: %v", err)
		}
		if disagreement = cmp.Or(r.checkPlan(claimed), checkClaim(claimed, truth)); disagreement == "" {
			recomputed = claimed
		}
	}
	return solver.Verdict{Outcome: recomputed.Outcome(unit), Disagreement: disagreement}, nil
}

func (r record) checkDrawing(encoded json.RawMessage) string {
	var drawn drawing
	if len(encoded) > 0 && (json.Unmarshal(encoded, &drawn) != nil || !slices.Equal(drawn.Rows, r.board.Rows())) {
		return "the board to be drawn is not the burrow of the input"
	}
	return ""
}

func (r record) checkSteps() string {
	replay := burrow.Replay{Board: r.board}
	for i, logged := range r.steps {
		if err := replay.Play(logged.Move); err != nil {
			return fmt.Sprintf("step %d (%v) is illegal: %v", i+1, logged.Move, err)
		}
		switch made := replay.Steps[i]; {
		case logged.Kind != made.Kind:
			return fmt.Sprintf("step %d moves %s, but is recorded as moving %s", i+1, made.Kind, input.Quote(logged.Kind))
		case logged.Cost != made.Cost || logged.Score != made.Score:
			return fmt.Sprintf("step %d costs %d, making %d, but is recorded as %d, making %d", i+1, made.Cost, made.Score, logged.Cost, logged.Score)
		case !slices.Equal(logged.Path, made.Path):
			return fmt.Sprintf("the path of step %d is not the way from %v to %v", i+1, made.From, made.To)
		}
	}
	return ""
}

// checkPlan holds the result's plan to the rules, to its answer and to the steps.
func (r record) checkPlan(claimed result) string {
	replay := burrow.Replay{Board: r.board}
	if err := replay.Play(claimed.Plan...); err != nil {
		return fmt.Sprintf("move %d of the result's plan is illegal: %v", len(replay.Steps)+1, err)
	}
	sameMove := func(step burrow.Step, move burrow.Move) bool { return step.Move == move }
	switch {
	case claimed.Review == nil && !slices.EqualFunc(r.steps, claimed.Plan, sameMove):
		return "the steps are not the result's plan"
	case claimed.Answer == nil && len(claimed.Plan) > 0:
		return "the result has a plan but no answer"
	case claimed.Answer == nil:
		return ""
	case !replay.Board.IsSorted():
		return "the result's plan does not sort the burrow"
	case replay.Spent != *claimed.Answer:
		return fmt.Sprintf("the plan costs %d, but the recorded answer is %d", replay.Spent, *claimed.Answer)
	}
	return ""
}

func checkClaim(claimed result, truth burrow.Solution) string {
	switch claimed.Status {
	case search.Optimal:
		if claimed.Answer == nil {
			return "the result is called optimal but has no answer"
		}
		if truth.Found && truth.Cost < *claimed.Answer {
			return fmt.Sprintf("%d is recorded as optimal, but a plan costs %d", *claimed.Answer, truth.Cost)
		}
	case search.Unsolvable:
		if truth.Found {
			return fmt.Sprintf("the burrow is recorded as unsolvable, but a plan costs %d", truth.Cost)
		}
	case search.Stopped:
		if claimed.Bound != nil && truth.Found && truth.Cost < *claimed.Bound {
			return fmt.Sprintf("%d is recorded as a bound, but a plan costs %d", *claimed.Bound, truth.Cost)
		}
	default:
		return fmt.Sprintf("%s is not a status of a puzzle", input.Quote(claimed.Status))
	}
	return ""
}
