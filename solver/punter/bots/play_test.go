package bots

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"towpath/solver/punter/game"
	"towpath/solver/punter/maps"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// repeatable gives every built-in bot, with a small budget if it searches.
func repeatable() (specs []Spec) {
	for _, kind := range Kinds() {
		name := kind.Name
		if kind.Searches {
			name += ":iterations=20"
		}
		specs = append(specs, must(Parse(name)))
	}
	return specs
}

// match is a game with its history, and no referee.
type match struct {
	*game.State
	history []game.Turn
}

func (m *match) position() Position {
	return Position{State: m.State, Seat: m.Mover(), History: m.history}
}

func (m *match) play(tb testing.TB, move game.Move) {
	turn := m.Play(move)
	if turn.Refusal != "" {
		tb.Fatalf("turn %d: %v was refused: %s", len(m.history), move, turn.Refusal)
	}
	m.history = append(m.history, turn)
}

// meddle makes a random legal move: a pass, a claim, an option, or a splurge that may hold options.
func (m *match) meddle(tb testing.TB, random *rand.Rand) {
	board := m.Map()
	river := random.Int32N(int32(len(board.Rivers)))
	move := m.Take(river)
	for site := board.Rivers[river].B; m.Rules().Splurges && len(move.Route) < m.Credit(m.Mover())+2 && random.IntN(3) > 0; {
		edges := board.Edges(site)
		site = edges[random.IntN(len(edges))].To
		move = game.Move{Kind: game.Splurge, Route: append(move.Route, board.Sites[site].ID)}
	}
	if m.Check(move).Refusal != "" {
		move = game.Move{}
	}
	m.play(tb, move)
}

// randomMatch has loops, islands and a mine listed twice, now and then. Seat 0 has bets if futures are on.
func randomMatch(random *rand.Rand, rules game.Rules) *match {
	sites := make([]game.Site, 4+random.IntN(36))
	anySite := func() int64 { return random.Int64N(int64(len(sites))) }
	for i := range sites {
		sites[i].ID = int64(len(sites) - 1 - i)
	}
	var rivers [][2]int64
	for range 2 * len(sites) {
		from := anySite()
		rivers = append(rivers, [2]int64{from, (from + random.Int64N(5)) % int64(len(sites))})
	}
	var mines []int64
	var bets []game.Future
	for range random.IntN(6) {
		mines = append(mines, anySite())
		bets = append(bets, game.Future{Source: mines[len(mines)-1], Target: anySite()})
	}
	m := &match{State: game.New(must(game.NewMap(sites, rivers, mines)), 2+random.IntN(3), rules)}
	m.Bet(0, bets)
	return m
}

var allRules = game.Rules{Futures: true, Splurges: true, Options: true}

