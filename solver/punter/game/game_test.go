package game

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func mapOf(t *testing.T, sites int, rivers [][2]int64, mines ...int64) *Map {
	t.Helper()
	all := make([]Site, sites)
	for id := range all {
		all[id].ID = int64(id)
	}
	board, err := NewMap(all, rivers, mines)
	if err != nil {
		t.Fatal(err)
	}
	return board
}

// line is 0-1-2-…-9 with a mine at 0, and site 10 on its own.
func line(t *testing.T) *Map {
	var rivers [][2]int64
	for id := range int64(9) {
		rivers = append(rivers, [2]int64{id, id + 1})
	}
	return mapOf(t, 11, rivers, 0)
}

var (
	all  = Rules{Futures: true, Splurges: true, Options: true}
	pass = Move{}
)

func claim(route ...int64) Move   { return Move{Claim, route} }
func option(route ...int64) Move  { return Move{Option, route} }
func splurge(route ...int64) Move { return Move{Splurge, route} }

func TestRules(t *testing.T) {
	for _, c := range []struct {
		name    string
		rules   Rules
		moves   []Move
		refusal string // Of the last move.
		scores  []int64
	}{
		{"claims in either direction", all, []Move{claim(1, 0), claim(2, 3), claim(1, 2)}, "", []int64{5, 0}},
		{"no such river", all, []Move{claim(0, 2)}, "does not exist", []int64{0, 0}},
		{"a claim is never an option", all, []Move{claim(0, 1), claim(0, 1)}, "taken by punter 0", []int64{1, 0}},
		{"option", all, []Move{claim(0, 1), option(1, 0)}, "", []int64{1, 1}},
		{"option when off", Rules{}, []Move{claim(0, 1), option(0, 1)}, "options are off", []int64{1, 0}},
		{"option on a free river", all, []Move{option(0, 1)}, "is free", []int64{0, 0}},
		{"option on one's own", all, []Move{claim(0, 1), pass, option(0, 1)}, "already the mover's", []int64{1, 0}},
		{"option sold", all, []Move{claim(0, 1), option(0, 1), option(0, 1)}, "bought by punter 1", []int64{1, 1, 0}},
		{"one option a mine", all, []Move{claim(0, 1), option(0, 1), claim(1, 2), option(1, 2)}, "none left", []int64{5, 1}},
		{"one-river splurge", all, []Move{splurge(0, 1)}, "", []int64{1, 0}},
		{"splurge when off", Rules{}, []Move{splurge(0, 1)}, "splurges are off", []int64{0, 0}},
		{"splurge of no river", all, []Move{splurge(0)}, "no river", []int64{0, 0}},
		{"splurge without credit", all, []Move{splurge(0, 1, 2)}, "credit for 1", []int64{0, 0}},
		{"an illegal move saves credit", all, []Move{claim(0, 5), pass, splurge(0, 1, 2)}, "", []int64{5, 0}},
		{"a claim keeps credit", all, []Move{pass, pass, claim(0, 1), pass, splurge(1, 2, 3)}, "", []int64{14, 0}},
		{"credit is spent", all, []Move{pass, pass, splurge(0, 1, 2), pass, splurge(2, 3, 4)}, "credit for 1", []int64{5, 0}},
		{"a river twice", all, []Move{pass, pass, splurge(0, 1, 0)}, "occurs twice", []int64{0, 0}},
		{"a splurge buys options", all, []Move{pass, claim(1, 2), splurge(0, 1, 2)}, "", []int64{5, 0}},
		{"all or nothing", Rules{Splurges: true}, []Move{pass, claim(1, 2), splurge(0, 1, 2)}, "taken by punter 1", []int64{0, 0}},
		{"too many options", all, []Move{claim(0, 1), pass, claim(1, 2), splurge(0, 1, 2)}, "none left", []int64{5, 0}},
	} {
		state := New(line(t), len(c.scores), c.rules)
		var last Turn
		for _, move := range c.moves {
			last = state.Play(move)
		}
		refused := last.Refusal != "" && last.Move.Kind == Pass
		if refused != (c.refusal != "") || !strings.Contains(last.Refusal, c.refusal) || !slices.Equal(state.Scores(), c.scores) {
			t.Errorf("%s: refusal %q, scores %v", c.name, last.Refusal, state.Scores())
		}
	}
}

func TestFutures(t *testing.T) {
	for _, c := range []struct {
		name          string
		rules         Rules
		bets          []Future
		before, after int64
	}{
		{"won", all, []Future{{0, 2}}, -8, 5 + 8},
		{"lost", all, []Future{{0, 3}}, -27, 5 - 27},
		{"the last valid one counts", all, []Future{{0, 3}, {0, 2}, {0, 99}, {0, 0}}, -8, 5 + 8},
		{"from a site that is no mine", all, []Future{{2, 0}, {1, 2}}, 0, 5},
		{"to a site out of reach", all, []Future{{0, 10}}, 0, 5},
		{"when off", Rules{}, []Future{{0, 2}}, 0, 5},
	} {
		state := New(line(t), 2, c.rules)
		state.Bet(0, c.bets)
		before, hidden := state.Score(0), state.SeenBy(1).Score(0)
		for _, move := range []Move{claim(0, 1), pass, claim(1, 2)} {
			state.Play(move)
		}
		if before != c.before || state.Score(0) != c.after || hidden != 0 {
			t.Errorf("%s: %d, then %d; a rival saw %d", c.name, before, state.Score(0), hidden)
		}
	}
}

