package valves

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/internal/corpus"
	"towpath/solver/internal/search"
	"towpath/solver/valves/internal/cave"
)

// fork has a rich valve two minutes one way, a poor one a minute the other way, and a trap beyond that.
const fork = `Valve AA has flow rate=0; tunnels lead to valves BB, CC
Valve BB has flow rate=0; tunnels lead to valves AA, DD
Valve CC has flow rate=2; tunnels lead to valves AA, EE
Valve DD has flow rate=20; tunnel leads to valve BB
Valve EE has flow rate=1; tunnel leads to valve EE
`

// prepare takes options as in a URL, and a plan after a question mark.
func prepare(text, options string) ([]solver.Spec, error) {
	doc, err := input.Text("caves/deep.txt", []byte(text))
	if err != nil {
		return nil, err
	}
	query, plan, _ := strings.Cut(options, "?")
	values, _ := url.ParseQuery(query)
	values.Set("plan", plan)
	return Problem{}.Prepare(solver.Request{Doc: doc, Options: values})
}

func execute(ctx context.Context, tb testing.TB, text, options string) []byte {
	tb.Helper()
	specs, err := prepare(text, options)
	if err != nil {
		tb.Fatal(err)
	}
	var written bytes.Buffer
	if end, err := solver.Execute(ctx, Problem{}, specs[0], &written); err != nil || end.Error != "" {
		tb.Fatal(err, end.Error)
	}
	return written.Bytes()
}

// run returns the first run's log and result, which Verify must accept.
func run(tb testing.TB, text, options string) (*logs.Log, result) {
	tb.Helper()
	log, err := logs.Parse(execute(tb.Context(), tb, text, options))
	if err != nil {
		tb.Fatal(err)
	}
	var res result
	if err := json.Unmarshal(log.End.Result, &res); err != nil {
		tb.Fatal(err)
	}
	if verdict, err := (Problem{}).Verify(tb.Context(), log); err != nil || verdict.Disagreement != "" {
		tb.Fatalf("%s does not verify: %v %s", options, err, verdict.Disagreement)
	}
	return log, res
}

func rows(tb testing.TB, path string) (rows [][]string) {
	for line := range strings.Lines(string(read(tb, path))) {
		rows = append(rows, strings.Fields(line))
	}
	return rows[1:]
}

func TestKnownAnswers(t *testing.T) {
	for _, row := range rows(t, "testdata/answers.tsv") {
		options := fmt.Sprintf("minutes=%s&workers=%s&start=%s", row[1], row[2], row[3])
		if _, res := run(t, string(read(t, filepath.Join("testdata", row[0]))), options); res.Status != search.Optimal || fmt.Sprint(*res.Answer) != row[4] {
			t.Errorf("%v: got %d, %s", row, *res.Answer, res.Status)
		}
	}
}

func TestPublicAnswers(t *testing.T) {
	for _, row := range rows(t, corpus.Path(t, "puzzles", "public", "answers.tsv")) {
		if !strings.HasPrefix(row[0], name) {
			continue
		}
		if part1, part2, err := (Problem{}).Bench(read(t, corpus.Path(t, "puzzles", "public", row[0]))); part1 != row[1] || part2 != row[2] {
			t.Errorf("%v: got %s and %s, %v", row, part1, part2, err)
		}
	}
}

func TestClassicCountsOnThePublicExample(t *testing.T) {
	text := string(read(t, corpus.Path(t, "puzzles", "public", "valves_example.txt")))
	_, res := run(t, text, "algorithm=dp")
	if got := fmt.Sprint(*res.Answer, res.Stats.States, res.Stats.Counters); got != "1651 402 map[calls:817 hits:415 misses:402]" {
		t.Errorf("part 1: %s", got)
	}
	if _, res = run(t, text, "algorithm=dp&part=2"); *res.Answer != 1707 || res.Stats.Counters["divisions"] != 32 {
		t.Errorf("part 2: %d, %v", *res.Answer, res.Stats)
	}
}

