// Package classic holds the classic Lambda Punter bots. None keeps anything
// that it cannot work out again from the map and the moves, so none has a memory to save.
package classic

import (
	"slices"

	"towpath/solver/punter/bots/internal/bot"
)

// Kinds lists the classic bots, the simplest first.
func Kinds() []bot.Kind { return slices.Concat(plainKinds(), weightedKinds(), searchKinds()) }

func plainKinds() []bot.Kind {
	return []bot.Kind{{
		Name:    "chaos",
		Summary: "Claims a random free river.",
		About:   "Every free river is as likely as the next. It is the floor: a bot that loses to it is broken.",
		Params:  []bot.Param{},
		New:     func(_ bot.Values, seed uint64) bot.Bot { return &chaos{seed: seed} },
	}, {
		Name:    "greedy",
		Summary: "Claims the river that gains the most at once.",
		About: "For each move it searches afresh from every mine to find what each free river would add to its score. " +
			"The seed breaks ties, and when no river gains anything it takes one at random.",
		Params: []bot.Param{},
		New:    func(_ bot.Values, seed uint64) bot.Bot { return greedy{seed: seed} },
	}, {
		Name:    "fast-greedy",
		Summary: "Makes greedy's choices, in a few microseconds each.",
		About: "It keeps its network as a list of components, and values again only the rivers that its last move affected. " +
			"With the same seed and seat it plays exactly as greedy does. Use it to fill seats and as the first bot to beat.",
		Params: []bot.Param{},
		New:    func(_ bot.Values, seed uint64) bot.Bot { return &fastGreedy{seed: seed} },
	}, {
		Name:    "greedy-options",
		Summary: "Plays as fast-greedy, but buys an option when that gains more.",
		About: "It ignores futures, and buys an option when that gains at least its margin more than the best free river. " +
			"When splurges are on it sends every move as a splurge of one river, so its rivals meet options inside splurges.",
		Params: []bot.Param{bot.Integer("margin", 5, 1, 1_000_000_000, "How much more an option must gain than the best free river")},
		New: func(values bot.Values, seed uint64) bot.Bot {
			return &fastGreedy{seed: seed, margin: int64(values.Int("margin"))}
		},
	}}
}

// mix is what the presets of the weighted bot differ in.
type mix struct {
	stochastic, bridges, vertices float64
	// lateTrials holds the stochastic gain back until the opening is over.
	lateTrials, bestTrial bool
}

func weightedKinds() []bot.Kind {
	const (
		stochastic = " The stochastic gain is half of what a few more random claims would add."
		bridges    = " The bridge gain counts the pairs of mines with a shortest route through the river, and weighs most in the opening."
		vertices   = " The vertex gain is the centrality of the sites that the river newly touches, and weighs most on the first move."
	)
	return []bot.Kind{
		weightedKind("weighted", "Claims by a mix of four gains, with weights of your choosing.",
			stochastic+bridges+vertices+" Only the score counts until you set another weight.", mix{}),
		weightedKind("stochastic", "Greedy, with an eye to what a few lucky claims would add.",
			stochastic, mix{stochastic: 0.3, bestTrial: true}),
		weightedKind("stochastic-bridges", "Opens on the routes between mines, then plays as stochastic.",
			stochastic+bridges, mix{stochastic: 1, bridges: 1, lateTrials: true}),
		weightedKind("stochastic-vertices", "Starts at central sites, and plays as stochastic.",
			stochastic+vertices, mix{stochastic: 0.3, vertices: 1}),
		weightedKind("bridges-vertices", "Starts at central sites, and opens on the routes between mines.",
			bridges+vertices, mix{bridges: 1, vertices: 1, lateTrials: true}),
		weightedKind("stochastic-bridges-vertices", "The weighted bot with all its gains.",
			stochastic+bridges+vertices, mix{stochastic: 1, bridges: 1, vertices: 1, lateTrials: true}),
	}
}

