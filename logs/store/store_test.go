package store

import (
	"bytes"
	"errors"
	"testing"

	"towpath/logs"
)

func TestARunSurvivesReopening(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	imported := importSample(s, "old")
	id := queueRun(s, "job")
	attempt := must(s.Begin(id))
	must(attempt.Write(sampleText("live", 5)))
	must(attempt.Finish(Host{Worker: "here"}))
	check(t, s.Rename(id, "new name"))
	if _, err := Open(dir); !errors.Is(err, ErrLocked) {
		t.Fatalf("a second Open gave %v", err)
	}
	check(t, s.Close())

	s = openStore(t, dir)
	runs := must(s.List(Filter{})).Runs
	if len(runs) != 2 || runs[1].ID != imported.ID || runs[0].Name != "new name" || runs[0].State != logs.Done || runs[0].Steps != 5 {
		t.Fatalf("listed %+v", runs)
	}
	if got := must(followAll(t.Context(), s, id, -1)); !bytes.Equal(got, sampleText("live", 5)) {
		t.Errorf("followed %s", got)
	}
	if got := must(s.Log(imported.ID)); !bytes.Equal(got, sampleText("old", 3)) {
		t.Errorf("read %s", got)
	}
}
