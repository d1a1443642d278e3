package pilot

import (
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

func TestChoices(t *testing.T) {
	options := game.Rules{Options: true}
	for _, c := range []struct {
		name, routes string
		mines        []int64
		seats        int
		rules        game.Rules
		moves, want  string
	}{
		{
			name: "a duel: the bridge before rivers that have a twin", seats: 2, mines: []int64{0},
			routes: "0-1-3 0-2-3 0-3 3-4 4-5-6-7-4 4-6 5-7 4-8-9-4 8-5 9-7 6-8", moves: "0-3 pass", want: "claim 3-4",
		},
		{
			name: "a duel: a river that only the rival needs", seats: 2, mines: []int64{0},
			routes: "0-1-2-3-4-5 5-6-7-8-9-5 6-8 7-9 5-7 6-9 5-10-11-12-5 10-12 5-11", moves: "pass 0-1 pass 1-2 pass 3-4 pass 4-5", want: "claim 2-3",
		},
		{
			name: "a duel: options keep until the last turn", seats: 2, mines: []int64{0}, rules: options,
			routes: "0-1-2-3-4 0-5-6 5-7 6-7 5-8-9-10-5 6-8 7-9 8-10 6-10 7-8 5-9" + padding(20), moves: "1-2 0-1 2-3 pass 3-4 pass", want: "claim 0-5",
		},
		{
			name: "a crowd: the only way between two mines", seats: 4, mines: []int64{0, 7},
			routes: "0-1-3 0-2-3 0-3 3-4 4-5-7 4-6-7 4-7" + padding(20), moves: "0-3 pass pass pass 4-7 pass pass pass", want: "claim 3-4",
		},
		{
			name: "a crowd: an option when it is shut out", seats: 3, mines: []int64{0}, rules: options,
			routes: "0-1-2-3-4-5" + padding(7), moves: "1-2 0-1 pass 2-3 pass pass 3-4 pass pass", want: "option 0-1",
		},
		{
			name: "a crowd: the last move takes the most points", seats: 3, mines: []int64{0},
			routes: "0-1-2-3 0-4 1-5 4-6-7", moves: "0-1 pass pass 1-2 pass pass", want: "claim 2-3",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := after(t, game.New(draw(t, c.routes, c.mines...), c.seats, c.rules), c.moves)
			if got := counting(300).Move(t.Context(), moverOf(s)).String(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAlwaysTakesARiverLegally(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for round := range 250 {
		board := jumble(t, random, 2+random.IntN(25), 1+random.IntN(40), random.IntN(6))
		rules := game.Rules{Futures: round&1 == 0, Options: round&2 == 0, Splurges: round&4 == 0}
		s := game.New(board, []int{2, 2, 3, 4, 9, 64, 1}[round%7], rules)
		p := counting(1 + random.IntN(15))
		for seat := range min(4, s.Seats()) {
			futures := p.Setup(t.Context(), bot.Position{State: s, Seat: seat})
			if s.Bet(seat, futures); len(s.Bets(seat)) != len(futures) {
				t.Fatalf("round %d: only %v of the bets %v count", round, s.Bets(seat), futures)
			}
		}
		var history []game.Turn
		for !s.Over() {
			if random.IntN(3) == 0 {
				history = append(history, playAtRandom(s, random))
				continue
			}
			at := bot.Position{State: s, Seat: s.Mover(), History: history, Note: &bot.Note{}}
			turn := s.Play(p.Move(t.Context(), at))
			if turn.Move.Kind == game.Pass || at.Note.Text == "" || len(at.Note.Rivers) == 0 {
				t.Fatalf("round %d, turn %d: %+v with the note %+v", round, s.Turn(), turn, at.Note)
			}
			if first := at.Note.Rivers[0].Of; first != slices.Concat(turn.Claims, turn.Options)[0] {
				t.Fatalf("round %d, turn %d: played %v, but its note favours river %d", round, s.Turn(), turn.Move, first)
			}
			history = append(history, turn)
		}
	}
}

// Neither a rival's futures, nor a listener, nor a distant deadline may sway a counted move.
func TestMovesDependOnlyOnWhatIsPublic(t *testing.T) {
	for _, seats := range []int{2, 4} {
		random, board := rand.New(rand.NewPCG(3, 3)), lattice(t, 5, 3)
		plain := game.New(board, seats, game.Rules{Futures: true, Options: true})
		secret := plain.Clone()
		for seat := 1; seat < seats; seat++ {
			randomBets(secret, seat, random)
		}
		for !plain.Over() {
			move := counting(60).Move(t.Context(), moverOf(plain))
			if plain.Mover() == 0 {
				at := bot.Position{State: secret, Note: &bot.Note{}, Deadline: time.Now().Add(time.Hour)}
				if other := counting(60).Move(t.Context(), at); !reflect.DeepEqual(move, other) {
					t.Fatalf("%d seats, turn %d: %v, but %v when rivals have bet", seats, plain.Turn(), move, other)
				}
			}
			plain.Play(move)
			secret.Play(move)
		}
	}
}

func TestBeatsGreedyPlay(t *testing.T) {
	for _, seats := range []int{2, 4} {
		var own, others int64
		for round := range 2 * seats {
			s := game.New(lattice(t, 7, 3), seats, game.Rules{Options: round >= seats})
			for !s.Over() {
				if s.Mover() == round%seats {
					s.Play(counting(100).Move(t.Context(), moverOf(s)))
				} else {
					river, _ := quickest(moverOf(s), unlimited())
					s.Play(s.Take(river))
				}
			}
			own += s.Score(round % seats)
			others += slices.Max(slices.Delete(s.Scores(), round%seats, round%seats+1))
		}
		if 5*own < 6*others {
			t.Errorf("%d seats: pilot scored %d, and the best of the greedy seats %d", seats, own, others)
		}
	}
}

func TestAnswersWithoutTime(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	s := game.New(lattice(t, 10, 4), 2, game.Rules{Futures: true})
	past := time.Now().Add(-time.Minute)
	for name, c := range map[string]struct {
		ctx context.Context
		at  bot.Position
	}{
		"cancelled":             {cancelled, bot.Position{State: s}},
		"past the deadline":     {t.Context(), bot.Position{State: s, Deadline: past}},
		"think went on parsing": {t.Context(), bot.Position{State: s, Asked: past}},
	} {
		p := &pilot{think: time.Second}
		c.at.Note = &bot.Note{}
		futures, move := p.Setup(c.ctx, c.at), p.Move(c.ctx, c.at)
		if len(futures) > 0 || len(s.Check(move).Claims) != 1 || !strings.Contains(c.at.Note.Text, "no time") {
			t.Errorf("%s: bet %v and played %v, saying %q", name, futures, move, c.at.Note.Text)
		}
	}
}

func TestStopsEarlyWhenThoughtCannotHelp(t *testing.T) {
	for _, seats := range []int{2, 3} {
		s := game.New(draw(t, "0-1-2-3 3-4-5-6-7-3 4-6 5-7 3-5 4-7 3-8-9-10-3 8-10 3-9 6-9"+padding(10), 0), seats, game.Rules{})
		after(t, s, strings.ReplaceAll("0-1 * 1-2 * 2-3 * 3-5 * 3-9 *", "*", strings.Repeat("pass ", seats-1)))
		p := counting(50_000)
		b := p.newBudget(t.Context(), moverOf(s), 1)
		if _, found := p.consider(moverOf(s), b); !found || b.used() > 0.1 {
			t.Errorf("%d seats: found %v after %.0f%% of the budget", seats, found, 100*b.used())
		}
	}
}

func TestPlaysAtTheLimits(t *testing.T) {
	board := lattice(t, 224, game.MaxMines)
	for _, seats := range []int{2, game.MaxSeats} {
		s := game.New(board, seats, game.Rules{Futures: true, Options: true})
		at := bot.Position{State: s, Note: &bot.Note{}}
		p := counting(6000)
		b := p.newBudget(t.Context(), at, 1)
		river, found := p.consider(at, b)
		if !found || len(s.Check(s.Take(river)).Claims) != 1 || b.used() > 2 {
			t.Errorf("%d seats: found %v, river %d, after %.0f%% of the budget", seats, found, river, 100*b.used())
		}
	}
}

func TestNotesShowThePlan(t *testing.T) {
	s := game.New(draw(t, "0-1-2-3 1-4"+padding(5), 0, 3), 3, game.Rules{})
	at := bot.Position{State: s, Note: &bot.Note{}}
	counting(100).Move(t.Context(), at)
	if slices.Sort(at.Note.Plan); !slices.Equal(at.Note.Plan, []int32{0, 1, 2}) || !strings.Contains(at.Note.Text, "end with 28 points") {
		t.Errorf("the plan is %v, and the text %q", at.Note.Plan, at.Note.Text)
	}
}

// BenchmarkMove gives the time of a step, which relates iterations to think.
func BenchmarkMove(b *testing.B) {
	for _, c := range []struct {
		name               string
		side, mines, seats int
	}{{"duel", 10, 4, 2}, {"crowd", 10, 4, 4}, {"large", 70, 32, 16}} {
		b.Run(c.name, func(b *testing.B) {
			at, p, steps := moverOf(game.New(lattice(b, c.side, c.mines), c.seats, game.Rules{})), counting(3000), 0
			for b.Loop() {
				spent := p.newBudget(b.Context(), at, 1)
				p.consider(at, spent)
				steps += spent.steps
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
		})
	}
}