func TestOptionsChooseTheQuestion(t *testing.T) {
	for options, want := range map[string]string{
		"":                          "Valves, part 1; Valves, part 2",
		"algorithm=DP&time-limit=2": "Valves, part 1, dp; Valves, part 2, dp",
		"part=2":                    "Valves, part 2",
		"workers=2":                 "Valves, part 2",
		"part=2&minutes=1":          "Valves, 2 workers for 1 minute",
		"minutes=0":                 "Valves, 1 worker for 0 minutes",
		"workers=3&minutes=22":      "Valves, 3 workers for 22 minutes",
		"start=dd":                  "Valves, part 1 from DD",
		"?DD":                       "Valves, part 1, your plan",
		"?DD\nCC":                   "Valves, part 2, your plan",
		"part=2?DD":                 "Valves, part 2, your plan",
		"part=1?DD\nCC":             "the plan is for 2 workers, but the question has 1",
		"minutes=9999?DD@6000":      "in the plan, DD is opened in minute 6000, and a review goes no further than minute 5000",
		"workers=9":                 `workers must be a whole number from 1 to 8, not "9"`,
		"start=ZZ":                  `the start is "ZZ", but the cave has no such valve`,
		"algorithm=astar":           `algorithm must be one of fast, naive, dp, not "astar"`,
		`?{"params":{"minutes":9,"workers":3,"start":"BB"},"plan":[]}`: "Valves, 3 workers for 9 minutes from BB, your plan",
	} {
		specs, err := prepare(fork, options)
		var got []string
		for _, spec := range specs {
			got = append(got, spec.Title)
		}
		if input.IsError(err) {
			got = append(got, err.Error())
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, %v, want %s", options, got, err, want)
		}
	}
}

func TestLimitsCountOnlyWhatIsInReach(t *testing.T) {
	many := string(cave.Generate(cave.Shape{Valves: 63, Shortest: 2, Longest: 2}, 1))
	if _, err := prepare(many, "minutes=1000"); !input.IsError(err) || !strings.Contains(err.Error(), "at most 62 valves") {
		t.Errorf("63 valves: %v", err)
	}
	run(t, many, "minutes=10")

	vast := "Valve AA has flow rate=9223372036854775807; tunnel leads to valve AA"
	if _, res := run(t, vast, "minutes=2&workers=8"); *res.Answer != 1<<63-1 {
		t.Errorf("the largest total: %d", *res.Answer)
	}
	if _, err := prepare(vast, "minutes=3"); !input.IsError(err) || !strings.Contains(err.Error(), "64 bits") {
		t.Errorf("overflow: %v", err)
	}
}

