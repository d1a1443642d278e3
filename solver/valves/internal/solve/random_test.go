package solve

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"towpath/solver/input"
	"towpath/solver/internal/search"
	"towpath/solver/valves/internal/cave"
)

// trial is a small random question with its answer by brute force.
type trial struct {
	Question
	text    string
	open    []int
	optimum int64
}

func (tr trial) String() string {
	return fmt.Sprintf("%d minutes, workers %v, open %v, optimum %d\n%s", tr.Minutes, tr.Workers, tr.open, tr.optimum, tr.text)
}

func newMonitor() *search.Monitor {
	return search.NewMonitor(context.Background(), search.DefaultLimits, nil)
}

func parse(tb testing.TB, text string) *cave.Cave {
	tb.Helper()
	c, _, err := cave.Parse(input.Document{Text: []byte(text)})
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

// randomCave has one-way tunnels, islands, loops, equal flows and vast ones.
func randomCave(random *rand.Rand, rooms, minutes int) string {
	tunnels := make([][]int, rooms)
	oneWay := random.IntN(3) == 0
	for i := range rooms + random.IntN(1+rooms*random.IntN(3)) {
		from, to := i%rooms, random.IntN(max(1, min(i, rooms)))
		if oneWay && random.IntN(2) == 0 {
			from, to = to, from
		}
		if tunnels[from] = append(tunnels[from], to); !oneWay || random.IntN(2) == 0 {
			tunnels[to] = append(tunnels[to], from)
		}
	}
	vast := math.MaxInt64 / int64(rooms*max(minutes, 1))
	flow := []func() int64{
		func() int64 { return 1 + random.Int64N(25) },
		func() int64 { return 1 + random.Int64N(25) },
		func() int64 { return 6 + 6*random.Int64N(2) },
		func() int64 { return 1 + random.Int64N(1<<random.IntN(30)) },
		func() int64 { return vast - random.Int64N(4) },
		func() int64 { return vast >> random.IntN(4) >> (60 * random.IntN(2)) },
	}[random.IntN(6)]
	text := ""
	for room, exits := range tunnels {
		text += fmt.Sprintf("Valve R%d has flow rate=%d; tunnels lead to valves R%d", room, flow()*min(1, random.Int64N(4)), room)
		for _, exit := range exits {
			text += fmt.Sprintf(", R%d", exit)
		}
		text += "\n"
	}
	return text
}

// eachTrial runs check on seeded questions. Unless alike, workers may set out from different rooms and minutes.
func eachTrial(t *testing.T, count int, alike bool, check func(trial, *rand.Rand)) {
	t.Helper()
	for seed := range uint64(count) {
		random := rand.New(rand.NewPCG(seed, uint64(count)))
		rooms, minutes := 1+random.IntN(9), random.IntN(22)
		if random.IntN(8) == 0 {
			minutes = random.IntN(MaxMinutes >> random.IntN(26))
		}
		tr := trial{text: randomCave(random, rooms, minutes)}
		workers := make([]Worker, 1+random.IntN(1+random.IntN(MaxWorkers)))
		if !alike && random.IntN(2) == 0 {
			for w := range workers {
				workers[w] = Worker{Room: random.IntN(rooms) * random.IntN(2), Spent: random.IntN(minutes+1) * random.IntN(2)}
			}
			tr.open = random.Perm(rooms)[:random.IntN(rooms)/2]
		}
		c := parse(t, tr.text)
		var err error
		if tr.Question, err = Ask(c, minutes, workers, tr.open); err != nil {
			t.Fatal(err, tr)
		}
		tr.optimum = bruteForce(c, minutes, workers, tr.open)
		if check(tr, random); t.Failed() {
			t.Fatalf("seed %d: %v", seed, tr)
		}
	}
}

// bruteForce tries every order of valves for each worker, and every way of sharing them out.
func bruteForce(c *cave.Cave, minutes int, workers []Worker, open []int) int64 {
	distances := make([][]int32, len(c.Rooms))
	for room := range distances {
		distances[room] = c.Distances(room)
	}
	alone := map[Worker]map[int]int64{}
	team := map[int]int64{0: 0}
	for _, worker := range workers {
		var visit func(at, left, opened int, score int64)
		visit = func(at, left, opened int, score int64) {
			alone[worker][opened] = max(alone[worker][opened], score)
			for to, room := range c.Rooms {
				after := left - int(distances[at][to]) - 1
				if room.Flow > 0 && opened>>to&1 == 0 && distances[at][to] != cave.Unreachable && after > 0 && !slices.Contains(open, to) {
					visit(to, after, opened|1<<to, score+room.Flow*int64(after))
				}
			}
		}
		if alone[worker] == nil {
			alone[worker] = map[int]int64{}
			visit(worker.Room, minutes-worker.Spent, 0, 0)
		}
		larger := map[int]int64{}
		for taken, score := range team {
			for own := ^taken & (1<<len(c.Rooms) - 1); ; own = (own - 1) &^ taken {
				if earns, ok := alone[worker][own]; ok {
					larger[taken|own] = max(larger[taken|own], score+earns)
				}
				if own == 0 {
					break
				}
			}
		}
		team = larger
	}
	var most int64
	for _, score := range team {
		most = max(most, score)
	}
	return most
}

// expect holds an answer to the optimum, and its plan to the rules.
func (tr trial) expect(t *testing.T, answer Answer) {
	t.Helper()
	if answer.Score > tr.optimum || answer.Bound < tr.optimum || answer.Proven != (answer.Score == answer.Bound) {
		t.Errorf("got %d with bound %d, proven %t", answer.Score, answer.Bound, answer.Proven)
	}
	workers, open := slices.Clone(tr.Workers), slices.Clone(tr.open)
	var earns int64
	for _, opening := range answer.Plan {
		room, _ := tr.cave.Find(opening.Valve, 0, "")
		from := workers[opening.Worker]
		if walk := int(tr.cave.Distances(from.Room)[room]); walk < 0 || opening.Minute != from.Spent+walk+1 || slices.Contains(open, room) {
			t.Errorf("%v is illegal in %v", opening, answer.Plan)
		}
		workers[opening.Worker], open = Worker{room, opening.Minute}, append(open, room)
		earns += tr.cave.Rooms[room].Flow * int64(tr.Minutes-opening.Minute)
	}
	if earns != answer.Score {
		t.Errorf("the plan %v earns %d, not %d", answer.Plan, earns, answer.Score)
	}
}

func (tr trial) expectProven(t *testing.T, answer Answer) {
	t.Helper()
	if tr.expect(t, answer); !answer.Proven {
		t.Errorf("%d is not proven", answer.Score)
	}
}
