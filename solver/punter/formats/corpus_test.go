package formats

import (
	"io/fs"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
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
		if want, got := essence(text), essence(mustExport(t, log)); !slices.Equal(want, got) {
			t.Error(cmp.Diff(want, got))
		}
	})
}

var teamInScores = regexp.MustCompile(`,"team":"(\\.|[^"])*"`)

// essence is a game's lines without what a round trip mends: the ids in claims,
// entities, the gameplay marks, the passes at the very end, and the names in
// the scores, where a fill-in may have another.
func essence(text string) (records []string) {
	var passes []string
	for line := range strings.Lines(text) {
		switch line = strings.Trim(line, " ,\n"); {
		case strings.HasPrefix(line, `{"gameplay"`):
			continue
		case strings.HasPrefix(line, `{"pass"`):
			passes = append(passes, line)
			continue
		case strings.HasPrefix(line, `{"scores"`):
			line, passes = teamInScores.ReplaceAllString(line, ""), nil
		case strings.HasPrefix(line, `{"claim"`):
			_, line, _ = strings.Cut(line, ",")
		default:
			line = decodeEntities(line)
		}
		records, passes = append(append(records, passes...), line), nil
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