func TestMapsAreTakenAsTheContestTookThem(t *testing.T) {
	board := mapOf(t, 2, [][2]int64{{0, 1}, {1, 0}, {1, 1}}, 0, 0)
	state := New(board, 2, all)
	if len(board.Rivers) != 2 || state.OptionsLeft(0) != 2 || state.Play(claim(0, 1)).Score != 2 || state.Play(claim(1, 1)).Refusal != "" || !state.Over() {
		t.Error("a duplicate river counts once, a self-loop counts, and a mine listed twice scores twice")
	}
	if _, err := NewMap([]Site{{ID: 1}}, [][2]int64{{1, 7}}, nil); err == nil || !strings.Contains(err.Error(), "site 7") {
		t.Errorf("a river to a missing site gives %v", err)
	}
}

func TestPoints(t *testing.T) {
	if points := Points([]int64{20, 50, 5, 20}); !slices.Equal(points, []int{3, 4, 1, 3}) {
		t.Error(points)
	}
}

// flood measures from a site over the rivers that pass, sharing no code with the rules.
func flood(board *Map, from int32, passes func(river int32) bool) map[int32]int64 {
	distance := map[int32]int64{from: 0}
	for grew := true; grew; {
		grew = false
		for i, river := range board.Rivers {
			for _, ends := range [][2]int32{{river.A, river.B}, {river.B, river.A}} {
				near, reached := distance[ends[0]]
				if far, known := distance[ends[1]]; reached && passes(int32(i)) && (!known || near+1 < far) {
					distance[ends[1]], grew = near+1, true
				}
			}
		}
	}
	return distance
}

func scoreFromScratch(state *State, seat int) (score int64) {
	board := state.Map()
	anywhere, own := func(int32) bool { return true }, func(river int32) bool { return state.Uses(seat, river) }
	for _, mine := range board.Mines {
		distance := flood(board, mine, anywhere)
		for site := range flood(board, mine, own) {
			score += distance[site] * distance[site]
		}
	}
	for _, bet := range state.Bets(seat) {
		distance := flood(board, bet.Mine, anywhere)[bet.Site]
		if _, joined := flood(board, bet.Mine, own)[bet.Site]; !joined {
			distance = -distance
		}
		score += distance * distance * distance
	}
	return score
}

func randomGame(t *testing.T, random *rand.Rand) *State {
	sites := 2 + random.IntN(14)
	site := func() int64 { return random.Int64N(int64(sites)) }
	var rivers [][2]int64
	for range 1 + random.IntN(2*sites) {
		rivers = append(rivers, [2]int64{site(), site()})
	}
	mines := []int64{site(), site(), site(), site()}[:random.IntN(5)]
	state := New(mapOf(t, sites, rivers, mines...), 2+random.IntN(2), all)
	for seat := range state.Seats() {
		var bets []Future
		for _, mine := range mines {
			bets = append(bets, Future{mine, site()})
		}
		state.Bet(seat, bets)
	}
	return state
}

func TestTheIncrementalScoreEqualsOneFromScratch(t *testing.T) {
	random := rand.New(rand.NewPCG(2017, 8))
	for game := range 400 {
		state := randomGame(t, random)
		board := state.Map()
		for !state.Over() {
			seat, river := state.Mover(), random.Int32N(int32(len(board.Rivers)))
			move, promised, turns := state.Take(river), state.Gain(seat, river), state.TurnsLeft(seat)
			if onward := board.Edges(board.Rivers[river].B); random.IntN(3) == 0 {
				move = splurge(append(move.Route, int64(onward[random.IntN(len(onward))].To))...)
			}
			twin := state.Clone()
			turn := state.Play(move)
			switch {
			case turn.Score != scoreFromScratch(state, seat):
				t.Fatalf("game %d: %v scores %d, not %d", game, move, turn.Score, scoreFromScratch(state, seat))
			case len(turn.Move.Route) == 2 && turn.Gain != promised:
				t.Fatalf("game %d: %v gained %d, not %d", game, move, turn.Gain, promised)
			case twin.Score(seat) != turn.Score-turn.Gain || twin.Play(move).Score != turn.Score:
				t.Fatalf("game %d: a clone went its own way at %v", game, move)
			case state.TurnsLeft(seat) != turns-1 || state.Over() && turns != 1:
				t.Fatalf("game %d: %d turns left after %d", game, state.TurnsLeft(seat), turns)
			}
		}
	}
}
