package game

import "slices"

// network is one punter's rivers as a union-find forest over sites.
//
// Only a component that holds a mine is worth anything, so only those carry
// sums; the rest cost two numbers a site, however many mines there are. A
// site's squared distances are added up once, when it first meets a mine.
type network struct {
	// parent is a site's parent, or minus the size of its component at a root.
	parent []int32
	// next threads each component's sites into a ring.
	next []int32
	// holdings has an entry for the root of each component with a mine.
	holdings map[int32]*holding
}

type holding struct {
	// mines lists positions in Map.Mines.
	mines []int32
	// worth is, for every mine of the map, what the component's sites are worth to it.
	worth []int64
}

func newNetwork(m *Map) *network {
	n := &network{parent: filled(len(m.Sites), -1), next: make([]int32, len(m.Sites)), holdings: map[int32]*holding{}}
	for site := range n.next {
		n.next[site] = int32(site)
	}
	for i, site := range m.Mines {
		if n.holdings[site] == nil {
			n.holdings[site] = &holding{worth: make([]int64, len(m.Mines))}
			n.addWorth(m, n.holdings[site].worth, site)
		}
		n.holdings[site].mines = append(n.holdings[site].mines, int32(i))
	}
	return n
}

func (n *network) clone() *network {
	twin := &network{parent: slices.Clone(n.parent), next: slices.Clone(n.next), holdings: make(map[int32]*holding, len(n.holdings))}
	for root, held := range n.holdings {
		twin.holdings[root] = &holding{mines: slices.Clone(held.mines), worth: slices.Clone(held.worth)}
	}
	return twin
}

// root leaves paths as they are, so that readers may share a state.
func (n *network) root(site int32) int32 {
	for n.parent[site] >= 0 {
		site = n.parent[site]
	}
	return site
}

// addWorth adds the worth of the component at root to each mine's sum.
func (n *network) addWorth(m *Map, worth []int64, root int32) {
	for mine, distance := range m.Distances() {
		worth[mine] += n.worthTo(distance, root)
	}
}

func (n *network) worthTo(distance []int32, root int32) (worth int64) {
	if distance[root] == Unreachable {
		return 0
	}
	for site := root; ; {
		worth += int64(distance[site]) * int64(distance[site])
		if site = n.next[site]; site == root {
			return worth
		}
	}
}

// gain is what joining the components at two different roots would earn.
func (n *network) gain(m *Map, a, b int32) int64 {
	return n.earnedFrom(m, a, b) + n.earnedFrom(m, b, a)
}

// earnedFrom is what the mines at root would earn from the sites at other.
func (n *network) earnedFrom(m *Map, root, other int32) (earned int64) {
	held := n.holdings[root]
	if held == nil {
		return 0
	}
	summed := n.holdings[other]
	for _, mine := range held.mines {
		if summed != nil {
			earned += summed.worth[mine]
		} else {
			earned += n.worthTo(m.Distances()[mine], other)
		}
	}
	return earned
}

// join adds a river and returns what it earned.
func (n *network) join(m *Map, river River) int64 {
	large, small := n.root(river.A), n.root(river.B)
	if large == small {
		return 0
	}
	if n.parent[large] > n.parent[small] {
		large, small = small, large
	}
	earned := n.gain(m, large, small)
	n.mergeHoldings(m, large, small)
	n.parent[large] += n.parent[small]
	n.parent[small] = large
	n.next[large], n.next[small] = n.next[small], n.next[large]
	return earned
}

func (n *network) mergeHoldings(m *Map, large, small int32) {
	kept, merged := n.holdings[large], n.holdings[small]
	switch {
	case kept != nil && merged != nil:
		kept.mines = append(kept.mines, merged.mines...)
		for mine, worth := range merged.worth {
			kept.worth[mine] += worth
		}
	case kept != nil:
		n.addWorth(m, kept.worth, small)
	case merged != nil:
		n.addWorth(m, merged.worth, large)
		n.holdings[large] = merged
	}
	delete(n.holdings, small)
}