func TestStepsAreMinutes(t *testing.T) {
	log, _ := run(t, fork, "minutes=4&workers=2")
	var got []string
	for event := range log.Of(logs.TypeStep) {
		got = append(got, string(event.Data))
	}
	want := []string{
		`{"minute":1,"at":["BB","CC"],"rate":0,"released":0,"score":0}`,
		`{"minute":2,"at":["DD","CC"],"opened":[{"worker":1,"valve":"CC","earns":4}],"rate":2,"released":0,"score":4}`,
		`{"minute":3,"at":["DD","CC"],"opened":[{"worker":0,"valve":"DD","earns":20}],"rate":22,"released":2,"score":24}`,
		`{"minute":4,"at":["DD","CC"],"rate":22,"released":24,"score":24}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestOneStepStandsForALongRest(t *testing.T) {
	log, res := run(t, fork, "minutes=1000000000")
	steps, _ := readSteps(log)
	if last := steps[len(steps)-1]; len(steps) != 10 || last.Minute != 1e9 || last.Released != *res.Answer {
		t.Errorf("%d steps, the last %+v", len(steps), last)
	}
}

// The longest names make each sample and step as large as it can be.
func TestALongSearchKeepsItsLogSmall(t *testing.T) {
	text := string(cave.Generate(cave.Shape{Valves: 62, Loops: 40, Shortest: 2, Longest: 3}, 1))
	text = regexp.MustCompile(`\b[A-Z][B-Z]\b`).ReplaceAllString(text, "${0}"+strings.Repeat("x", 62))
	if written := execute(t.Context(), t, text, "workers=8&minutes=2000&algorithm=naive&time-limit=200ms"); len(written) > 2_000_000 {
		t.Errorf("the log has %d bytes", len(written))
	}
}

func TestACancelledRunKeepsItsBestAndABound(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, algorithm := range []string{fast, dp, naive} {
		log, _ := logs.Parse(execute(ctx, t, string(read(t, "testdata/contest_01.txt")), "part=2&algorithm="+algorithm))
		var res result
		if err := json.Unmarshal(log.End.Result, &res); err != nil || res.Status != search.Stopped || res.Reason != search.Cancelled || *res.Bound < 2430 {
			t.Errorf("%s: %s", algorithm, log.End.Result)
		}
	}
}

func TestVerifyCatchesAlteredLogs(t *testing.T) {
	written := string(execute(t.Context(), t, fork, "minutes=4&workers=2"))
	for _, tc := range [][3]string{
		{`"minute":1,"at":["BB"`, `"minute":1,"at":["DD"`, "no tunnel leads from AA to DD"},
		{`"minute":1,"at":["BB","CC"]`, `"minute":1,"at":["BB","AA"]`, "not standing idle"},
		{`"minute":1,"at"`, `"minute":2,"at"`, "minute 2 cannot follow minute 0"},
		{`"earns":20`, `"earns":21`, "DD earns 20"},
		{`"released":24`, `"released":25`, "recorded as 22, 25 and 24"},
		{`"answer":24`, `"answer":25`, "the plan earns 24"},
		{`"valve":"DD","minute":3`, `"valve":"DD","minute":2`, "only from minute 3"},
		{`"name":"DD","flow":20`, `"name":"DD","flow":2`, "not the cave of the input"},
		{`"status":"optimal"`, `"status":"stopped","bound":23`, "23 is recorded as a bound"},
		{`valves BB, CC`, `valves BB, CC, DD`, "24 is recorded as optimal, but a plan earns 44"},
	} {
		log, err := logs.Parse([]byte(strings.Replace(written, tc[0], tc[1], 1)))
		if err != nil {
			t.Fatal(err)
		}
		if verdict, err := (Problem{}).Verify(t.Context(), log); err != nil || !strings.Contains(verdict.Disagreement, tc[2]) {
			t.Errorf("%s: got %q, %v", tc[1], verdict.Disagreement, err)
		}
	}
}

func TestSketchShowsThePlanSoFar(t *testing.T) {
	log, _ := run(t, fork, "minutes=4&workers=2")
	for steps, want := range map[int][2]int{0: {0, 0}, 2: {3, 1}, 99: {3, 2}} {
		sketch, err := Problem{}.Sketch(log, steps)
		walked := slices.DeleteFunc(sketch.Lines, func(line solver.Line) bool { return line.Ink < 0 })
		open := slices.DeleteFunc(sketch.Dots, func(dot solver.Dot) bool { return dot.Ink < 0 })
		if got := [2]int{len(walked), len(open)}; err != nil || got != want {
			t.Errorf("after %d steps: %v tunnels walked and valves open, %v", steps, got, err)
		}
	}
}

func TestExamplesAreSolved(t *testing.T) {
	for _, example := range examples() {
		text := example.Text()
		if !(Problem{}).Recognises(input.Document{Text: text}) {
			t.Errorf("%s is not recognised", example.Name)
		}
		if _, res := run(t, string(text), example.Options.Encode()); res.Status != search.Optimal || len(res.Plan) < 5 {
			t.Errorf("%s: %+v", example.Name, res)
		}
	}
}