func weightedKind(name, summary, gains string, preset mix) bot.Kind {
	const heaviest = 1_000_000
	openingStochastic := 1.0
	if preset.lateTrials {
		openingStochastic = 0
	}
	return bot.Kind{
		Name: name, Summary: summary, Searches: true,
		About: "It claims the river with the largest weighted sum of its immediate score and other gains." + gains,
		Params: append([]bot.Param{
			bot.Number("score", 1, 0, heaviest, "Weight of the points that a river gains at once"),
			bot.Number("stochastic", preset.stochastic, 0, heaviest, "Weight of half the points that further random claims would gain"),
			bot.Number("bridges", preset.bridges, 0, heaviest, "Weight of the pairs of mines with a shortest route through the river"),
			bot.Number("vertices", preset.vertices, 0, heaviest, "Weight of the centrality of newly touched sites, for the first √sites moves"),
			bot.Number("opening", 3, 0, 1000, "Length of the opening, in √sites of the bot's own moves"),
			bot.Number("opening-stochastic", openingStochastic, 0, heaviest, "Multiplies the stochastic weight in the opening"),
			bot.Number("opening-bridges", 10, 0, heaviest, "Multiplies the bridge weight in the opening"),
			bot.Number("first-vertices", 50, 0, heaviest, "Multiplies the vertex weight on the first move"),
			bot.Integer("claims", 10, 1, 1000, "Random claims in one trial"),
			bot.Switch("best-trial", preset.bestTrial, "Judge a river by its best trial instead of the mean"),
		}, effortParams(30, "Trials")...),
		New: func(values bot.Values, seed uint64) bot.Bot { return &weighted{seed: seed, values: values} },
	}
}

func searchKinds() []bot.Kind {
	const tries = "It tries each free river that touches a mine or its own network. "
	return []bot.Kind{
		lookaheadKind("lookahead-mean", "Looks one round ahead, and plays for the best mean share.",
			tries+"Every rival replies greedily, it adds a greedy move of its own, and the best mean share of all points decides.", false),
		lookaheadKind("lookahead-worst", "Looks one round ahead, and plays for the best worst case.",
			tries+"Every rival replies greedily or, now and then, at random, and the worst sampled share of all points decides.", true),
		{
			Name: "mcts", Summary: "Monte Carlo tree search over a few promising rivers.", Searches: true,
			About: "Each node keeps a few moves, favouring rivers at mines and those that extend the mover's network. " +
				"Playouts make random claims, each seat seeks its share of all points, and the move with the best mean share is played.",
			Params: append([]bot.Param{
				bot.Integer("width", 15, 1, 1000, "Moves that each node keeps"),
				bot.Integer("playout", 50, 0, 10_000, "Most random claims in a playout"),
				bot.Number("explore", 1.41, 0, 100, "The exploration constant of UCT"),
			}, effortParams(0, "Playouts")...),
			New: func(values bot.Values, seed uint64) bot.Bot {
				return &mcts{seed: seed, effort: effortOf(values), width: values.Int("width"), playout: values.Int("playout"), explore: values["explore"]}
			},
		},
	}
}

func lookaheadKind(name, summary, about string, worst bool) bot.Kind {
	slip := 0.0
	if worst {
		slip = 0.1
	}
	return bot.Kind{
		Name: name, Summary: summary, About: about, Searches: true,
		Params: append([]bot.Param{
			bot.Number("slip", slip, 0, 1, "Chance that a rival replies at random"),
			bot.Switch("follow-up", !worst, "Add a greedy move of the bot's own after the replies"),
			bot.Number("cushion", 50, 0, 1_000_000, "Points added to every score before shares are taken"),
		}, effortParams(30, "Samples of every candidate")...),
		New: func(values bot.Values, seed uint64) bot.Bot {
			return &lookahead{
				seed: seed, effort: effortOf(values), worst: worst,
				followUp: values.On("follow-up"), slip: values["slip"], cushion: values["cushion"],
			}
		},
	}
}
