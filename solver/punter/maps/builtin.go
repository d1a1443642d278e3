package maps

import (
	"strings"
	"sync"

	"towpath/solver/internal/plane"
	"towpath/solver/punter/maps/internal/generate"
)

type builtIn struct {
	name, blurb string
	get         func() *Map
}

// builtIns are drawn when first used. Results and ratings refer to them by
// name, so maps may be added here but never changed.
var builtIns = []builtIn{
	define("pond", 2, "Twelve rivers between two mines: small enough to follow by eye", pond),
	define("snowflake", 2, "A six-pointed star with a mine at either end", drawn("rosette", 30, 2, 1)),
	define("honeycomb", 3, "Three rivers to a site, so two claims make a wall", drawn("honeycomb", 72, 3, 1)),
	define("lagoon", 2, "A ring of land with two ways round", drawn("planar", 90, 4, 2)),
	define("rose-window", 4, "Twelve petals meet at one hub that everybody wants", drawn("rosette", 132, 4, 1)),
	define("hamlets", 4, "Four villages, and single roads between them", drawn("clusters", 200, 4, 1)),
	define("riverside", 4, "A market town with a ring road and a few bridges", drawn("streets", 300, 6, 7)),
	define("penrose", 5, "Five-fold rhombuses, with a mine for each player", drawn("penrose", 415, 5, 1)),
	define("sunflower", 6, "Spirals that wind both ways from the centre", drawn("sunflower", 600, 6, 1)),
	define("old-town", 8, "Crescents, parks and quays round an old centre", drawn("streets", 1000, 10, 5)),
	define("lakeland", 8, "Open country, with many ways round its lakes", drawn("planar", 2000, 12, 2)),
	define("archipelago", 12, "Crowded islands whose causeways decide the game", drawn("clusters", 3000, 16, 1)),
	define("metropolis", 16, "A city as large as the contest's final maps", drawn("streets", 10_000, 32, 1)),
}

func define(name string, seats int, blurb string, draw func() (*Map, error)) builtIn {
	return builtIn{name: name, blurb: blurb, get: sync.OnceValue(func() *Map {
		m, err := draw()
		if err != nil {
			panic("maps: built-in map " + name + ": " + err.Error())
		}
		m.seats = seats
		return m
	})}
}

func drawn(kind string, rivers, mines int, seed uint64) func() (*Map, error) {
	return func() (*Map, error) { return Generate(kind, rivers, mines, seed) }
}

func pond() (*Map, error) {
	return fromPlan(generate.Plan{
		Sites:  []plane.Point{{X: 0, Y: 1}, {X: 1, Y: 0}, {X: 1, Y: 2}, {X: 2, Y: 1}, {X: 3, Y: 0}, {X: 3, Y: 2}, {X: 4, Y: 1}},
		Rivers: [][2]int32{{0, 1}, {0, 2}, {1, 2}, {1, 3}, {1, 4}, {2, 3}, {2, 5}, {3, 4}, {3, 5}, {4, 5}, {4, 6}, {5, 6}},
	}, []int32{0, 6})
}

// BuiltIn returns the built-in map of that name, in any letter case, or nil.
func BuiltIn(name string) *Map {
	for _, b := range builtIns {
		if strings.EqualFold(b.name, name) {
			return b.get()
		}
	}
	return nil
}
