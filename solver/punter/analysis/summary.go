package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// summary gives the result, and then in order of step what led to it.
func (r *reviewer) summary(decisive []Point) []Point {
	if r.steps == 0 {
		return []Point{r.result(none, "No move has been played.")}
	}
	var story []Point
	winner := r.players[r.order[0]]
	if best := winner.heaviest(MinesJoined, FutureWon); best != nil {
		story = append(story, *best)
	} else if winner.bestMove != nil {
		story = append(story, *winner.bestMove)
	}
	if lead, ok := r.lead(); ok && len(story) > 0 && story[0].Step == lead.Step {
		story[0] = withText(story[0], "It%s", strings.TrimPrefix(lead.Text, r.name[lead.Player]))
	} else if ok {
		story = append(story, lead)
	}
	if r.seats() > 1 && slices.Contains([]string{CutOff, OptionSpent, FutureLost, Fault, Stalled}, decisive[r.order[1]].Kind) {
		story = append(story, decisive[r.order[1]])
	}
	if out := r.dropOuts(); out != nil {
		story = append(story, *out)
	}
	slices.SortStableFunc(story, byStep)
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
		part := fmt.Sprintf("%s, %s and %s for %s",
			r.name[seat], counted(len(best.Mines), "mine"), counted(len(best.Sites), "site"), counted(best.Score, "point"))
		futures := r.final[seat]
		for _, network := range networks {
			futures -= network.Score
		}
		if futures > 0 {
			part += ", and futures won " + humanize.Comma(futures)
		} else if futures < 0 {
			part += ", but futures cost " + humanize.Comma(-futures)
		}
		parts = append(parts, part)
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
	var outs []Point
	for _, player := range r.players {
		if out := player.heaviest(Zombie); out != nil {
			outs = append(outs, *out)
		}
	}
	if len(outs) == 0 {
		return nil
	}
	slices.SortStableFunc(outs, byStep)
	var others []string
	for _, out := range outs[1:] {
		others = append(others, r.name[out.Player])
	}
	if len(others) > 0 {
		return new(withText(outs[0], "%s dropped out too.", listed(others)))
	}
	return &outs[0]
}
