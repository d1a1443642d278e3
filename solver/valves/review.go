package valves

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/dustin/go-humanize"

	"towpath/solver/input"
	"towpath/solver/internal/search"
	"towpath/solver/valves/internal/cave"
	"towpath/solver/valves/internal/solve"
)

// finding is the review of a user's plan, with the replay that shows it.
type finding struct {
	review search.Review[cave.Opening]
	// shown is the user's plan up to its mistake, and then the best way on.
	shown []cave.Opening
	// ownMinutes is how many minutes of that pass before any advice.
	ownMinutes int
}

// choice is an entry of the plan, placed in time.
type choice struct {
	cave.Opening
	room, item int
	// from is where and when the worker set out for it.
	from solve.Worker
}

type reviewer struct {
	task
	ctx      context.Context
	deadline time.Time
	optimum  int64
	// choices is the plan as far as it is legal, in the order in which the workers set out.
	choices []choice
	// stopped says why a search ended early, which leaves the finding unproven.
	stopped string
	onwards map[int]finding
	err     error
}

// review judges the task's plan against the best one. A broken rule is reported
// before a poor choice, because it is what makes an answer too high.
func (t task) review(ctx context.Context, best result) (finding, error) {
	written, err := readPlan(t.cave, t.Plan)
	if err != nil {
		return finding{}, err
	}
	r := reviewer{task: t, ctx: ctx, deadline: time.Now().Add(t.limits.Time), optimum: *best.Answer, stopped: best.Reason, onwards: map[int]finding{}}
	if wrong, rule := r.follow(written.routes); rule != "" {
		return r.illegal(wrong, rule), r.err
	}
	return r.legal(), r.err
}

// longestReview is the latest minute to which a plan may dawdle, since each is a step of the log.
const longestReview = 5000

// checkLength refuses a plan that goes on for longer than that, and longer than any sensible plan.
func (t task) checkLength(written writtenPlan) error {
	r := reviewer{task: t}
	r.follow(written.routes)
	latest := max(longestReview, t.reduced.Horizon()+1)
	for _, c := range r.choices {
		if c.Minute > latest {
			return input.Errorf(0, "in the plan, %s is opened in minute %d, and a review goes no further than minute %d", c.Valve, c.Minute, latest)
		}
	}
	return nil
}

// follow plays the routes until one breaks a rule.
func (r *reviewer) follow(routes [][]entry) (wrong choice, rule string) {
	routes = slices.Clone(routes[:min(len(routes), r.Workers)])
	workers := slices.Repeat([]solve.Worker{{Room: r.start}}, len(routes))
	for w, route := range routes {
		// People often write the start first, as in AA → DD.
		if len(route) > 0 && route[0].room == r.start && route[0].minute == 0 && r.cave.Rooms[r.start].Flow == 0 {
			routes[w] = route[1:]
		}
	}
	for {
		w := -1
		for other, route := range routes {
			if len(route) > 0 && (w < 0 || workers[other].Spent < workers[w].Spent) {
				w = other
			}
		}
		if w < 0 {
			return choice{}, ""
		}
		next, rule := r.place(w, workers[w], routes[w][0])
		if rule != "" {
			return next, rule
		}
		r.choices = append(r.choices, next)
		workers[w], routes[w] = solve.Worker{Room: next.room, Spent: next.Minute}, routes[w][1:]
	}
}

// place times a worker's next entry, and names the rule that it breaks, if any.
func (r *reviewer) place(worker int, from solve.Worker, e entry) (next choice, rule string) {
	valve, here := r.cave.Rooms[e.room].Name, r.cave.Rooms[from.Room].Name
	walk := int(r.cave.Distances(from.Room)[e.room])
	soonest := from.Spent + max(walk, 0) + 1
	next = choice{cave.Opening{Worker: worker, Valve: valve, Minute: cmp.Or(e.minute, soonest)}, e.room, e.item, from}
	earlier := slices.IndexFunc(r.choices, func(c choice) bool { return c.room == e.room })
	switch {
	case earlier >= 0:
		rule = fmt.Sprintf("a valve opens only once, and %s opens %s in minute %d", r.who(r.choices[earlier].Worker), valve, r.choices[earlier].Minute)
	case walk == cave.Unreachable:
		rule = fmt.Sprintf("no tunnels lead from %s to %s", here, valve)
	case next.Minute < soonest:
		rule = fmt.Sprintf("the walk from %s takes %d and the opening 1, so it cannot be done before minute %d", here, walk, soonest)
	case next.Minute > r.Minutes:
		rule = fmt.Sprintf("it would be opened in minute %d, and there are only %d", next.Minute, r.Minutes)
	}
	return next, rule
}

func (r *reviewer) who(worker int) string {
	if r.Workers == 1 {
		return "the worker"
	}
	return fmt.Sprintf("worker %d", worker+1)
}

func (r *reviewer) describe(c choice) string {
	if r.Workers == 1 {
		return fmt.Sprintf("%s (entry %d)", c.Valve, c.item)
	}
	return fmt.Sprintf("%s (entry %d, %s)", c.Valve, c.item, r.who(c.Worker))
}

// own returns the first n choices as a plan, and what they earn.
func (r *reviewer) own(n int) (plan []cave.Opening, earns int64) {
	for _, c := range r.choices[:n] {
		plan = append(plan, c.Opening)
		earns += r.cave.Rooms[c.room].Flow * int64(r.Minutes-c.Minute)
	}
	cave.Sort(plan)
	return plan, earns
}

