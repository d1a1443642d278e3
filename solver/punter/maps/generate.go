package maps

import (
	"math"
	"strings"

	"towpath/solver/input"
	"towpath/solver/internal/plane"
	"towpath/solver/punter/game"
	"towpath/solver/punter/maps/internal/generate"
)

// Kind is a style of generated map.
type Kind struct {
	Name  string
	Blurb string
	draw  func(rivers int, seed uint64) generate.Plan
}

// Kinds lists what Generate can draw.
func Kinds() []Kind {
	return []Kind{
		{"streets", "a city with ring roads, parks and a bridged waterway", generate.Streets},
		{"planar", "an island with lakes, under an irregular mesh", generate.Planar},
		{"clusters", "dense towns joined by single roads", generate.Clusters},
		{"honeycomb", "hexagons", generate.Honeycomb},
		{"penrose", "a five-fold tiling that never repeats", generate.Penrose},
		{"rosette", "a rose window of rhombuses", generate.Rosette},
		{"sunflower", "spirals a golden angle apart", generate.Sunflower},
	}
}

// UsualMines is a number of mines that suits so many rivers.
func UsualMines(rivers int) int { return max(2, int(math.Sqrt(float64(max(0, rivers)))/3.5)) }

// Generate draws a connected map without crossings that has exactly so many
// rivers and mines. The same arguments give the same map on every platform.
func Generate(kind string, rivers, mines int, seed uint64) (*Map, error) {
	switch {
	case rivers < 1 || rivers > game.MaxRivers:
		return nil, input.Errorf(0, "rivers must be from 1 to %d, not %d", game.MaxRivers, rivers)
	case mines < 1 || mines > game.MaxMines:
		return nil, input.Errorf(0, "mines must be from 1 to %d, not %d", game.MaxMines, mines)
	}
	var names []string
	for _, known := range Kinds() {
		if names = append(names, known.Name); !strings.EqualFold(known.Name, kind) {
			continue
		}
		plan := known.draw(rivers, seed)
		if mines > len(plan.Sites) {
			return nil, input.Errorf(0, "this map has %d sites, too few for %d mines; ask for more rivers or fewer mines", len(plan.Sites), mines)
		}
		return fromPlan(plan, plan.Mines(mines, seed))
	}
	return nil, input.Errorf(0, "the kinds of map are %s, not %s%s", strings.Join(names, ", "), input.Quote(kind), input.Suggest(kind, names))
}

func fromPlan(plan generate.Plan, mines []int32) (*Map, error) {
	corner, _ := plane.Bounds(plan.Sites)
	sites := make([]game.Site, len(plan.Sites))
	for i, at := range plan.Sites {
		at = at.Sub(corner).Scale(10)
		sites[i] = game.Site{ID: int64(i), X: plane.Round(at.X, 100), Y: plane.Round(at.Y, 100)}
	}
	rivers := make([][2]int64, len(plan.Rivers))
	for i, ends := range plan.Rivers {
		rivers[i] = [2]int64{int64(ends[0]), int64(ends[1])}
	}
	var ids []int64
	for _, site := range mines {
		ids = append(ids, int64(site))
	}
	board, err := game.NewMap(sites, rivers, ids)
	if err != nil {
		return nil, err
	}
	return newMap(board, true, nil), nil
}
