package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"towpath/logs"
)

func TestASecondOpenIsToldSo(t *testing.T) {
	dir := t.TempDir()
	s := openStore(t, dir)
	if _, err := Open(dir); !errors.Is(err, ErrLocked) {
		t.Fatalf("got %v", err)
	}
	check(t, s.Close())
	if _, err := s.List(Filter{}); !errors.Is(err, ErrClosed) {
		t.Errorf("a closed store gave %v", err)
	}
	openStore(t, dir)
}

func TestOnlyAnIDReachesAPath(t *testing.T) {
	s := openStore(t, t.TempDir())
	known := importSample(s, "known").ID
	for _, id := range []string{"", "a", "../towpath", strings.ToUpper(known) + "F", "../" + known[3:], known + "\x00"} {
		_, get := s.Get(id)
		_, log := s.Log(id)
		_, gzipped := s.Gzipped(id)
		_, follow := followAll(t.Context(), s, id, -1)
		_, comment := s.AddComment(id, Comment{})
		_, cache := s.CachePath(id, "thumbnail")
		for i, err := range []error{get, log, gzipped, follow, comment, cache, s.Rename(id, "x"), s.Delete(id), s.Job(id, nil)} {
			if !errors.Is(err, ErrNotFound) {
				t.Errorf("call %d on %q gave %v", i, id, err)
			}
		}
		_, create := s.Create(Pending{Run: Run{ID: id}, Job: 1})
		if _, put := s.Put(Finished{Run: Run{ID: id, State: logs.Done}}); create == nil || put == nil {
			t.Errorf("%q was stored", id)
		}
	}
	if _, err := s.CachePath(known, "../x"); err == nil {
		t.Error("a cache name may leave its folder")
	}
	if DeriveID("cup", 7) != "1dbf863318118378f483dc5413cd29ff" || !ValidID(NewID()) {
		t.Errorf("DeriveID gave %s: a tournament that is resumed would play its games again", DeriveID("cup", 7))
	}
}

