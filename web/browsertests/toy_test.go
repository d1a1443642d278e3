package browsertests

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"testing"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/web/internal/testserver"
)

// collatz is a fourth problem, written as docs/architecture.md says: this type, a view, and a line in the list.
type collatz struct{}

func (collatz) Info() solver.Info {
	example := solver.Example{Name: "six", Title: "Hailstones", Text: func() []byte { return []byte("collatz 6") }}
	return solver.Info{Name: "collatz", Label: "Collatz", Accepts: "a Collatz input", Examples: []solver.Example{example}}
}

func (collatz) Recognises(doc input.Document) bool {
	return bytes.HasPrefix(doc.Text, []byte("collatz"))
}

func (collatz) Prepare(req solver.Request) ([]solver.Spec, error) {
	number := bytes.TrimSpace(bytes.TrimPrefix(req.Doc.Text, []byte("collatz")))
	if n, err := strconv.Atoi(string(number)); err != nil || n < 1 {
		return nil, input.Errorf(1, "expected a positive number")
	}
	return []solver.Spec{{Problem: "collatz", Title: "Collatz", Input: number}}, nil
}

func hailstones(start json.RawMessage) (values []int) {
	for n, _ := strconv.Atoi(string(start)); n > 1; values = append(values, n) {
		n = []int{n / 2, 3*n + 1}[n%2]
	}
	return values
}

func (collatz) Run(_ context.Context, spec solver.Spec, rec *solver.Recorder) (solver.Outcome, error) {
	rec.Start(spec.Input, nil)
	values := hailstones(spec.Input)
	for _, value := range values {
		rec.Step(map[string]int{"value": value})
	}
	return solver.Outcome{Result: len(values), Summary: strconv.Itoa(len(values)) + " steps"}, nil
}

func (collatz) Verify(_ context.Context, log *logs.Log) (solver.Verdict, error) {
	verdict := solver.Verdict{Outcome: solver.Outcome{Result: len(hailstones(log.Start.Input))}}
	if log.End != nil && string(log.End.Result) != strconv.Itoa(len(hailstones(log.Start.Input))) {
		verdict.Disagreement = "the count is wrong"
	}
	return verdict, nil
}

func (collatz) Sketch(log *logs.Log, _ int) (sketch solver.Sketch, _ error) {
	for step, value := range hailstones(log.Start.Input) {
		sketch.Dots = append(sketch.Dots, solver.Dot{X: float64(step), Y: -float64(value), Radius: 0.03})
	}
	return sketch, nil
}

func TestAFourthProblemNeedsOnlyAPackageAndAView(t *testing.T) {
	// The view would lie in static/views, and be bundled with the player from there.
	withView := func(dashboard http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", dashboard)
		mux.Handle("/static/views/collatz.js", http.StripPrefix("/static/views/", http.FileServer(http.Dir("testdata"))))
		mux.HandleFunc("/static/bundles/views/collatz.js", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write([]byte(`import { mount } from "/static/views/collatz.js"; import { open } from "/static/pages/run.js"; open(mount);`))
		})
		return mux
	}
	d, p := start(t, testserver.Options{More: []solver.Problem{collatz{}}, Wrap: withView})
	p.open("/")
	p.click(`[value="collatz/six"]`)
	run := d.Await(p.run())
	p.seek(4)
	p.see(".headline", "^16$")
	p.see(".counter", "Step 4 of 8")

	p.open("/")
	p.choose(testserver.File{Name: "again.jsonl", Text: []byte(d.Get("/runs/" + run.ID + "/log.jsonl").Body)})
	p.run()
	p.open("/runs?problem=collatz")
	p.see(".run-list", "8 steps[^]*8 steps")
}
