package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"towpath/logs"
)

// copyOf copies a folder as it is, which for an open one is what a crash would leave.
func copyOf(t *testing.T, dir string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), "a copy? #1")
	check(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func rewrite(path string, change func([]byte) []byte) error {
	return os.WriteFile(path, change(must(os.ReadFile(path))), fileMode)
}

func TestTheIndexIsOnlyACache(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	kept, gone := importSample(s, "kept"), importSample(s, "gone")
	check(t, s.Close())
	older := copyOf(t, dir)
	s = openStore(t, dir)
	importSample(s, "later")
	must(s.AddComment(kept.ID, Comment{Text: "look"}))
	check(t, errors.Join(s.Rename(kept.ID, "renamed"), s.Pin(kept.ID, true), s.Delete(gone.ID)))
	want := listAll(s, Filter{})
	check(t, s.Close())

	for name, harm := range map[string]func(index string) error{
		"whole":     func(string) error { return nil },
		"deleted":   os.Remove,
		"emptied":   func(index string) error { return os.Truncate(index, 0) },
		"truncated": func(index string) error { return os.Truncate(index, 5000) },
		"rubbish":   func(index string) error { return os.WriteFile(index, []byte("rubbish"), fileMode) },
		"one id changed": func(index string) error {
			return rewrite(index, func(b []byte) []byte { return bytes.ReplaceAll(b, []byte(kept.ID), []byte(gone.ID)) })
		},
		"stale, with its own seal": func(index string) error {
			return errors.Join(
				os.WriteFile(index, must(os.ReadFile(filepath.Join(older, "index.sqlite"))), fileMode),
				os.WriteFile(filepath.Join(filepath.Dir(index), "index.seal"), must(os.ReadFile(filepath.Join(older, "index.seal"))), fileMode))
		},
	} {
		t.Run(name, func(t *testing.T) {
			copied := copyOf(t, dir)
			check(t, harm(filepath.Join(copied, "index.sqlite")))
			s := openStore(t, copied)
			if diff := cmp.Diff(want, listAll(s, Filter{})); diff != "" {
				t.Error(diff)
			}
			if !must(s.Get(kept.ID)).Pinned || len(must(s.Comments(kept.ID))) != 1 || s.index.inMemory {
				t.Error("the pin, the comment or the index's file is missing")
			}
		})
	}
}

func TestAnIndexThatBreaksInUseIsRebuilt(t *testing.T) {
	s := openStore(t, t.TempDir())
	first := importSample(s, "first")
	must(s.index.db.Exec("DROP TABLE choices"))
	importSample(s, "second")
	must(s.index.db.Exec("UPDATE runs SET at = at + 3"))
	if must(s.Get(first.ID)).Name != "first" || len(listAll(s, Filter{})) != 2 {
		t.Error("runs were lost")
	}
}

// Wherever a crash cuts a log, the run keeps its whole lines and gets an end.
func TestACrashLeavesARunInterrupted(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	text := sampleText("live", 2)
	cuts := map[string]int{}
	for cut := len(text); cut >= 0; cut -= 13 {
		id := queueRun(s, nil)
		must(must(s.Begin(id)).Write(text[:cut]))
		cuts[id] = cut
	}
	s = openStore(t, copyOf(t, dir))
	for id, cut := range cuts {
		whole, state := text[:bytes.LastIndexByte(text[:cut], '\n')+1], logs.Interrupted
		if cut == len(text) {
			state = logs.Done
		}
		got, run := must(s.Log(id)), must(s.Get(id))
		log := must(logs.Parse(got))
		if !bytes.HasPrefix(got, whole) || log.End.Status != state || run.State != state || run.Steps != len(log.Events)-2 {
			t.Errorf("cut at %d: the run is %+v, with the log\n%s", cut, run, got)
		}
	}
	if left := must(os.ReadDir(s.path("live"))); len(left) > 0 {
		t.Errorf("%d live files are left", len(left))
	}
}

func TestARunThatKeepsCrashingTheProcessIsGivenUp(t *testing.T) {
	s := openStore(t, t.TempDir())
	id, waiting := queueRun(s, "the job"), queueRun(s, "another")
	for attempt := range mostCrashes {
		var job string
		check(t, s.Job(id, &job))
		if run := must(s.Get(id)); run.State != Queued || run.Attempt != attempt || job != "the job" || len(must(s.Log(id))) > 0 {
			t.Fatalf("after %d crashes the run is %+v, with the job %q", attempt, run, job)
		}
		must(must(s.Begin(id)).Write(sampleText("live", 5)[:300]))
		s = openStore(t, copyOf(t, s.Dir()))
	}
	if run := must(s.Get(id)); run.State != logs.Interrupted || run.Steps == 0 || must(s.Get(waiting)).State != Queued {
		t.Errorf("the run is %+v", run)
	}
}

func TestADamagedJournalLosesNoLog(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	imported := importSample(s, "imported")
	played := queueRun(s, "job")
	attempt := must(s.Begin(played))
	must(attempt.Write(sampleText("live", 3)))
	must(attempt.Finish(Host{}))
	check(t, s.Close())

	for name, harm := range map[string]func([]byte) []byte{
		"emptied":          func([]byte) []byte { return nil },
		"torn":             func(b []byte) []byte { return b[:len(b)-20] },
		"no final newline": func(b []byte) []byte { return b[:len(b)-1] },
		"zeroed":           func(b []byte) []byte { return append(make([]byte, 40), b[40:]...) },
		"CRLF":             func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r\n\r\n")) },
	} {
		t.Run(name, func(t *testing.T) {
			copied := copyOf(t, dir)
			check(t, rewrite(filepath.Join(copied, "journal.jsonl"), harm))
			s := openStore(t, copied)
			importSample(s, "later")
			s = openStore(t, copyOf(t, copied))
			for id, title := range map[string]string{imported.ID: "imported", played: "live"} {
				if run := must(s.Get(id)); run.Name != title || run.State != logs.Done || run.Steps != 3 || !bytes.Equal(must(s.Log(id)), sampleText(title, 3)) {
					t.Errorf("got %+v", run)
				}
			}
			if runs := listAll(s, Filter{}); len(runs) != 3 || runs[0].Name != "later" {
				t.Errorf("listed %+v", runs)
			}
		})
	}
}

func TestTheJournalIsCompacted(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	run := importSample(s, "first")
	importSample(s, "second")
	check(t, errors.Join(s.Rename(run.ID, strings.Repeat("n", 2<<20)), s.Rename(run.ID, "short")))
	want := listAll(s, Filter{})
	check(t, s.Close())
	s = openStore(t, dir)
	if diff := cmp.Diff(want, listAll(s, Filter{})); diff != "" || s.journal.size > 2000 {
		t.Errorf("the journal has %d bytes\n%s", s.journal.size, diff)
	}
}

func TestANewerFolderIsRefused(t *testing.T) {
	for _, name := range []string{"towpath.json", "journal.jsonl"} {
		dir := t.TempDir()
		s := openStore(t, dir)
		importSample(s, "first")
		check(t, s.Close())
		check(t, rewrite(filepath.Join(dir, name), func(b []byte) []byte { return bytes.Replace(b, []byte(`"format":1`), []byte(`"format":2`), 1) }))
		// The second try shows that the first let go of the lock.
		for range 2 {
			if _, err := Open(dir); !errors.Is(err, ErrNewer) || !strings.Contains(err.Error(), "format 2") {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

// testdata/format1 is as the first release wrote it, and must never be changed.
func TestAFolderOfFormat1Opens(t *testing.T) {
	s := openStore(t, copyOf(t, "testdata/format1"))
	var got []string
	for _, run := range listAll(s, Filter{Oldest: true}) {
		line := []string{run.Name, run.State, run.Group, run.Worker}
		if run.Ended() {
			line = append(line, must(logs.Parse(must(s.Log(run.ID)))).End.Status)
		} else {
			var job struct{ Problem string }
			check(t, s.Job(run.ID, &job))
			line = append(line, job.Problem)
		}
		if run.Pinned {
			line = append(line, "pinned")
		}
		for _, comment := range must(s.Comments(run.ID)) {
			line = append(line, comment.Author+": "+comment.Text)
		}
		got = append(got, strings.Join(strings.Fields(strings.Join(line, " ")), " "))
	}
	want := []string{
		"The first upload done local done pinned ada: Why this move?",
		"game done cup shed done",
		"attended interrupted interrupted",
		"waiting queued valves",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
