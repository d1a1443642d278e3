// Package game holds the rules of Lambda Punter, free of I/O.
//
// Sites, rivers and mines are numbered from 0 in the order of the map. Only
// Map knows the ids that the protocol and the logs use.
package game

import (
	"fmt"
	"sync"
)

// The limits of a game.
const (
	MaxRivers = 100_000
	MaxSites  = 2 * MaxRivers
	MaxMines  = 256
	MaxSeats  = 64
)

// Unreachable is the distance to a site that no river leads to.
const Unreachable = -1

// Site is a site as a map file gives it.
type Site struct {
	ID   int64
	X, Y float64
}

// River joins two sites, by number.
type River struct{ A, B int32 }

// Edge is a river as seen from one of its ends.
type Edge struct{ To, River int32 }

// Map is a board. It never changes, and is safe for concurrent use.
type Map struct {
	Sites  []Site
	Rivers []River
	// Mines lists site numbers. A mine listed twice scores twice, as it did in the contest.
	Mines []int32

	siteByID  map[int64]int32
	firstEdge []int32
	edges     []Edge
	mineAt    []int32
	distances func() [][]int32
}

// NewMap builds a map from site ids. Duplicate rivers, in either direction, are merged.
func NewMap(sites []Site, rivers [][2]int64, mines []int64) (*Map, error) {
	switch {
	case len(sites) > MaxSites:
		return nil, fmt.Errorf("the map has %d sites; the limit is %d", len(sites), MaxSites)
	case len(mines) > MaxMines:
		return nil, fmt.Errorf("the map has %d mines; the limit is %d", len(mines), MaxMines)
	}
	m := &Map{Sites: sites, siteByID: make(map[int64]int32, len(sites)), mineAt: filled(len(sites), -1)}
	for i, site := range sites {
		if _, twice := m.siteByID[site.ID]; twice {
			return nil, &MapError{List: "sites", Index: i, Cause: fmt.Sprintf("site %d is defined twice", site.ID)}
		}
		m.siteByID[site.ID] = int32(i)
	}
	if err := m.addRivers(rivers); err != nil {
		return nil, err
	}
	for i, id := range mines {
		site, ok := m.siteByID[id]
		if !ok {
			return nil, &MapError{List: "mines", Index: i, Cause: fmt.Sprintf("mine %d is not among the sites", id)}
		}
		if m.mineAt[site] < 0 {
			m.mineAt[site] = int32(i)
		}
		m.Mines = append(m.Mines, site)
	}
	m.link()
	m.distances = sync.OnceValue(m.measure)
	return m, nil
}

// MapError points at the entry of a map that is wrong, so that a parser can find its line.
type MapError struct {
	// List is "sites", "rivers" or "mines".
	List  string
	Index int
	Cause string
}

func (e *MapError) Error() string { return e.Cause }

func (m *Map) addRivers(rivers [][2]int64) error {
	seen := make(map[River]struct{}, len(rivers))
	m.Rivers = make([]River, 0, len(rivers))
	for i, ids := range rivers {
		var ends [2]int32
		for end, id := range ids {
			site, ok := m.siteByID[id]
			if !ok {
				cause := fmt.Sprintf("river %d-%d leads to site %d, which is not among the sites", ids[0], ids[1], id)
				return &MapError{List: "rivers", Index: i, Cause: cause}
			}
			ends[end] = site
		}
		key := River{min(ends[0], ends[1]), max(ends[0], ends[1])}
		if _, twice := seen[key]; twice {
			continue
		}
		if len(m.Rivers) == MaxRivers {
			return fmt.Errorf("the map has more than the limit of %d rivers", MaxRivers)
		}
		seen[key] = struct{}{}
		m.Rivers = append(m.Rivers, River{ends[0], ends[1]})
	}
	return nil
}

// link lays all edges out in one slice, grouped by site.
func (m *Map) link() {
	m.firstEdge = make([]int32, len(m.Sites)+1)
	for _, river := range m.Rivers {
		m.firstEdge[river.A+1]++
		if river.A != river.B {
			m.firstEdge[river.B+1]++
		}
	}
	for site := range m.Sites {
		m.firstEdge[site+1] += m.firstEdge[site]
	}
	m.edges = make([]Edge, m.firstEdge[len(m.Sites)])
	next := append([]int32(nil), m.firstEdge...)
	for i, river := range m.Rivers {
		m.edges[next[river.A]] = Edge{river.B, int32(i)}
		next[river.A]++
		if river.A != river.B {
			m.edges[next[river.B]] = Edge{river.A, int32(i)}
			next[river.B]++
		}
	}
}

func (m *Map) measure() [][]int32 {
	distances := make([][]int32, len(m.Mines))
	queue := make([]int32, 0, len(m.Sites))
	for i, mine := range m.Mines {
		distance := filled(len(m.Sites), Unreachable)
		distance[mine] = 0
		queue = append(queue[:0], mine)
		for head := 0; head < len(queue); head++ {
			for _, edge := range m.Edges(queue[head]) {
				if distance[edge.To] == Unreachable {
					distance[edge.To] = distance[queue[head]] + 1
					queue = append(queue, edge.To)
				}
			}
		}
		distances[i] = distance
	}
	return distances
}

// Edges lists the rivers at a site. The caller must not change the slice.
func (m *Map) Edges(site int32) []Edge { return m.edges[m.firstEdge[site]:m.firstEdge[site+1]] }

// Distances gives, by mine and then by site, the fewest rivers between the
// two, or Unreachable. The caller must not change the slices.
func (m *Map) Distances() [][]int32 { return m.distances() }

// MineAt returns the first position of the site in Mines, or -1.
func (m *Map) MineAt(site int32) int32 { return m.mineAt[site] }

// SiteByID returns the number of the site with that id.
func (m *Map) SiteByID(id int64) (site int32, ok bool) {
	site, ok = m.siteByID[id]
	return site, ok
}

// RiverByIDs returns the number of the river between two site ids, in either order.
func (m *Map) RiverByIDs(source, target int64) (river int32, ok bool) {
	from, okFrom := m.siteByID[source]
	to, okTo := m.siteByID[target]
	if !okFrom || !okTo {
		return 0, false
	}
	if len(m.Edges(to)) < len(m.Edges(from)) {
		from, to = to, from
	}
	for _, edge := range m.Edges(from) {
		if edge.To == to {
			return edge.River, true
		}
	}
	return 0, false
}

// Route returns the ids of a river's two sites.
func (m *Map) Route(river int32) []int64 {
	return []int64{m.Sites[m.Rivers[river].A].ID, m.Sites[m.Rivers[river].B].ID}
}

func filled(length int, value int32) []int32 {
	values := make([]int32, length)
	for i := range values {
		values[i] = value
	}
	return values
}