// eachTurn lets a random player run every seat, and seat 0 too now and then, as a missed turn or a fork would.
func eachTurn(t *testing.T, seed uint64, rules game.Rules, choose func(m *match) game.Move) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	for m := randomMatch(random, rules); !m.Over(); {
		if m.Mover() != 0 || seed%2 == 0 && random.IntN(3) == 0 {
			m.meddle(t, random)
			continue
		}
		if m.play(t, choose(m)); t.Failed() {
			t.Fatalf("in game %d at turn %d", seed, m.Turn()-1)
		}
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// bestGains gives the most that the mover could gain by a claim, and by an option.
func bestGains(state *game.State) (claim, option int64) {
	for river := range int32(len(state.Map().Rivers)) {
		if gain := state.Gain(state.Mover(), river); state.Owner(river) == game.Nobody {
			claim = max(claim, gain)
		} else if state.CanOption(state.Mover(), river) {
			option = max(option, gain)
		}
	}
	return claim, option
}

func TestGreedyAndFastGreedyAgreeOnTheBestGain(t *testing.T) {
	for seed := range uint64(600) {
		slow, fast := must(Parse("greedy")).New(seed), must(Parse("fast-greedy")).New(seed)
		eachTurn(t, seed, allRules, func(m *match) game.Move {
			one, other := m.position(), m.position()
			one.Note, other.Note = &Note{}, &Note{}
			move := fast.Move(t.Context(), one)
			same(t, "move", move, slow.Move(t.Context(), other))
			same(t, "note", one.Note, other.Note)
			best, _ := bestGains(m.State)
			same(t, "gain", m.Clone().Play(move).Gain, best)
			return move
		})
	}
}

func TestGreedyOptionsBuysAtItsMargin(t *testing.T) {
	bought := 0
	for seed := range uint64(400) {
		b, rules := must(Parse("greedy-options")).New(seed), game.Rules{Splurges: seed%4 < 2, Options: seed%5 > 0}
		eachTurn(t, seed, rules, func(m *match) game.Move {
			move := b.Move(t.Context(), m.position())
			turn := m.Clone().Play(move)
			want, option := bestGains(m.State)
			same(t, "buys", len(turn.Options) == 1, option >= want+5)
			if option >= want+5 {
				want, bought = option, bought+1
			}
			same(t, "gain", turn.Gain, want)
			same(t, "is a splurge", move.Kind == game.Splurge, rules.Splurges)
			return move
		})
	}
	if bought == 0 {
		t.Error("no option was ever worth buying")
	}
}

func TestBotsPlayAlikeWhenRestoredOnEveryTurn(t *testing.T) {
	for _, spec := range repeatable() {
		t.Run(spec.String(), func(t *testing.T) {
			for seed := range uint64(16) {
				lasting := spec.New(seed)
				memory := Save(lasting)
				eachTurn(t, seed, allRules, func(m *match) game.Move {
					fresh, heard := spec.New(seed), m.position()
					if err := Restore(fresh, memory); err != nil {
						t.Fatal(err)
					}
					heard.Note = &Note{}
					move := fresh.Move(t.Context(), heard)
					memory = Save(fresh)
					same(t, "move", move, lasting.Move(t.Context(), m.position()))
					same(t, "says nothing", heard.Note.Empty(), false)
					return move
				})
			}
		})
	}
}

func TestBotsReportTheirChoiceFirst(t *testing.T) {
	for _, spec := range repeatable() {
		if spec.Kind().Name == "pilot" {
			continue
		}
		b := spec.New(1)
		eachTurn(t, 3, allRules, func(m *match) game.Move {
			at := m.position()
			at.Note = &Note{}
			move := b.Move(t.Context(), at)
			same(t, spec.String(), m.Map().Route(at.Note.Rivers[0].Of), move.Route)
			return move
		})
	}
}

func TestBotsAreBlindToRivalsFutures(t *testing.T) {
	board := maps.BuiltIn("honeycomb").Map
	for _, spec := range repeatable() {
		var games [2][]game.Move
		for withBets := range games {
			m, b, random := &match{State: game.New(board, 2, allRules)}, spec.New(1), rand.New(rand.NewPCG(1, 1))
			for _, mine := range board.Mines[:withBets*len(board.Mines)] {
				near := board.Edges(board.Edges(mine)[0].To)
				far := near[slices.IndexFunc(near, func(edge game.Edge) bool { return edge.To != mine })].To
				m.Bet(1, []game.Future{{Source: board.Sites[mine].ID, Target: board.Sites[far].ID}})
			}
			same(t, "the rival has bets", len(m.Bets(1)) > 0, withBets == 1)
			m.Bet(0, b.Setup(t.Context(), m.position()))
			for !m.Over() {
				move := b.Move(t.Context(), m.position())
				games[withBets] = append(games[withBets], move)
				if m.play(t, move); !m.Over() {
					m.meddle(t, random)
				}
			}
		}
		same(t, spec.String(), games[1], games[0])
	}
}

// With a budget that would take hours, only the clock or the context can end the move.
func TestBotsAnswerWhenTimeIsUp(t *testing.T) {
	board := maps.BuiltIn("metropolis").Map
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, kind := range Kinds() {
		name := kind.Name
		if kind.Searches && name != "pilot" {
			name += ":iterations=1000000000"
		}
		m, b := &match{State: game.New(board, 1, allRules)}, must(Parse(name)).New(1)
		for _, left := range []time.Duration{-time.Second, 10 * time.Millisecond} {
			at := m.position()
			at.Deadline = time.Now().Add(left)
			m.play(t, b.Move(t.Context(), at))
		}
		m.play(t, b.Move(cancelled, m.position()))
		for _, turn := range m.history {
			same(t, name+" claims", len(turn.Claims), 1)
		}
	}
}

func playOut(tb testing.TB, board *game.Map, seed uint64, names ...string) *match {
	m := &match{State: game.New(board, len(names), game.Rules{}), history: make([]game.Turn, 0, len(board.Rivers))}
	var seats []Bot
	for _, name := range names {
		seats = append(seats, must(Parse(name)).New(seed))
	}
	for ctx := tb.Context(); !m.Over(); {
		m.play(tb, seats[m.Mover()].Move(ctx, m.position()))
	}
	return m
}

func TestEveryBotOutscoresChaos(t *testing.T) {
	board := maps.BuiltIn("lagoon").Map
	for _, spec := range repeatable()[1:] {
		name := strings.Replace(spec.String(), "mcts:iterations=20", "mcts:iterations=200", 1)
		var own, chaos int64
		for seed := range uint64(3) {
			m := playOut(t, board, seed, "chaos", name)
			chaos, own = chaos+m.Score(0), own+m.Score(1)
		}
		if 2*own < 3*chaos {
			t.Errorf("%s scored %d against %d", name, own, chaos)
		}
	}
}

func TestChaosDrawsEvenly(t *testing.T) {
	m, counts := &match{State: game.New(maps.BuiltIn("pond").Map, 2, game.Rules{})}, map[string]int{}
	for river := range int32(len(m.Map().Rivers) - 3) {
		m.play(t, m.Take(river))
	}
	chaos := must(Parse("chaos"))
	for seed := range uint64(3000) {
		counts[chaos.New(seed).Move(t.Context(), m.position()).String()]++
	}
	for move, count := range counts {
		if count < 900 || count > 1100 {
			t.Errorf("%s was drawn %d times in 3000, from 3 free rivers", move, count)
		}
	}
}
