package schedule

import (
	"fmt"
	"slices"
	"testing"

	"towpath/solver/arena/rating"
)

func with(bots int, seed uint64, seats, always []int) *Schedule {
	s := New(seed, seats, always)
	for range bots {
		s.Join(0)
	}
	return s
}

func TestLineupsAreBalanced(t *testing.T) {
	for _, seats := range [][]int{{2}, {4}, {2, 2, 2}, {2, 4, 16}, {3, 8}} {
		for bots := 1; bots <= 17; bots++ {
			s := with(bots, uint64(bots), seats, nil)
			for range 200 * len(seats) {
				lineup := s.Next()
				rated := slices.DeleteFunc(slices.Sorted(slices.Values(lineup.Bots)), func(bot int) bool { return bot == rating.Unrated })
				if want := min(bots, seats[lineup.Table]); len(rated) != want || len(slices.Compact(rated)) != want {
					t.Fatalf("%d bots at %v: %v", bots, seats, lineup.Bots)
				}
			}
			for table, met := range s.atTable {
				var own, shared []int
				for bot := range met {
					own, shared = append(own, met[bot][bot]), append(shared, met[bot][:bot]...)
				}
				if slices.Max(own)-slices.Min(own) > 1 || bots > 1 && slices.Max(shared)-slices.Min(shared) > 8 {
					t.Errorf("%d bots at table %d of %v played %v and met from %d to %d times", bots, table, seats, own, slices.Min(shared), slices.Max(shared))
				}
			}
		}
	}
}

func TestEveryBotTakesEverySeat(t *testing.T) {
	lineup := with(5, 1, []int{4}, nil).Next()
	for seat := range 4 {
		var sitters []int
		for rotation := range 4 {
			sitters = append(sitters, lineup.Seating(rotation)[seat])
		}
		if slices.Sort(sitters); !slices.Equal(sitters, slices.Sorted(slices.Values(lineup.Bots))) {
			t.Errorf("seat %d had %v of %v", seat, sitters, lineup.Bots)
		}
	}
}

// Stored tournaments resume by dealing again, so this must never change.
func TestSeedFixesTheSchedule(t *testing.T) {
	s := with(4, 7, []int{2, 3}, nil)
	const want = "{0 0 0 [0 1] [3716837574 3410517777] 4} {1 1 2 [2 0 3] [1035409570 984415797 1942756364] 4} {2 0 5 [3 2] [2027082437 4161627598] 4}"
	if got := fmt.Sprint(s.Next(), s.Next(), s.Next()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestJoiningKeepsThePastAndCatchesUp(t *testing.T) {
	before, after := with(3, 1, []int{2}, nil), with(3, 1, []int{2}, nil)
	after.Join(30)
	for number := range 45 {
		was, is := before.Next(), after.Next()
		if number < 30 && fmt.Sprint(was) != fmt.Sprint(is) || number >= 30 && !slices.Contains(is.Bots, 3) {
			t.Fatalf("line-up %d was %v and is %v", number, was, is)
		}
	}
}

func TestTestedPairAlwaysSits(t *testing.T) {
	s := with(6, 1, []int{2, 3}, []int{1, 4})
	for range 20 {
		if bots := s.Next().Bots; !slices.Contains(bots, 1) || !slices.Contains(bots, 4) {
			t.Fatal(bots)
		}
	}
}

func TestLength(t *testing.T) {
	for _, c := range []struct {
		atLeast, bots  int
		seats          []int
		lineups, games int
	}{{10, 2, []int{2}, 5, 10}, {10, 2, []int{4}, 3, 12}, {7, 3, []int{2, 4}, 4, 12}, {1, 5, []int{2}, 3, 6}} {
		if lineups, games := Length(c.atLeast, c.seats, c.bots, 0); lineups != c.lineups || games != c.games {
			t.Errorf("%+v: got %d line-ups, %d games", c, lineups, games)
		}
	}
}
