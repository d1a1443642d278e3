package analysis

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
)

// passing finds the step from which one seat stayed ahead of all its rivals, and
// who was best of them then. The step is none if it is not ahead in the end.
func (r *reviewer) passing(seat int, rivals []int) (step, rival int, scores [2]int64) {
	current := r.log.StateAt(0).Scores()
	step = none
	for now := 0; now <= r.steps; now++ {
		if now > 0 {
			current[(now-1)%r.seats()] = r.scores[now-1]
		}
		best := rivals[0]
		for _, other := range rivals {
			if current[other] > current[best] {
				best = other
			}
		}
		if current[seat] <= current[best] {
			step = none
		} else if step == none {
			step, rival, scores = now, best, [2]int64{current[seat], current[best]}
		}
	}
	return step, rival, scores
}

func (r *reviewer) forGood() string {
	if r.state.Over() {
		return "for good"
	}
	return "and has stayed there"
}

// lead is the move from which the leader was never caught.
func (r *reviewer) lead() (Point, bool) {
	if r.seats() < 2 {
		return Point{}, false
	}
	leader := r.order[0]
	step, rival, scores := r.passing(leader, r.order[1:])
	if step == none {
		return Point{}, false
	}
	point := r.moment(step, Lead, leader)
	point.Amount, point.Weight = scores[0]-scores[1], 1
	switch {
	case step == 0:
		point.Text = r.name[leader] + " was ahead from the start, since open futures count as lost, and was never caught."
	case step <= r.seats():
		point.Text = r.name[leader] + " went ahead with its first move, and was never caught."
	default:
		point.Text = fmt.Sprintf("%s went ahead %s, with %s against %s for %s.",
			r.name[leader], r.forGood(), counted(scores[0], "point"), humanize.Comma(scores[1]), r.name[rival])
	}
	return point, true
}

// heaviest returns a seat's weightiest point of some kinds, or nil.
func (c *career) heaviest(kinds ...string) (best *Point) {
	for i, point := range c.points {
		if slices.Contains(kinds, point.Kind) && (best == nil || point.Weight > best.Weight) {
			best = &c.points[i]
		}
	}
	return best
}

// decisive picks the moment that best explains a seat's result.
func (r *reviewer) decisive(seat int) Point {
	c, leader := r.players[seat], r.order[0]
	behind := r.final[leader] - r.final[seat]
	if behind == 0 {
		return c.triumph()
	}
	// Weights from here up mark a setback that explains more than the scoreboard does.
	const telling = 0.35
	out, bet, setback := c.heaviest(Zombie), c.heaviest(FutureLost), c.heaviest(CutOff, Fault, FutureLost)
	switch {
	case out != nil && (c.doomed == nil || out.Step <= c.doomed.Step):
		return *out
	case bet != nil && 2*bet.Amount > behind:
		return withText(*bet, "It ended %s behind, less than the %s between winning and losing that bet.",
			counted(behind, "point"), humanize.Comma(2*bet.Amount))
	case c.doomed != nil && (setback == nil || setback.Weight <= 2*c.doomed.Weight):
		return withText(*c.doomed, "From then on, the %s of %s were beyond it.", counted(r.final[leader], "point"), r.name[leader])
	case setback != nil && setback.Weight >= telling:
		return *setback
	}
	step, _, scores := r.passing(leader, []int{seat})
	point := r.moment(step, Overtaken, seat)
	point.Amount = scores[0] - scores[1]
	point.Text = fmt.Sprintf("%s went ahead of %s %s, with %s against %s.",
		r.name[leader], r.name[seat], r.forGood(), counted(scores[0], "point"), humanize.Comma(scores[1]))
	return point
}

// triumph is the decisive moment of a seat that nobody beat.
func (c *career) triumph() Point {
	if lead, ok := c.lead(); ok && lead.Step > c.seats() {
		return lead
	}
	if best := c.heaviest(MinesJoined, FutureWon); best != nil {
		return *best
	}
	if c.bestMove != nil {
		return *c.bestMove
	}
	return c.result(c.seat, c.name[c.seat]+" gained no points.")
}