// after returns the best plan that begins with the first n choices, and its total as Reachable.
func (r *reviewer) after(n int) finding {
	if known, ok := r.onwards[n]; ok {
		return known
	}
	workers := slices.Repeat([]solve.Worker{{Room: r.start}}, r.Workers)
	var open []int
	for _, c := range r.choices[:n] {
		workers[c.Worker], open = solve.Worker{Room: c.room, Spent: c.Minute}, append(open, c.room)
	}
	plan, total := r.own(n)
	found := finding{ownMinutes: r.Minutes}
	found.review.Reachable = &total
	q, err := solve.Ask(r.cave, r.Minutes, workers, open)
	if err != nil {
		r.err = err
		return found
	}
	monitor := search.NewMonitor(r.ctx, search.Limits{Time: time.Until(r.deadline), Memory: r.limits.Memory}, nil)
	onward := solve.Fast(q, monitor)
	if total += onward.Score; !onward.Proven {
		r.stopped = cmp.Or(r.stopped, monitor.Stopped())
	}
	for _, advice := range onward.Plan {
		found.ownMinutes = min(found.ownMinutes, workers[advice.Worker].Spent)
	}
	found.shown = slices.Concat(plan, onward.Plan)
	cave.Sort(found.shown)
	r.onwards[n] = found
	return found
}

// sound counts the choices after which the optimum is still within reach. Once
// lost it never returns, so a binary search finds the place.
func (r *reviewer) sound() int {
	return sort.Search(len(r.choices), func(i int) bool { return r.stopped != "" || *r.after(i + 1).review.Reachable < r.optimum })
}

// blame shows the first n choices and the best way on, in place of the mistake that came next.
func (r *reviewer) blame(verdict string, n int, mistake choice, reachable int64) finding {
	found := r.after(n)
	found.ownMinutes = min(found.ownMinutes, mistake.from.Spent)
	found.review = search.Review[cave.Opening]{
		Verdict: verdict, Item: mistake.item, Step: mistake.from.Spent, Mistake: &mistake.Opening,
		Reachable: &reachable, Loss: new(r.optimum - reachable),
	}
	return found
}

func (r *reviewer) illegal(wrong choice, rule string) finding {
	n, sound := len(r.choices), r.sound()
	found := r.blame(search.Illegal, n, wrong, *r.after(n).review.Reachable)
	found.review.Message = fmt.Sprintf("Opening %s is illegal: %s.", r.describe(wrong), rule)
	if r.stopped != "" {
		found.review.Reachable, found.review.Loss = nil, nil
	} else if sound < n {
		found.review.Message += fmt.Sprintf(" The optimum was already out of reach after %s.", r.describe(r.choices[sound]))
	}
	return found
}

func (r *reviewer) legal() finding {
	n, optimum := len(r.choices), humanize.Comma(r.optimum)
	plan, yours := r.own(n)
	whole := finding{shown: plan, ownMinutes: r.Minutes}
	whole.review = search.Review[cave.Opening]{Verdict: search.Optimal, Step: r.stepsOf(plan), Message: fmt.Sprintf("Your plan is optimal: %s pressure.", optimum)}
	found := whole
	if yours < r.optimum && r.stopped == "" {
		found = r.suboptimal(yours)
	}
	if r.stopped != "" {
		found = whole
		found.review.Verdict = search.Unknown
		found.review.Message = fmt.Sprintf("Your plan is legal and earns %s, but the search stopped (%s) before it could judge each choice.", humanize.Comma(yours), r.stopped)
		if yours < r.optimum {
			found.review.Message += fmt.Sprintf(" It did find a plan that earns %s.", optimum)
		}
	}
	found.review.Yours = &yours
	return found
}

func (r *reviewer) stepsOf(plan []cave.Opening) (steps int) {
	for range replay(r.cave, r.question, r.start, plan) {
		steps++
	}
	return steps
}

func (r *reviewer) suboptimal(yours int64) finding {
	sound, optimum := r.sound(), humanize.Comma(r.optimum)
	if sound == len(r.choices) {
		found := r.after(sound)
		found.review = search.Review[cave.Opening]{Verdict: search.Suboptimal, Step: found.ownMinutes, Reachable: &yours, Loss: new(r.optimum - yours)}
		found.review.Message = fmt.Sprintf("Your plan is right so far, but stops at %s; going on reaches the optimum, %s.%s", humanize.Comma(yours), optimum, r.advise(found, sound, -1))
		return found
	}
	mistake := r.choices[sound]
	reachable := *r.after(sound + 1).review.Reachable
	found := r.blame(search.Suboptimal, sound, mistake, reachable)
	why := ""
	if r.cave.Rooms[mistake.room].Flow == 0 {
		why = ", which has no flow,"
	}
	found.review.Message = fmt.Sprintf("Opening %s in minute %d%s loses %s: the best total after it is %s, and the optimum is %s.%s",
		r.describe(mistake), mistake.Minute, why, humanize.Comma(r.optimum-reachable), humanize.Comma(reachable), optimum, r.advise(found, sound, mistake.Worker))
	return found
}

// advise words the first opening that the best way on adds to n choices, for one worker or for any if that is -1.
func (r *reviewer) advise(found finding, n, worker int) string {
	own, _ := r.own(n)
	for _, opening := range found.shown {
		if (worker < 0 || opening.Worker == worker) && !slices.Contains(own, opening) {
			return fmt.Sprintf(" On the best way on, %s opens %s in minute %d.", r.who(opening.Worker), opening.Valve, opening.Minute)
		}
	}
	return fmt.Sprintf(" On the best way on, %s opens nothing more.", r.who(max(worker, 0)))
}
