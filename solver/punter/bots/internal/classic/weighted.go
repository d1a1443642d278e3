package classic

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

// The gains that the weighted bot adds up.
const (
	scoreGain = iota
	stochasticGain
	bridgeGain
	vertexGain
)

var gainNames = [...]string{"score", "stochastic", "bridges", "vertices"}

// terms holds a number for each gain.
type terms [len(gainNames)]float64

type weighted struct {
	follower
	seed   uint64
	values bot.Values

	network *components
	survey  survey
	free    []int32
	// gains and sampled follow free: the immediate gain, and the best or the sum of the trials.
	gains, sampled []int64
}

type weighing struct {
	choice
	terms terms
	total float64
}

func (w weighing) beats(other weighing) bool {
	return w.total > other.total || w.total == other.total && w.choice.beats(other.choice)
}

// Setup spends the longer clock on the survey.
func (w *weighted) Setup(ctx context.Context, at bot.Position) []game.Future {
	w.surveyFor(at, terms{bridgeGain: w.values["bridges"], vertexGain: w.values["vertices"]}, newBudget(ctx, at, effort{}))
	return nil
}

func (w *weighted) Move(ctx context.Context, at bot.Position) game.Move {
	if at.State.Over() {
		return game.Move{}
	}
	limit := newBudget(ctx, at, effortOf(w.values))
	if w.network == nil {
		w.network = newComponents(at.State.Map(), at.State.Bets(at.Seat))
	}
	w.catchUp(at.History, func(seat int, river int32) {
		if seat == at.Seat {
			w.network.join(river)
		}
	})
	weights, opening := w.weights(at)
	w.surveyFor(at, weights, limit)
	w.free, w.gains, w.sampled = appendFree(w.free[:0], at.State), w.gains[:0], w.sampled[:0]
	for _, river := range w.free {
		w.gains, w.sampled = append(w.gains, w.network.gain(river)), append(w.sampled, 0)
	}
	if weights[stochasticGain] != 0 {
		trials := w.runTrials(at, limit)
		weights[stochasticGain] /= 2
		if !w.values.On("best-trial") {
			weights[stochasticGain] /= float64(max(1, trials))
		}
	}
	best := leaders[weighing]{limit: 1, beats: weighing.beats}
	if at.Note != nil {
		best.limit = reported
	}
	key := at.Key(w.seed)
	for i, river := range w.free {
		if a, b := w.network.ends(river); a != b {
			best.offer(w.weigh(i, &weights, key))
		}
	}
	if len(best.items) == 0 {
		at.Note.Say("Every free river would only close a loop, so it takes one at random.")
		best.offer(weighing{choice: choice{river: randomFree(at, w.seed)}})
	}
	if at.Note != nil {
		reportWeighings(at.Note, best.items, opening)
	}
	return at.State.Take(best.items[0].river)
}

// weights follows the bot through the phases of a game, which are counted in its own moves.
func (w *weighted) weights(at bot.Position) (weights terms, opening bool) {
	for gain, name := range gainNames {
		weights[gain] = w.values[name]
	}
	played, root := float64(at.State.Turn()/at.State.Seats()), math.Sqrt(float64(len(at.State.Map().Sites)))
	if opening = played < w.values["opening"]*root; opening {
		weights[stochasticGain] *= w.values["opening-stochastic"]
		weights[bridgeGain] *= w.values["opening-bridges"]
	}
	if played == 0 {
		weights[vertexGain] *= w.values["first-vertices"]
	} else if played >= root {
		weights[vertexGain] = 0
	}
	return weights, opening
}

func (w *weighted) surveyFor(at bot.Position, weights terms, limit budget) {
	w.survey.board = at.State.Map()
	routes := weights[bridgeGain] == 0 || w.survey.countRoutes(limit)
	centrality := weights[vertexGain] == 0 || w.survey.measureCentrality(limit)
	if !routes || !centrality {
		at.Note.Say("Time ran out before the whole map was surveyed.")
	}
}

// runTrials makes a few random claims, and asks what each river would gain
// beside them. The order of claims does not change a score, so one trial serves
// all rivers, and they are compared on the same luck.
func (w *weighted) runTrials(at bot.Position, limit budget) (trials int) {
	claims, keepBest := min(w.values.Int("claims"), at.State.TurnsLeft(at.Seat)-1), w.values.On("best-trial")
	if claims == 0 {
		return 0
	}
	random := at.Rand(w.seed)
	for ; limit.allows(trials); trials++ {
		mark, further := w.network.begin(), int64(0)
		for range claims {
			further += w.network.join(w.free[random.IntN(len(w.free))])
		}
		for i, river := range w.free {
			if extra := further + w.network.gain(river) - w.gains[i]; keepBest {
				w.sampled[i] = max(w.sampled[i], extra)
			} else {
				w.sampled[i] += extra
			}
		}
		w.network.rollback(mark)
	}
	limit.report(at.Note, trials)
	return trials
}

func (w *weighted) weigh(i int, weights *terms, key uint64) weighing {
	river := w.free[i]
	gains := terms{scoreGain: float64(w.gains[i]), stochasticGain: float64(w.sampled[i])}
	if weights[bridgeGain] != 0 {
		gains[bridgeGain] = float64(w.survey.routes[river])
	}
	if weights[vertexGain] != 0 {
		ends := w.survey.board.Rivers[river]
		for _, site := range [2]int32{ends.A, ends.B} {
			if !w.network.touches(site) {
				gains[vertexGain] += w.survey.central[site]
			}
		}
	}
	result := weighing{choice: newChoice(key, river, w.gains[i])}
	for gain, weight := range weights {
		// The conversion stops a fused multiply-add, which would round differently on some processors.
		result.terms[gain] = float64(weight * gains[gain])
		result.total += result.terms[gain]
	}
	return result
}

func reportWeighings(note *bot.Note, best []weighing, opening bool) {
	if opening {
		note.Say("In the opening.")
	}
	for gain, name := range gainNames {
		note.Number(name+" term", rounded(best[0].terms[gain], 2))
	}
	for _, candidate := range best {
		var parts []string
		for gain, term := range candidate.terms {
			if term != 0 {
				parts = append(parts, fmt.Sprintf("%s %s", gainNames[gain], humanize.Commaf(rounded(term, 2))))
			}
		}
		note.River(candidate.river, rounded(candidate.total, 2), strings.Join(parts, " + "))
	}
}

func rounded(value float64, places int) float64 {
	return math.Round(value*math.Pow10(places)) / math.Pow10(places)
}
