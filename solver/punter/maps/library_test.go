package maps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"towpath/solver/input"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func ownNames(l *Library) (names []string) {
	for _, entry := range l.List()[len(builtIns):] {
		names = append(names, entry.Origin+" "+entry.Name)
	}
	return names
}

func TestFolderOfMaps(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"Bend.json": cleanMap, "torn.json": cleanMap[:50], "notes.txt": "to do", "package.json": `{"name":"x"}`, "._Bend.json": "\x00\x05",
	})
	library := NewLibrary(folder, "")
	if names := ownNames(library); !slices.Equal(names, []string{"folder Bend"}) {
		t.Errorf("listed %q", names)
	}
	if damaged := library.Damaged(); len(damaged) != 1 || !strings.Contains(damaged[0].Error(), "torn.json cannot be read: line 1") {
		t.Errorf("damaged files are %v", damaged)
	}
	for _, name := range []string{"Bend", "bend", " BEND.json "} {
		if m, err := library.Named(name); err != nil || string(m.JSON()) != cleanMap {
			t.Errorf("Named(%q) failed: %v", name, err)
		}
	}
	for name, want := range map[string]string{
		"bent": `did you mean "Bend"?`, "Riversid": `did you mean "riverside"?`, "torn": "cut off", "": "there is no map",
		"../Bend": "there is no map", filepath.Join(folder, "Bend.json"): "there is no map", "Bend@0123456789abcdef": "there is no map",
	} {
		if _, err := library.Named(name); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("Named(%q) gave %v, want %s", name, err, want)
		}
	}

	if err := os.WriteFile(filepath.Join(folder, "torn.json"), []byte(bareMap), 0o600); err != nil {
		t.Fatal(err)
	}
	if names := ownNames(library); !slices.Equal(names, []string{"folder Bend", "folder torn"}) {
		t.Errorf("after mending a file, listed %q", names)
	}
}

func TestUploadsOfOneNameStayApart(t *testing.T) {
	uploads := filepath.Join(t.TempDir(), "maps")
	clean, bare := mustDecode(t, cleanMap), mustDecode(t, bareMap)
	for _, upload := range []struct {
		file string
		m    *Map
		want string
	}{
		{"bend.json", clean, "bend"},
		{`C:\maps\bend.json.gz`, bare, "bend@" + bare.Hash()},
		{"bend.json", clean, "bend"},
		{"BEND.json", bare, "BEND@" + bare.Hash()},
		{"pond.json", clean, "pond@" + clean.Hash()},
		{"pond.json", BuiltIn("pond"), "pond"},
		{"../../<b>a:b.json", clean, "b-a-b"},
		{"nul.json", clean, "map-nul"},
		{"twice.json.json", clean, "twice"},
		{"", bare, "map"},
	} {
		entry, err := NewLibrary("", uploads).Save(upload.file, upload.m)
		if err != nil || entry.Name != upload.want {
			t.Fatalf("Save(%q) gave %q, %v; want %q", upload.file, entry.Name, err, upload.want)
		}
		if m, err := NewLibrary("", uploads).Named(entry.Name); err != nil || m.Hash() != upload.m.Hash() {
			t.Errorf("%s does not name the saved map: %v", entry.Name, err)
		}
	}
	library := NewLibrary("", uploads)
	if names := ownNames(library); len(names) != 7 {
		t.Errorf("listed %q", names)
	}
	for _, entry := range library.List() {
		if m, err := library.Named(entry.Name); err != nil || m.Hash() != entry.Hash {
			t.Errorf("%s does not name the listed map: %v", entry.Name, err)
		}
	}
	if found, _ := library.Called("maps/bend.json"); len(found) != 2 {
		t.Errorf("%d maps are called bend, want 2", len(found))
	}
}

func TestUploadFromANewerTowpath(t *testing.T) {
	library := NewLibrary("", folderOf(t, map[string]string{"bend.json": `{"format":2,` + cleanMap[1:]}))
	if _, err := library.Named("bend"); err == nil || !strings.Contains(err.Error(), "newer Towpath") {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentUploadsAreAllKept(t *testing.T) {
	library := NewLibrary("", t.TempDir())
	var group sync.WaitGroup
	for rivers := 1; rivers <= 6; rivers++ {
		m := mustDecode(t, pathMap(rivers))
		group.Go(func() {
			if _, err := library.Save("path.json", m); err != nil {
				t.Error(err)
			}
			library.List()
		})
	}
	group.Wait()
	if names := ownNames(library); len(names) != 6 {
		t.Errorf("listed %q", names)
	}
}

func TestParsedMapsAreRemembered(t *testing.T) {
	var library Library
	first, _ := library.Parse(input.Document{Text: []byte(cleanMap)})
	again, _ := library.Parse(input.Document{Name: "other.json", Text: []byte(cleanMap)})
	if first == nil || first != again {
		t.Errorf("one text gave maps %p and %p", first, again)
	}
}

func FuzzNameOf(f *testing.F) {
	for _, seed := range []string{"a.json-", "a.txt.json", strings.Repeat("é", 56) + ".jsonx", "con", "a@0123456789abcdef.json", "/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		name := NameOf(file)
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:@`) || NameOf(name) != name || NameOf(name+".json") != name {
			t.Errorf("%q gives %q, and then %q", file, name, NameOf(name))
		}
	})
}

func TestRemovingAMapLeavesItsNamesakes(t *testing.T) {
	library := NewLibrary(folderOf(t, map[string]string{"bend.json": cleanMap}), t.TempDir())
	twin, _ := library.Save("bend.json", mustDecode(t, bareMap))
	if _, err := library.Save("copy.json", mustDecode(t, bareMap)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"bend", "pond", "nothing", "../copy"} {
		if err := library.Remove(name); !input.IsError(err) {
			t.Errorf("removing %s gave %v", name, err)
		}
	}
	if err := library.Remove(twin.Name); err != nil || !slices.Equal(ownNames(library), []string{"folder bend", "uploaded copy"}) {
		t.Errorf("left %q, with error %v", ownNames(library), err)
	}
}