func withText(point Point, format string, args ...any) Point {
	point.Text += " " + fmt.Sprintf(format, args...)
	return point
}

func (r *reviewer) result(player int, text string) Point {
	return Point{Step: r.steps, Kind: Result, Player: player, By: none, River: none, Text: text}
}

// summary gives the result, and then in order of step what led to it.
func (r *reviewer) summary(decisive []Point) []Point {
	if r.steps == 0 {
		return []Point{r.result(none, "No move has been played.")}
	}
	var story []Point
	add := func(point *Point) {
		if point != nil && !slices.ContainsFunc(story, func(told Point) bool { return told.Step == point.Step }) {
			story = append(story, *point)
		}
	}
	if lead, ok := r.lead(); ok {
		add(&lead)
	}
	winner := r.players[r.order[0]]
	if best := winner.heaviest(MinesJoined, FutureWon); best != nil {
		story = append(story, *best)
	} else {
		add(winner.bestMove)
	}
	if r.seats() > 1 {
		if runnerUp := decisive[r.order[1]]; runnerUp.Kind != Overtaken && runnerUp.Kind != Result && runnerUp.Kind != Zombie {
			add(&runnerUp)
		}
	}
	if out := r.dropOuts(); out != nil {
		story = append(story, *out)
	}
	slices.SortStableFunc(story, func(a, b Point) int { return a.Step - b.Step })
	return slices.Concat([]Point{r.outcome()}, story, r.sources())
}

func (r *reviewer) outcome() Point {
	first := r.order[0]
	var level []string
	for _, seat := range r.order {
		if r.final[seat] == r.final[first] {
			level = append(level, r.name[seat])
		}
	}
	won, tied, score := "won", "tied for first", counted(r.final[first], "point")
	if !r.state.Over() {
		when := fmt.Sprintf(" after %s of %s", humanize.Comma(int64(r.steps)), counted(len(r.board.Rivers), "turn"))
		won, tied = "leads"+when+",", "are level"+when+","
	}
	switch {
	case len(level) > 1:
		return r.result(none, fmt.Sprintf("%s %s with %s.", listed(level), tied, score))
	case r.seats() == 1:
		return r.result(first, fmt.Sprintf("%s scored %s alone.", level[0], score))
	}
	second := r.order[1]
	point := r.result(first, "")
	point.Amount = r.final[first] - r.final[second]
	point.Text = fmt.Sprintf("%s %s with %s, %s ahead of %s.", level[0], won, score, humanize.Comma(point.Amount), r.name[second])
	return point
}

// sources sets the best networks of the first two side by side, since a score is mines × sites × distance².
func (r *reviewer) sources() []Point {
	var parts []string
	for _, seat := range r.order[:min(2, r.seats())] {
		networks, _, _ := r.networks(seat)
		var best Network
		for _, network := range networks {
			if network.Score > best.Score {
				best = network
			}
		}
		if best.Score == 0 {
			break
		}
		parts = append(parts, fmt.Sprintf("%s, %s and %s for %s",
			r.name[seat], counted(len(best.Mines), "mine"), counted(len(best.Sites), "site"), counted(best.Score, "point")))
	}
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return []Point{r.result(r.order[0], "Best network: "+parts[0]+".")}
	}
	return []Point{r.result(r.order[0], "Best networks: "+parts[0]+"; "+parts[1]+".")}
}

// dropOuts is one line for all zombies, at the step of the first.
func (r *reviewer) dropOuts() *Point {
	var first *Point
	var names []string
	for _, seat := range r.order {
		if out := r.players[seat].heaviest(Zombie); out != nil {
			if names = append(names, r.name[seat]); first == nil || out.Step < first.Step {
				first = new(*out)
			}
		}
	}
	if len(names) > 1 {
		first.Text = listed(names) + " dropped out."
	}
	return first
}
