package classic

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

func newMap(t *testing.T, sites int, rivers [][2]int64, mines ...int64) *game.Map {
	t.Helper()
	list := make([]game.Site, sites)
	for i := range list {
		list[i].ID = int64(i)
	}
	board, err := game.NewMap(list, rivers, mines)
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func randomMap(t *testing.T, random *rand.Rand) *game.Map {
	const sites = 24
	var rivers [][2]int64
	for range 40 {
		from := random.Int64N(sites)
		rivers = append(rivers, [2]int64{from, (from + random.Int64N(5)) % sites})
	}
	return newMap(t, sites, rivers, random.Int64N(sites), random.Int64N(sites), random.Int64N(sites), random.Int64N(sites))
}

func TestNestedTransactionsFollowTheRules(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		board := randomMap(t, random)
		state := game.New(board, 1, game.Rules{Futures: true})
		state.Bet(0, []game.Future{{Source: int64(board.Mines[0]), Target: random.Int64N(24)}})
		network := newComponents(board, state.Bets(0))
		var explore func(state *game.State, depth int)
		explore = func(state *game.State, depth int) {
			for range 5 {
				river := random.Int32N(int32(len(board.Rivers)))
				network.join(river)
				state.Play(state.Take(river))
				if depth > 0 && random.IntN(2) == 0 {
					mark := network.begin()
					explore(state.Clone(), depth-1)
					network.rollback(mark)
				}
				for river := range int32(len(board.Rivers)) {
					if network.gain(river) != state.Gain(0, river) || network.score != state.Score(0) {
						t.Fatalf("seed %d, river %d: gain %d on %d, want %d on %d", seed, river, network.gain(river), network.score, state.Gain(0, river), state.Score(0))
					}
				}
			}
		}
		explore(state, 4)
	}
}

func TestRoutesCountPairsOfMines(t *testing.T) {
	for seed := range uint64(50) {
		board := randomMap(t, rand.New(rand.NewPCG(seed, 0)))
		s, d := survey{board: board}, board.Distances()
		s.countRoutes(budget{})
		for river, ends := range board.Rivers {
			var want int32
			for i := range board.Mines {
				for j, mine := range board.Mines[:i] {
					if whole := d[i][mine]; whole > 0 && (d[i][ends.A]+1+d[j][ends.B] == whole || d[i][ends.B]+1+d[j][ends.A] == whole) {
						want++
					}
				}
			}
			if s.routes[river] != want {
				t.Fatalf("seed %d, river %d: %d pairs, want %d", seed, river, s.routes[river], want)
			}
		}
	}
}

func TestCentralityOfALine(t *testing.T) {
	s := survey{board: newMap(t, 6, [][2]int64{{0, 1}, {1, 2}, {2, 3}, {3, 4}}, 0)}
	s.measureCentrality(budget{})
	want := []float64{1 + 6.0/10, 6.0 / 7, 1, 6.0 / 7, 6.0 / 10, 0}
	if !slices.EqualFunc(s.central, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("got %v, want %v", s.central, want)
	}
}

func named(name string, changes bot.Values) bot.Bot {
	kinds := Kinds()
	kind := kinds[slices.IndexFunc(kinds, func(kind bot.Kind) bool { return kind.Name == name })]
	values := kind.Defaults()
	maps.Copy(values, changes)
	return kind.New(values, 1)
}

// after plays rivers in turn, where none is a pass.
func after(board *game.Map, seats int, rivers ...int32) bot.Position {
	at := bot.Position{State: game.New(board, seats, game.Rules{}), Note: &bot.Note{}}
	for _, river := range rivers {
		var move game.Move
		if river != none {
			move = at.State.Take(river)
		}
		at.History = append(at.History, at.State.Play(move))
	}
	at.Seat = at.State.Mover()
	return at
}

func TestWeightsFollowThePhases(t *testing.T) {
	board := newMap(t, 16, nil)
	for played, want := range map[int]terms{0: {1, 0, 10, 50}, 3: {1, 0, 10, 1}, 4: {1, 0, 10, 0}, 11: {1, 0, 10, 0}, 12: {1, 1, 1, 0}} {
		at := after(board, 2, slices.Repeat([]int32{none}, 2*played+1)...)
		if got, _ := named("stochastic-bridges-vertices", nil).(*weighted).weights(at); got != want {
			t.Errorf("after %d moves: got %v, want %v", played, got, want)
		}
	}
}

// Both rivers at the mine gain 1, but only the second leads on.
func TestLookingFurtherAvoidsADeadEnd(t *testing.T) {
	board := newMap(t, 8, [][2]int64{{0, 1}, {0, 2}, {2, 3}, {2, 4}, {3, 5}, {4, 6}, {5, 7}}, 0)
	for name, changes := range map[string]bot.Values{
		"stochastic": {"best-trial": 0, "claims": 2, "iterations": 200}, "lookahead-mean": nil, "mcts": {"iterations": 2000},
	} {
		if move := named(name, changes).Move(t.Context(), after(board, 2)); move.String() != "claim 0-2" {
			t.Errorf("%s played %v", name, move)
		}
	}
}

// Seat 1 holds a long arm of the mine but for its first river, which is worth only 1 to seat 0.
func TestSearchersBlockWhereGreedyDoesNot(t *testing.T) {
	board := newMap(t, 12, [][2]int64{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {0, 6}, {6, 7}, {8, 9}, {9, 10}, {10, 11}}, 0)
	moves := []int32{5, 1, none, 2, none, 3, none, 4}
	for name, want := range map[string]string{"greedy": "claim 6-7", "lookahead-mean": "claim 0-1", "lookahead-worst": "claim 0-1", "mcts": "claim 0-1"} {
		if move := named(name, bot.Values{"iterations": 500}).Move(t.Context(), after(board, 2, moves...)); move.String() != want {
			t.Errorf("%s played %v, want %s", name, move, want)
		}
	}
}

func TestNarrowingBonuses(t *testing.T) {
	network := newComponents(newMap(t, 7, [][2]int64{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {1, 6}}, 0, 2, 5), nil)
	network.join(0)
	for river, want := range []int{15, 15 + 100 + 12 + 8, 15 + 100, 0, 15, 8} {
		if got := narrowingBonus(network, int32(river)); got != want {
			t.Errorf("river %d: got %d, want %d", river, got, want)
		}
	}
}