// filesOf lists the files that have an id in their path.
func filesOf(s *Store, id string) (paths []string) {
	must(0, filepath.WalkDir(s.Dir(), func(path string, _ fs.DirEntry, err error) error {
		if strings.Contains(path, id) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestDeleteLeavesNothing(t *testing.T) {
	s := openStore(t, t.TempDir())
	finished, running := importSample(s, "finished").ID, queueRun(s, "job")
	attempt := must(s.Begin(running))
	for _, id := range []string{finished, running} {
		must(s.AddComment(id, Comment{Text: "hm"}))
		check(t, WriteBytes(must(s.CachePath(id, "thumbnail.png")), []byte("png")))
	}
	check(t, s.Delete(finished, NewID(), running))
	if _, err := attempt.Write(sampleText("late", 1)); !errors.Is(err, ErrSuperseded) {
		t.Errorf("writing to a deleted run gave %v", err)
	}
	if left := append(filesOf(s, finished), filesOf(s, running)...); len(left) > 0 || len(listAll(s, Filter{})) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestARenameOutlastsTheRun(t *testing.T) {
	s := openStore(t, t.TempDir())
	id := queueRun(s, "job")
	attempt := must(s.Begin(id))
	check(t, errors.Join(s.Rename(id, "mine"), s.Pin(id, true)))
	must(attempt.Write(sampleText("live", 4)))
	must(attempt.Finish(Host{Worker: "shed"}))
	run := must(s.Get(id))
	if run.Name != "mine" || !run.Pinned || run.Worker != "shed" || run.Summary != "ada wins" || run.Bytes != int64(len(sampleText("live", 4))) {
		t.Errorf("got %+v", run)
	}
	if files := filesOf(s, id); len(files) != 1 || must(s.Gzipped(id)) != nil {
		t.Errorf("the run's files are %v", files)
	}
}

func TestImportWritesCanonically(t *testing.T) {
	s := openStore(t, t.TempDir())
	text := sampleText("a title", 3)
	var pretty bytes.Buffer
	for line := range bytes.Lines(text) {
		check(t, json.Indent(&pretty, line, "", "\t"))
	}
	run := must(s.Import(Origin{Group: "final"}, must(logs.Parse(pretty.Bytes()))))[0]
	if got := must(gunzip(must(s.Gzipped(run.ID)))); !bytes.Equal(got, text) || run.Steps != 3 || run.Name != "a title" || run.Group != "final" {
		t.Errorf("stored %+v as\n%s", run, got)
	}

	odd := bytes.Replace(text, []byte(`"ms":1,"type":"step"`), []byte(`"ms":-1,"type":"step\"\u0007"`), 1)
	odd = bytes.Replace(odd, []byte(`"done"`), []byte(`"running"`), 1)
	run = must(s.Import(Origin{}, must(logs.Parse(odd))))[0]
	if log := must(logs.Parse(must(s.Log(run.ID)))); len(log.Events) != 5 || run.Steps != 2 || !run.Ended() {
		t.Errorf("stored %+v", run)
	}
}

func TestAnImportThatWasCutOffSaysSo(t *testing.T) {
	s := openStore(t, t.TempDir())
	whole := bytes.Join(sampleLines("cut", 3)[:3], nil)
	for want, text := range map[string][]byte{"stops before its end": whole, "cut off": sampleText("cut", 3)[:len(whole)+9]} {
		run := must(s.Import(Origin{}, must(logs.Parse(text))))[0]
		log := must(logs.Parse(must(s.Log(run.ID))))
		if run.State != logs.Interrupted || run.Steps != 2 || !strings.Contains(run.Error, want) || log.End.Error != run.Error {
			t.Errorf("stored %+v", run)
		}
	}
}

func TestPutIsAllOrNone(t *testing.T) {
	s := openStore(t, t.TempDir())
	good := must(Pack(must(logs.Parse(sampleText("good", 1))), Origin{}))
	blocked := good
	blocked.Run.ID = NewID()
	check(t, os.MkdirAll(filepath.Join(s.logPath(blocked.Run.ID)+gzipEnding, "in the way"), folderMode))
	if _, err := s.Put(good, blocked); err == nil || strings.Contains(Cause(err), s.Dir()) {
		t.Fatalf("got %v", err)
	}
	if left := filesOf(s, good.Run.ID); len(left) > 0 || len(listAll(s, Filter{})) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestTheFirstResultStays(t *testing.T) {
	s := openStore(t, t.TempDir())
	id := NewID()
	for _, c := range []struct{ title, state, want string }{
		{"a", logs.Interrupted, "a"}, {"b", logs.Done, "b"}, {"c", logs.Done, "b"},
	} {
		run := must(s.Put(Finished{Run{ID: id, State: c.state, Summary: c.title}, Gzip(nil, sampleText(c.title, 1))}))[0]
		if run.Summary != c.want || !bytes.Equal(must(s.Log(id)), sampleText(c.want, 1)) || len(listAll(s, Filter{})) != 1 {
			t.Errorf("after %s the run is %+v", c.title, run)
		}
	}
}

func TestAFullDiskFailsOnlyItsRun(t *testing.T) {
	s := openStore(t, t.TempDir())
	other, id := importSample(s, "other"), queueRun(s, "job")
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	check(t, os.Symlink("/dev/full", s.livePath(id)))
	_, err := must(s.Begin(id)).Write(sampleText("live", 3))
	if err == nil || Cause(err) != "no space left on device" {
		t.Fatalf("got %v", err)
	}
	must(s.Abort(id, logs.End{Status: logs.Failed, Error: Cause(err)}))
	log := must(logs.Parse(must(followAll(t.Context(), s, id, -1))))
	if runs := listAll(s, Filter{}); log.End.Error != Cause(err) || runs[0].State != logs.Failed || runs[1].ID != other.ID {
		t.Errorf("the log ends %+v, and the runs are %+v", log.End, runs)
	}
	check(t, s.Delete(id))
	must(os.Stat(s.path("reserve")))
}

func fired(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func TestComments(t *testing.T) {
	s := openStore(t, t.TempDir())
	runs := s.RunsChanged()
	id := importSample(s, "discussed").ID
	changed := s.CommentsChanged(id)
	if !fired(runs) || fired(s.RunsChanged()) || fired(changed) {
		t.Error("an import must signal the list, once, and nothing else")
	}
	first := must(s.AddComment(id, Comment{Step: 2, Author: "ada", Text: "<b>why</b>\n"}))
	second := must(s.AddComment(id, Comment{Text: "because"}))
	if got := must(s.Comments(id)); !fired(changed) || len(got) != 2 || got[0] != first {
		t.Errorf("got %+v", got)
	}
	changed = s.CommentsChanged(id)
	check(t, s.DeleteComment(id, first.ID))
	if got := must(s.Comments(id)); !fired(changed) || len(got) != 1 || got[0] != second || !errors.Is(s.DeleteComment(id, first.ID), ErrNotFound) {
		t.Errorf("got %+v", got)
	}
	check(t, WriteFile(s.commentsPath(id), format, make([]Comment, mostComments)))
	if _, err := s.AddComment(id, Comment{}); !errors.Is(err, ErrTooManyComments) {
		t.Errorf("one comment too many gave %v", err)
	}
}

func TestVersionedFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file.json")
	var got []int
	if err := ReadFile(path, 1, &got); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	check(t, errors.Join(WriteFile(path, 2, []int{7}), ReadFile(path, 3, &got)))
	if err := ReadFile(path, 1, &got); !errors.Is(err, ErrNewer) || got[0] != 7 {
		t.Errorf("a newer file gave %v", err)
	}
	check(t, os.Truncate(path, 9))
	if err := ReadFile(path, 2, &got); err == nil || !strings.Contains(err.Error(), "file.json is damaged") {
		t.Errorf("a damaged file gave %v", err)
	}
}
