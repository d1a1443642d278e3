package formats

import (
	"encoding/json"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"towpath/solver/internal/corpus"
	"towpath/solver/punter/maps"
)

func inFolder(folder string) Finder {
	library := maps.NewLibrary(folder, "")
	return func(fileName string) iter.Seq2[Candidate, error] {
		return func(yield func(Candidate, error) bool) {
			m, err := library.Named(fileName)
			yield(Candidate{Map: m, Namesake: true}, err)
		}
	}
}

func eachFile(t *testing.T, folder string, least int, check func(t *testing.T, text string)) {
	count := 0
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			count++
			t.Run(entry.Name(), func(t *testing.T) { check(t, read(t, path)) })
		}
		return err
	})
	if err != nil || count < least {
		t.Errorf("found %d files; error %v", count, err)
	}
}

// The export recomputes every score, future, credit and option count, so it
// matches the official records only if the replay was right in all of them.
func TestOfficialGamesComeBackAsTheyWere(t *testing.T) {
	find := inFolder(corpus.Path(t, "punter", "maps"))
	eachFile(t, corpus.Path(t, "punter", "games"), 60, func(t *testing.T, text string) {
		log, verdict := mustImport(t, text, find)
		if verdict.Disagreement != "" || slices.Contains(verdict.Faults, "illegal") {
			t.Fatalf("%s; faults %v", verdict.Disagreement, verdict.Faults)
		}
		if want, got := essence(t, text), essence(t, mustExport(t, log)); !slices.Equal(want, got) {
			t.Error(cmp.Diff(want, got))
		}
	})
}

// essence is a game's records without what a round trip mends: the ids in
// claims, entities, the gameplay marks, and the passes at the very end.
func essence(t *testing.T, text string) (records []string) {
	var file struct{ Game []map[string]any }
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	var passes []string
	for _, entry := range file.Game {
		if claim, ok := entry["claim"].(map[string]any); ok {
			delete(claim, "punter")
		}
		switch line := decodeEntities(string(asJSON(entry))); {
		case entry["gameplay"] != nil:
		case entry["pass"] != nil:
			passes = append(passes, line)
		case entry["scores"] != nil:
			records, passes = append(records, line), nil
		default:
			records, passes = append(append(records, passes...), line), nil
		}
	}
	return records
}

func TestPublishedBattleLogsAgree(t *testing.T) {
	eachFile(t, corpus.Path(t, "punter", "battle-logs"), 5, func(t *testing.T, text string) {
		if _, verdict := mustImport(t, text, nil); verdict.Disagreement != "" || verdict.Faults != nil {
			t.Errorf("%s; faults %v", verdict.Disagreement, verdict.Faults)
		}
	})
}

func BenchmarkImport(b *testing.B) {
	text := read(b, corpus.Path(b, "punter", "games", "full3", "futures-splurges-options", "edinburgh-10000-aa00.json"))
	find := inFolder(corpus.Path(b, "punter", "maps"))
	b.Run("convert", func(b *testing.B) {
		for b.Loop() {
			if _, err := convert(text, find); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("convert-and-verify", func(b *testing.B) {
		for b.Loop() {
			mustImport(b, text, find)
		}
	})
}
