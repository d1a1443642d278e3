package punter_test

import (
	"bytes"
	"context"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/punter/bots"
	"towpath/solver/punter/client"
	"towpath/solver/punter/maps"
	"towpath/solver/punter/protocol"
	"towpath/solver/punter/record"
	"towpath/solver/punter/referee"
)

const allRules = "futures=on&splurges=on&options=on&seed=7&move-time=1h"

func request(t *testing.T, text []byte, query string) solver.Request {
	options, err := url.ParseQuery(query)
	if err != nil {
		t.Fatal(err)
	}
	return solver.Request{Doc: input.Document{Name: "some.json", Text: text}, Options: options}
}

func prepare(t *testing.T, problem punter.Problem, text []byte, query string) solver.Spec {
	t.Helper()
	specs, err := problem.Prepare(request(t, text, query))
	if err != nil {
		t.Fatal(err)
	}
	return specs[0]
}

// played is a log that verifies.
type played struct {
	*record.Game
	log  *logs.Log
	text []byte
}

func execute(t *testing.T, problem solver.Problem, spec solver.Spec) played {
	t.Helper()
	var text bytes.Buffer
	if end, err := solver.Execute(t.Context(), problem, spec, &text); err != nil || end.Status != logs.Done {
		t.Fatal(end.Error, err)
	}
	return reread(t, text.Bytes())
}

func reread(t *testing.T, text []byte) played {
	t.Helper()
	log, err := logs.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if verdict, err := record.Check(log); err != nil || verdict.Disagreement != "" {
		t.Fatal(verdict.Disagreement, err)
	}
	g, _ := record.Read(log)
	return played{g, log, text}
}

func playOn(t *testing.T, text []byte, query string) played {
	t.Helper()
	problem := punter.New(nil)
	return execute(t, problem, prepare(t, problem, text, query))
}

// staged lets a test change a game's players.
type staged struct {
	punter.Problem
	stage func(*referee.Game)
}

func (s staged) Run(ctx context.Context, spec solver.Spec, rec *solver.Recorder) (solver.Outcome, error) {
	return s.RunStaged(ctx, spec, rec, s.stage)
}

func sameGame(t *testing.T, want, got played) {
	t.Helper()
	untimed := cmp.Options{cmpopts.IgnoreFields(record.Conduct{}, "US", "State"), cmpopts.IgnoreFields(record.Setup{}, "Name")}
	if diff := cmp.Diff(want.Setups, got.Setups, untimed) + cmp.Diff(want.Steps, got.Steps, untimed); diff != "" {
		t.Errorf("the games differ:\n%s", diff)
	}
}

func TestExamplesPlayAndVerify(t *testing.T) {
	problem := punter.New(nil)
	for _, example := range problem.Info().Examples {
		if !problem.Recognises(input.Document{Text: example.Text()}) {
			t.Errorf("%s is not recognised", example.Name)
		}
		if g := playOn(t, example.Text(), example.Options.Encode()); len(g.log.End.Faults) > 0 || len(g.Notes) == 0 {
			t.Errorf("%s has faults %v and %d notes", example.Name, g.log.End.Faults, len(g.Notes))
		}
	}
}

func TestPrepareFillsSeatsAndSpellsBotsOneWay(t *testing.T) {
	problem, text := punter.New(nil), maps.BuiltIn("riverside").JSON()
	if spec := prepare(t, problem, text, "bot=&bot=+"); len(spec.Players) != 4 || !strings.HasPrefix(spec.Players[0], "pilot") || spec.Attended {
		t.Errorf("default seats: %v", spec.Players)
	}
	req := request(t, text, "bot=Fast_Greedy&bot=mine&seed=18446744073709551615&notes=off&options=on&move-time=0.25")
	req.Programs = map[string]solver.Program{"mine": {Hash: "a"}, "unused": {Hash: "b"}}
	specs, err := problem.Prepare(req)
	const want = `{"futures":false,"splurges":false,"options":true,"bots":["fast-greedy","mine"],"move-time":"250ms","notes":false}`
	if err != nil || string(specs[0].Params) != want || len(specs[0].Programs) != 1 || specs[0].Title != "fast-greedy v mine on some" {
		t.Errorf("got %+v, %v", specs, err)
	}
}

