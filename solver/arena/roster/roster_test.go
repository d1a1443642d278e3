package roster

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"towpath/solver/input"
)

// folder makes files from pairs of name and content. A script is executable.
func folder(t *testing.T, pairs ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(pairs); i += 2 {
		if err := writeFile(filepath.Join(dir, pairs[i]), strings.HasPrefix(pairs[i+1], "#!"), strings.NewReader(pairs[i+1])); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func take(t *testing.T, r *Roster, source Source) Snapshot {
	t.Helper()
	snapshot, err := r.Take(source)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func TestRebuildingLeavesTheSnapshotAlone(t *testing.T) {
	r := Open(t.TempDir(), nil)
	path := filepath.Join(folder(t, "bot", "#!v12"), "bot")
	for _, version := range []string{"v12", "v13"} {
		if err := os.WriteFile(path, []byte("#!"+version), 0o700); err != nil {
			t.Fatal(err)
		}
		if _, _, err := r.Add(version, take(t, r, Source{Path: path}), version == "v13"); err != nil {
			t.Fatal(err)
		}
	}
	programs, err := r.Programs()
	if err != nil || len(programs) != 2 {
		t.Fatal(programs, err)
	}
	for name, program := range programs {
		if text, _ := os.ReadFile(program.Path); string(text) != "#!"+name || program.Persistent != (name == "v13") {
			t.Errorf("%s is %+v, holding %q", name, program, text)
		}
	}
}

func TestHashDependsOnContentAlone(t *testing.T) {
	// Stored tournaments name snapshots by hash, so the archive's bytes must never change.
	const pinned = "42fb17aa840c94c6449c0651fe06d15a0c32e6d4c57f91042483d620a9ee7e35"
	first := folder(t, "punter", "#!a", "lib/data", "1", "other", "#!b")
	second := folder(t, "other", "#!b", "lib/data", "1", "punter", "#!a", ".git/HEAD", "x", "data/bots/x", "y")
	if err := os.Chtimes(filepath.Join(second, "punter"), time.Unix(1e9, 0), time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	_ = os.Symlink(second, filepath.Join(second, "loop"))
	data := filepath.Join(second, "data")
	r := Open(data, nil)
	want := Snapshot{Hash: pinned, Program: "punter", Files: 3, Bytes: 7}
	for _, dir := range []string{first, second} {
		if got := take(t, r, Source{Path: dir, Except: data}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if other := take(t, r, Source{Path: first, Program: "./other"}); other.Hash == pinned || other.Program != "other" {
		t.Errorf("choosing another program gave %+v", other)
	}
}

func TestScriptBringsWhatItNames(t *testing.T) {
	dir := folder(t,
		"run.sh", "#!/bin/sh\nexec python3 \"$(dirname \"$0\")\"/bot.py ./tables/opening 2>/tmp/x", "tables/opening", "1",
		"bot.py", "import sys, search\ndata = os.env['x']; open('weights.bin')", "search.py", "", "weights.bin", "diary.txt",
		"diary.txt", "", "bin/tool", "", "tmp/x", "", "data/big", "", "env", "", ".env", "")
	members, err := Source{Path: filepath.Join(dir, "run.sh")}.members()
	var names []string
	for _, m := range members {
		names = append(names, m.name)
	}
	if got := strings.Join(names, " "); got != "run.sh tables/opening bot.py weights.bin search.py" {
		t.Errorf("got %s: %v", got, err)
	}
}

func TestSnapshotTravelsToAWorker(t *testing.T) {
	r, worker := Open(t.TempDir(), nil), OpenSnapshots(t.TempDir())
	snapshot := take(t, r, Source{Path: folder(t, "bin/run", "#!x", "weights", "42")})
	if _, err := worker.Program(snapshot.Hash); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("before installing: %v", err)
	}
	if _, err := worker.Install(snapshot.Hash, strings.NewReader("something else")); err == nil {
		t.Fatal("a damaged archive was installed")
	}
	archive, err := r.Open(snapshot.Hash)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	path, err := worker.Install(snapshot.Hash, archive)
	again, _ := worker.Program(snapshot.Hash)
	weights, _ := os.ReadFile(filepath.Join(path, "../../weights"))
	if err != nil || again != path || string(weights) != "42" {
		t.Fatalf("installed at %q and %q with %q: %v", path, again, weights, err)
	}
}

func TestBadSources(t *testing.T) {
	dir := folder(t, "two/a", "#!a", "two/b", "#!b", "none/readme", "text")
	for want, source := range map[string]Source{
		"several programs (a, b)": {Path: dir + "/two"},
		"no executable file":      {Path: dir + "/none"},
		"is not a program":        {Path: dir + "/none/readme"},
		`no file called "c"`:      {Path: dir + "/two", Program: "c"},
		"missing":                 {Path: dir + "/missing"},
	} {
		if _, err := Open(t.TempDir(), nil).Take(source); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestArchivesStayInsideTheirFolder(t *testing.T) {
	for _, header := range []tar.Header{{Name: "../outside"}, {Name: "link", Typeflag: tar.TypeSymlink, Linkname: "other"}, {Name: "punter"}, {Name: "punter/x"}} {
		var archive bytes.Buffer
		writer := tar.NewWriter(&archive)
		if err := errors.Join(writer.WriteHeader(&tar.Header{Name: "punter"}), writer.WriteHeader(&header), writer.Close()); err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		_, err := OpenSnapshots(dir).Receive(&archive)
		if left, _ := os.ReadDir(dir); !input.IsError(err) || len(left) > 0 {
			t.Errorf("%s: got %v and left %v", header.Name, err, left)
		}
	}
}

func TestNames(t *testing.T) {
	r := Open(t.TempDir(), []string{"greedy"})
	for _, name := range []string{"", "Greedy", "exec", "a:b", "a,b", "../x", "-x", "two words", strings.Repeat("n", 41)} {
		if _, _, err := r.Add(name, Snapshot{}, false); !input.IsError(err) {
			t.Errorf("%q: got %v", name, err)
		}
	}
	_, first, _ := r.Add("zoë-1.2", Snapshot{Hash: "old"}, false)
	_, second, err := r.Add("Zoë-1.2", Snapshot{Hash: "new"}, false)
	if err != nil || first != nil || second == nil || second.Hash != "old" {
		t.Fatalf("replaced %v, then %v: %v", first, second, err)
	}
	if err := r.Remove("zoë-1.2"); err != nil {
		t.Fatal(err)
	}
	if err := r.Remove("zoë-1.2"); !input.IsError(err) {
		t.Errorf("removing twice: %v", err)
	}
}

func TestManyWritersLoseNothing(t *testing.T) {
	data, source := t.TempDir(), Source{Path: folder(t, "punter", "#!x")}
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			r := Open(data, nil)
			snapshot, err := r.Take(source)
			if err == nil {
				_, _, err = r.Add(fmt.Sprint("v", i), snapshot, false)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if bots, err := Open(data, nil).List(); len(bots) != 8 {
		t.Errorf("%d bots: %v", len(bots), err)
	}
}

func TestNewerRosterIsRefusedAndKept(t *testing.T) {
	r := Open(folder(t, "bots/roster.json", `{"format":2,"bots":{}}`), nil)
	if _, _, err := r.Add("x", Snapshot{}, false); err == nil || !strings.Contains(err.Error(), "newer Towpath") {
		t.Errorf("got %v", err)
	}
}
