package amphipod

import (
	"regexp"
	"strings"
	"testing"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
)

// golden is a log of format 1. It must verify in every later release.
const golden = "testdata/format1.jsonl"

func verify(t *testing.T, text string) (solver.Verdict, error) {
	t.Helper()
	log, err := logs.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Problem{}.Verify(t.Context(), log)
}

func TestLogsKeepTheirFormat(t *testing.T) {
	// How the search goes is free to change.
	varying := regexp.MustCompile(`(?m)^.*"type":"progress".*\n|"(seq|ms)":\d+|"build":"[^"]*"|"stats":.*`)
	got, want := run(t, swapped, "part=1").text, readFile(t, golden)
	if varying.ReplaceAllString(got, "") != varying.ReplaceAllString(want, "") {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestVerifyCatchesEachAlteration(t *testing.T) {
	text := readFile(t, golden)
	const plan = `"answer":46,"plan":[{"from":[2,5],"to":[1,2]},{"from":[2,3],"to":[2,5]},{"from":[1,2],"to":[2,3]}]`
	const dearer = `"review":{},"answer":50,"plan":[{"from":[2,5],"to":[1,8]},{"from":[2,3],"to":[2,5]},{"from":[1,8],"to":[2,3]}]`
	for _, c := range []struct{ old, replacement, want string }{
		{`"kind":"B"`, `"kind":"C"`, "step 2 moves B"},
		{`"cost":40`, `"cost":30`, "step 2 costs 40"},
		{`"score":46`, `"score":45`, "step 3 costs 2, making 46"},
		{`"to":[1,2],"path"`, `"to":[1,7],"path"`, "step 1 (2,5 -> 1,7) is illegal"},
		{`[[2,5],[1,5],[1,4],[1,3],[1,2]]`, `[[2,5],[1,2]]`, "the path of step 1"},
		{`"###B#A#C#D###",`, `"###A#B#C#D###",`, "the board to be drawn"},
		{`"answer":46`, `"answer":44`, "the plan costs 46, but the recorded answer is 44"},
		{`"answer":46,`, ``, "a plan but no answer"},
		{`,{"from":[1,2],"to":[2,3]}]`, `]`, "the steps are not the result's plan"},
		{`,{"from":[1,2],"to":[2,3]}]`, `],"review":{}`, "does not sort the burrow"},
		{`{"from":[2,3],"to":[2,5]}`, `{"from":[2,3],"to":[2,7]}`, "move 2 of the result's plan is illegal"},
		{plan, dearer, "50 is recorded as optimal, but a plan costs 46"},
		{`"status":"optimal"`, `"status":"unsolvable"`, "recorded as unsolvable"},
		{`"status":"optimal"`, `"status":"stopped","bound":47`, "47 is recorded as a bound"},
		{`"status":"optimal"`, `"status":"fine"`, "not a status"},
	} {
		if verdict, err := verify(t, strings.Replace(text, c.old, c.replacement, 1)); err != nil || !strings.Contains(verdict.Disagreement, c.want) {
			t.Errorf("%s: got %q (%v), want %s", c.replacement, verdict.Disagreement, err, c.want)
		}
	}
	if _, err := verify(t, strings.Replace(text, `\n###B#A`, `\n###B#B`, 1)); !input.IsError(err) {
		t.Errorf("a log with a damaged burrow gave %v", err)
	}
}

func TestVerifyTakesWholeAndCutLogs(t *testing.T) {
	text := readFile(t, golden)
	cut, _, _ := strings.Cut(text, `"kind":"B"`)
	for _, text := range []string{text, cut} {
		if verdict, err := verify(t, text); err != nil || verdict.Disagreement != "" || verdict.Summary != "46 energy, optimal" {
			t.Errorf("got %+v (%v)", verdict, err)
		}
	}
}