func TestPrepareRefuses(t *testing.T) {
	for query, want := range map[string]string{
		"bot=chaos":                        "a game needs 2 to 64 players, not 1",
		strings.Repeat("bot=chaos&", 65):   "not 65",
		"bot=chaos&bot=exec:/bin/sh":       "only the command line can name a program",
		"bot=chaos&bot=persistent:/bin/sh": "only the command line can name a program",
		"bot=chaos&bot=adaa":               `did you mean "ada"?`,
		"bot=chaos&bot=chaos:x=1":          `chaos has no parameter "x"`,
		"move-time=0":                      "move-time must be a length of time",
		"move-time=2000000h":               "up to 24h",
		"futures=perhaps":                  "futures must be true or false",
		"move=3":                           "only for a fork",
		"step=3":                           "line 1:",
	} {
		req := request(t, maps.BuiltIn("pond").JSON(), query)
		req.Programs = map[string]solver.Program{"ada": {}}
		if _, err := punter.New(nil).Prepare(req); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
}

func TestMapsAtTheEdges(t *testing.T) {
	for _, text := range []string{
		`{"sites":[{"id":0},{"id":1}],"rivers":[{"source":0,"target":1}],"mines":[]}`,
		`{"sites":[{"id":9007199254740993},{"id":1},{"id":5}],"rivers":[{"source":9007199254740993,"target":1},{"source":1,"target":1},` +
			`{"source":1,"target":9007199254740993}],"mines":[1,1,5]}`,
	} {
		if g := playOn(t, []byte(text), allRules+"&bot=pilot:iterations=1&bot=greedy-options&bot=chaos"); g.Result.Status != record.Finished {
			t.Errorf("%s: %+v", text, g.Result)
		}
	}
}

// repeatable spells a built-in bot so that it does not go by the clock.
func repeatable(kind bots.Kind) string {
	if kind.Searches {
		return kind.Name + ":iterations=3"
	}
	return kind.Name
}

// afresh is `towpath bot` with nothing but its state from one message to the next.
func afresh(name string, g *referee.Game) referee.Player { return listening(name, g, func([]byte) {}) }

func listening(name string, g *referee.Game, hear func(payload []byte)) referee.Player {
	spec, _ := bots.Parse(name)
	return referee.Simulated(name, func(ctx context.Context, payload []byte) ([]byte, error) {
		hear(payload)
		request, err := protocol.ParseRequest(payload)
		if err != nil {
			return nil, err
		}
		return (&client.Punter{Bot: spec, Seed: g.Seed, MoveTime: time.Hour}).Answer(ctx, request, payload, time.Now(), true)
	})
}

func TestEveryBotPlaysAlikeInProcessAndOffline(t *testing.T) {
	// Rivers that run from the higher id to the lower are turned round on the wire.
	text := strings.NewReplacer(`"source"`, `"target"`, `"target"`, `"source"`).Replace(string(maps.BuiltIn("honeycomb").JSON()))
	problem := punter.New(nil)
	for _, kind := range bots.Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			name := repeatable(kind)
			spec := prepare(t, problem, []byte(text), allRules+"&bot=pilot:iterations=2&bot="+name+"&bot=greedy-options")
			missed := func(turn int) bool { return turn == 1 || turn == 10 || turn == 13 }
			inProcess := execute(t, staged{problem, func(g *referee.Game) { g.Missed = missed }}, spec)
			offline := execute(t, staged{problem, func(g *referee.Game) { g.Missed, g.Players[1] = missed, afresh(name, g) }}, spec)
			sameGame(t, inProcess, offline)
		})
	}
}

type panicky struct{ bots.Bot }

func TestAPanicFailsOnlyItsRun(t *testing.T) {
	problem := punter.New(nil)
	spec := prepare(t, problem, maps.BuiltIn("pond").JSON(), "bot=chaos&bot=chaos")
	end, err := solver.Execute(t.Context(), staged{problem, func(g *referee.Game) {
		g.Players[1] = referee.BuiltIn(func(uint64) bots.Bot { return panicky{} }, false)
	}}, spec, &bytes.Buffer{})
	if err != nil || end.Status != logs.Failed {
		t.Errorf("got %+v, %v", end, err)
	}
	execute(t, problem, spec)
}
