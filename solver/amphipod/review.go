package amphipod

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/dustin/go-humanize"

	"towpath/solver/amphipod/internal/burrow"
	"towpath/solver/internal/search"
)

type review = search.Review[burrow.Move]

// reviewer judges a user's plan against the best one.
type reviewer struct {
	board burrow.Board
	best  burrow.Solution
	solve func(from burrow.Board) burrow.Solution

	// moves is the plan as far as it is legal.
	moves []burrow.Move
	// stopped says why a search ended early, which leaves its finding unproven.
	stopped string
}

// review returns the verdict and the moves to show: the user's own up to their
// mistake, then the best way on. A broken rule is reported before wasted energy,
// because it is what makes an answer too low.
func (r *reviewer) review(entries []entry) (*review, []burrow.Move) {
	r.stopped = r.best.Stopped
	replay := burrow.Replay{Board: r.board}
	for _, e := range entries {
		if err := playEntry(&replay, e); err != nil {
			return r.illegal(e.Move, err)
		}
		r.moves = append(r.moves, e.Move)
	}
	verdict, shown := r.legal(replay.Board.IsSorted())
	if r.stopped != "" {
		verdict, shown = &review{Verdict: search.Unknown, Step: len(r.moves)}, r.moves
		verdict.Message = fmt.Sprintf("Every move is legal, but the search stopped (%s) before it could tell whether they are the best.", r.stopped)
	}
	if replay.Board.IsSorted() {
		verdict.Yours = &replay.Spent
	}
	return verdict, shown
}

func playEntry(replay *burrow.Replay, e entry) error {
	if e.kind != 0 && replay.Board.Contains(e.From) {
		if piece := replay.Board.At(e.From); piece != burrow.Empty && piece != e.kind {
			return fmt.Errorf("the amphipod at %v is of kind %v, not %v", e.From, piece, e.kind)
		}
	}
	return replay.Play(e.Move)
}

// after returns the best whole plan that begins with the first n of the moves.
// If there is none, the plan holds those moves alone.
func (r *reviewer) after(n int) burrow.Solution {
	board, spent := r.board, 0
	for _, move := range r.moves[:n] {
		spent += board.Make(move)
	}
	onward := r.solve(board)
	r.stopped = cmp.Or(r.stopped, onward.Stopped)
	onward.Plan, onward.Cost = slices.Concat(r.moves[:n], onward.Plan), int64(spent)+onward.Cost
	return onward
}

// soundMoves counts the moves after which the optimum is still within reach.
// Once lost it never returns, so a binary search finds the place.
func (r *reviewer) soundMoves() int {
	return sort.Search(len(r.moves), func(i int) bool {
		onward := r.after(i + 1)
		return !onward.Found || onward.Cost > r.best.Cost
	})
}

func (r *reviewer) illegal(move burrow.Move, rule error) (*review, []burrow.Move) {
	n := len(r.moves)
	verdict := &review{Verdict: search.Illegal, Item: n + 1, Step: n, Mistake: &move}
	verdict.Message = fmt.Sprintf("Move %d (%v) is illegal: %v.", n+1, move, rule)
	onward := r.after(n)
	if !r.best.Found {
		return verdict, onward.Plan
	}
	if sound := r.soundMoves(); r.stopped == "" {
		r.price(verdict, onward)
		if sound < n {
			verdict.Message += fmt.Sprintf(" The optimum was already out of reach after move %d (%v).", sound+1, r.moves[sound])
		}
	}
	return verdict, onward.Plan
}

func (r *reviewer) legal(whole bool) (*review, []burrow.Move) {
	n, optimum := len(r.moves), humanize.Comma(r.best.Cost)
	if !r.best.Found {
		return &review{Verdict: search.Unsolvable, Step: n, Message: "Every move is legal, but no plan can sort this burrow."}, r.moves
	}
	sound := r.soundMoves()
	verdict, shown := &review{Verdict: search.Optimal, Step: sound}, r.after(sound).Plan
	switch {
	case sound == n && whole:
		verdict.Message = fmt.Sprintf("Your plan is optimal: %s energy.", optimum)
	case sound == n:
		verdict.Message = fmt.Sprintf("Your plan is unfinished, but optimal so far: it can still end at %s energy.", optimum)
	default:
		verdict.Verdict, verdict.Item, verdict.Mistake = search.Suboptimal, sound+1, &r.moves[sound]
		r.price(verdict, r.after(sound+1))
		harm := "leads to a dead end: the burrow can no longer be sorted"
		if verdict.Reachable != nil {
			harm = fmt.Sprintf("wastes %s energy: the best total after it is %s", humanize.Comma(*verdict.Loss), humanize.Comma(*verdict.Reachable))
		}
		verdict.Message = fmt.Sprintf("Move %d (%v) %s. The optimum is %s.", sound+1, r.moves[sound], harm, optimum)
	}
	return verdict, shown
}

// price records what was still possible after the mistake.
func (r *reviewer) price(verdict *review, onward burrow.Solution) {
	if onward.Found {
		verdict.Reachable, verdict.Loss = &onward.Cost, new(onward.Cost-r.best.Cost)
	}
}
