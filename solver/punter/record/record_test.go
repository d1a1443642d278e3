package record

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/punter/game"
	"towpath/solver/punter/maps"
)

// golden reads a log of format 1. These files stand for what users have stored, and are never rewritten.
func golden(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile("testdata/" + name + ".jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func check(text string) (solver.Verdict, error) {
	log, err := logs.Parse([]byte(text))
	if err != nil {
		return solver.Verdict{}, input.AsError(err)
	}
	return Check(log)
}

func TestGoldenLogsStillVerify(t *testing.T) {
	for name, want := range map[string]string{"imported": "ada wins, 23 to -25", "played": "pilot:iterations=20 wins, 46 to 41"} {
		if verdict, err := check(golden(t, name)); err != nil || verdict.Disagreement != "" || verdict.Summary != want {
			t.Errorf("%s: got %+v, %v", name, verdict, err)
		}
	}
}

func TestCheckFindsEveryChange(t *testing.T) {
	for _, c := range []struct{ log, old, changed, want string }{
		{"imported", `"stake":8}],"score"`, `"stake":9}],"score"`, "setup of seat 0: the log has futures"},
		{"imported", `"score":-27`, `"score":0`, "setup of seat 1: the log has score 0, but the rules give -27"},
		{"imported", `"player":1,"move":"claim"`, `"player":0,"move":"claim"`, "turn 1: the log has player 0"},
		{"imported", `"route":[7,8]`, `"route":[7,9]`, "turn 3: claim 7-9 is illegal: river 7-9 does not exist"},
		{"imported", `"claims":[7]`, `"claims":[700]`, "turn 3: the log has claims [700], but the rules give [7]"},
		{"imported", `"options":[0],`, ``, "turn 2: the log has options []"},
		{"imported", `"won":[0]`, `"won":[8]`, "turn 2: the log has won [8]"},
		{"imported", `"gain":21`, `"gain":22`, "turn 2: the log has gain 22"},
		{"imported", `"score":13`, `"score":14`, "turn 2: the log has score 14"},
		{"imported", `"move":"pass","gain":0,"score":-8`, `"move":"pass","route":[1,2],"score":-8`, "turn 0: the log has route [1,2]"},
		{"imported", `"splurges":true`, `"splurges":false`, "turn 2: splurge 0-1-2 is illegal: splurges are off"},
		{"imported", `"scores":[23,-25]`, `"scores":[23,25]`, "bob is recorded with 25 points, but its moves earn -25"},
		{"imported", `"scores":[23,-25]`, `"scores":[23]`, "the log has scores [23]"},
		{"imported", `"points":[2,1]`, `"points":[1,2]`, "the log has points [1,2]"},
		{"imported", `"timeouts":[1,0]`, `"timeouts":[0,0]`, "the log has timeouts [0,0]"},
		{"imported", `"seq":10,"ms":0,"type":"step"`, `"seq":10,"ms":0,"type":"later"`, "the log says that the game is over, after 7 of its 8 turns"},

		{"imported", `"move":"option"`, `"move":"steal"`, `line 8: "steal" is not a kind of move`},
		{"imported", `"gain":21`, `"gain":"21"`, "line 6: damaged step event"},
		{"imported", `"claims":[7]`, `"claims":[4294967303]`, "line 7: damaged step event"},
		{"imported", `{"player":1,"futures"`, `{"player":2,"futures"`, "line 3: the game has no player 2"},
		{"imported", `{"player":1,"futures"`, `{"player":0,"futures"`, "line 3: player 0 is set up twice"},
		{"imported", `"type":"end"`, `"type":"step"`, "line 12: the game has more turns than its map has rivers"},
		{"imported", `"mines":[0,8]`, `"mines":[9]`, "line 1: the log's map is damaged: mine 9 is not among the sites"},
		{"imported", `"rivers":[`, `"rivers":[{"source":1,"target":0},`, "line 1: the log's map lists a river twice"},
		{"imported", `"players":[`, `"players":[` + strings.Repeat(`"",`, 63), "line 1: the game has 65 players"},
		{"played", `"board":{"x":[0,`, `"board":{"x":[`, "line 1: the log does not give a position for each site"},
		{"played", `"board"`, `"bored"`, "line 1: the log does not give a position for each site"},
		{"played", `{"river":11,`, `{"river":12,`, "line 4: the note names a player, turn, river or site"},
	} {
		text := golden(t, c.log)
		verdict, err := check(strings.Replace(text, c.old, c.changed, 1))
		got := verdict.Disagreement
		if input.IsError(err) {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s for %s: got %q, %v; want %s", c.changed, c.old, got, err, c.want)
		}
	}
}

func TestACutLogVerifiesAsFarAsItGoes(t *testing.T) {
	text := golden(t, "imported")
	for cut := strings.Index(text, "\n"); cut < strings.Index(text, `"type":"end"`); cut += 7 {
		verdict, err := check(text[:cut])
		if err != nil || verdict.Disagreement != "" {
			t.Fatalf("cut at %d: %q, %v", cut, verdict.Disagreement, err)
		}
	}
	verdict, _ := check(strings.Split(text, `"route":[7,8]`)[0])
	if verdict.Summary != "ada leads, 13 to -26, after turn 3" || verdict.Result.(Result).Status != Unfinished {
		t.Errorf("got %+v", verdict)
	}
}

// logSink writes a scribe's events, and checks each step against encoding/json.
type logSink struct {
	tb  testing.TB
	log *logs.Writer
}

func (s logSink) Setup(data any) { _ = s.log.Write(logs.TypeSetup, data) }

func (s logSink) Step(data any) {
	if want, _ := json.Marshal(data); !bytes.Equal(data.(*Step).AppendJSON(nil), want) {
		s.tb.Errorf("AppendJSON gave %s, want %s", data.(*Step).AppendJSON(nil), want)
	}
	_ = s.log.Write(logs.TypeStep, data)
}

// randomGame returns a log with every kind of move and fault, and the scores after each turn.
func randomGame(tb testing.TB, m *maps.Map, seats int, seed uint64) (text []byte, scores [][]int64) {
	random := rand.New(rand.NewPCG(seed, 0))
	names, rules := slices.Repeat([]string{"bot"}, seats), game.Rules{Futures: true, Splurges: true, Options: true}
	var buffer bytes.Buffer
	sink := logSink{tb, logs.NewWriter(&buffer)}
	params, _ := json.Marshal(Params{Rules: rules, Bots: names})
	_ = sink.log.Write(logs.TypeStart, logs.Start{Format: 1, Problem: Problem, Params: params, Board: m.Board(), Input: m.JSON()})
	state := game.New(m.Map, seats, rules)
	scribe := NewScribe(state, names, sink)
	for seat := range seats {
		mine := m.Mines[seat%len(m.Mines)]
		scribe.Setup(seat, "", []game.Future{{Source: m.Sites[mine].ID, Target: m.Sites[m.Edges(mine)[0].To].ID}}, Conduct{})
	}
	for scores = append(scores, state.Scores()); !state.Over(); scores = append(scores, state.Scores()) {
		move, conduct := state.Take(random.Int32N(int32(len(m.Rivers)))), Conduct{US: random.Int64N(3), State: random.IntN(3)}
		switch random.IntN(12) {
		case 0:
			move, conduct.Fault = game.Move{}, &Fault{Kind: Timeout, Stderr: "\"late\"\n<"}
		case 1, 2:
			site, _ := m.SiteByID(move.Route[1])
			move = game.Move{Kind: game.Splurge, Route: append(move.Route, m.Sites[m.Edges(site)[0].To].ID)}
		}
		scribe.Play(move, conduct)
	}
	result, _ := json.Marshal(scribe.Result())
	_ = sink.log.Write(logs.TypeEnd, logs.End{Status: logs.Done, Result: result})
	return buffer.Bytes(), scores
}

func TestSeekingEqualsStepping(t *testing.T) {
	wide, err := maps.Decode([]byte(strings.NewReplacer(":3,", ":-9007199254740993,", ":3}", ":-9007199254740993}").Replace(string(maps.BuiltIn("pond").JSON()))))
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(20) {
		text, scores := randomGame(t, []*maps.Map{wide, maps.BuiltIn("lagoon")}[seed%2], 2+int(seed%3), seed)
		log, _ := logs.Parse(text)
		g, err := Read(log)
		if err != nil {
			t.Fatal(err)
		}
		for step, want := range scores {
			if got := g.StateAt(step).Scores(); !slices.Equal(got, want) {
				t.Fatalf("seed %d, step %d: scores %v, want %v", seed, step, got, want)
			}
		}
		verdict, err := Check(log)
		if diff := cmp.Diff(*g.Result, verdict.Result); err != nil || verdict.Disagreement != "" || diff != "" {
			t.Fatalf("seed %d: %v %s %s", seed, err, verdict.Disagreement, diff)
		}
	}
}

func TestMoveTimesLeaveOutTheSetupAndZombies(t *testing.T) {
	scribe := NewScribe(game.New(maps.BuiltIn("pond").Map, 1, game.Rules{}), []string{"ada"}, logSink{t, logs.NewWriter(&bytes.Buffer{})})
	scribe.Setup(0, "", nil, Conduct{US: 9000, State: 70})
	for _, conduct := range []Conduct{{US: 10, State: 50}, {US: 30, Fault: &Fault{Kind: Crash}, Zombie: true}, {}, {Zombie: true}} {
		scribe.Play(game.Move{}, conduct)
	}
	if r := scribe.Result(); r.MeanUS[0] != 20 || r.WorstUS[0] != 30 || r.LargestState[0] != 70 || r.Crashes[0] != 1 || !r.Zombies[0] {
		t.Errorf("got %+v", r)
	}
}

func TestSummaries(t *testing.T) {
	for want, scores := range map[string][]int64{
		"ada wins, 1,204 to 980":        {1204, -3, 980},
		"bob (seat 2) wins, 0 to -1":    {-1, -2, 0},
		"ada and bob (seat 1) tie at 7": {7, 7, 1},
		"3 players tie at 0":            {0, 0, 0},
	} {
		if got := (Result{Status: Finished, Bots: []string{"ada", "bob", "bob"}, Scores: scores}).Outcome().Summary; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(golden(f, "imported"))
	f.Add(golden(f, "played"))
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := check(text); err != nil && !input.IsError(err) {
			t.Errorf("%v is not an input error", err)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	m, err := maps.Generate("streets", game.MaxRivers, game.MaxMines, 1)
	if err != nil {
		b.Fatal(err)
	}
	text, _ := randomGame(b, m, game.MaxSeats, 1)
	log, _ := logs.Parse(text)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Check(log); err != nil {
			b.Fatal(err)
		}
	}
}
