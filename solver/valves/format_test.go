package valves

import (
	"os"
	"regexp"
	"testing"

	"towpath/logs"
)

// A log of format 1 must verify in every later release.
func TestLogsKeepTheirFormat(t *testing.T) {
	golden, err := os.ReadFile("testdata/format1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	log, err := logs.Parse(golden)
	if err != nil {
		t.Fatal(err)
	}
	if verdict, err := (Problem{}).Verify(t.Context(), log); err != nil || verdict.Disagreement != "" {
		t.Errorf("the golden log does not verify: %v %s", err, verdict.Disagreement)
	}

	// The layout, and how the search goes, are free to change.
	varying := regexp.MustCompile(`(?m)^.*"type":"progress".*\n|"(seq|ms|x|y)":[-\d.e]+|"build":"[^"]*"|"stats":.*`)
	got := execute(t.Context(), t, fork, "minutes=5&workers=2")
	if varying.ReplaceAllString(string(got), "") != varying.ReplaceAllString(string(golden), "") {
		t.Errorf("got\n%swant\n%s", got, golden)
	}
}
