package maps

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"towpath/solver/input"
	"towpath/solver/internal/plane"
	"towpath/solver/punter/game"
)

func mustGenerate(tb testing.TB, kind string, rivers, mines int, seed uint64) *Map {
	tb.Helper()
	m, err := Generate(kind, rivers, mines, seed)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// A failure here means that a generator changed, which would change the maps
// behind everybody's results. Add a new kind instead of mending these hashes.
func TestBuiltInMapsNeverChange(t *testing.T) {
	pinned := map[string]string{
		"pond":        "8fde6061deed6d90",
		"snowflake":   "0193a60cf37a838b",
		"honeycomb":   "41d2527504bf11d7",
		"lagoon":      "201168343d7637d9",
		"rose-window": "75d515e3b0670dd9",
		"hamlets":     "8481d191bae5ee08",
		"riverside":   "6856493abd12389e",
		"penrose":     "c4e8113da38b803e",
		"sunflower":   "f8916c5ac7a0a275",
		"old-town":    "5b49d0485462ce47",
		"lakeland":    "7de61b040ae6d820",
		"archipelago": "f3ace8b328668143",
		"metropolis":  "a065550f0c061841",
	}
	for _, entry := range new(Library).List() {
		if entry.Hash != pinned[entry.Name] {
			t.Errorf("%s has hash %s, want %s", entry.Name, entry.Hash, pinned[entry.Name])
		}
		if entry.Seats < 2 || entry.Seats > 16 || entry.Blurb == "" {
			t.Errorf("%+v needs a blurb, and from 2 to 16 seats", entry)
		}
		delete(pinned, entry.Name)
	}
	if len(pinned) > 0 {
		t.Errorf("these maps are gone: %v", pinned)
	}
}

func TestGeneratedMapsAreExactConnectedAndPlanar(t *testing.T) {
	for _, kind := range Kinds() {
		for rivers := 1; rivers < 1500; rivers += 1 + rivers/3 {
			mines := min(2+rivers/40, rivers)
			if flaw := flawIn(mustGenerate(t, kind.Name, rivers, mines, uint64(rivers)), rivers, mines); flaw != "" {
				t.Errorf("%s of %d rivers: %s", kind.Name, rivers, flaw)
			}
		}
	}
}

func flawIn(m *Map, rivers, mines int) string {
	if len(m.Rivers) != rivers || len(slices.Compact(slices.Clone(m.Mines))) != mines {
		return fmt.Sprintf("it has %d rivers and mines %v", len(m.Rivers), m.Mines)
	}
	if slices.Contains(m.Distances()[0], game.Unreachable) {
		return "it is not connected"
	}
	at := func(site int32) plane.Point { return plane.Point{X: m.Sites[site].X, Y: m.Sites[site].Y} }
	parts := func(r, s game.River) bool {
		along := at(r.B).Sub(at(r.A))
		return along.Cross(at(s.A).Sub(at(r.A)))*along.Cross(at(s.B).Sub(at(r.A))) < 0
	}
	for i, r := range m.Rivers {
		if at(r.A) == at(r.B) {
			return fmt.Sprintf("river %v has no length", r)
		}
		for _, s := range m.Rivers[:i] {
			if parts(r, s) && parts(s, r) {
				return fmt.Sprintf("rivers %v and %v cross", r, s)
			}
		}
	}
	return ""
}

func TestTheSeedDecides(t *testing.T) {
	for _, kind := range Kinds() {
		hash := func(seed uint64) string { return mustGenerate(t, kind.Name, 400, 5, seed).Hash() }
		if first, again, other := hash(1), hash(1), hash(2); first != again || first == other {
			t.Errorf("%s: seeds 1, 1 and 2 give %s, %s and %s", kind.Name, first, again, other)
		}
	}
}

func TestGenerateRefuses(t *testing.T) {
	for _, c := range []struct {
		kind          string
		rivers, mines int
		want          string
	}{
		{"street", 10, 1, `did you mean "streets"?`},
		{"planar", 0, 1, "rivers must be from 1 to 100000"},
		{"planar", 100_001, 1, "rivers must be from 1 to 100000"},
		{"planar", 1000, 257, "mines must be from 1 to 256"},
		{"planar", 10, 20, "too few for 20 mines"},
	} {
		if _, err := Generate(c.kind, c.rivers, c.mines, 1); !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, kind := range Kinds() {
		b.Run(kind.Name, func(b *testing.B) {
			for b.Loop() {
				mustGenerate(b, kind.Name, game.MaxRivers, game.MaxMines, 1)
			}
		})
	}
}
