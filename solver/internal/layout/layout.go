// Package layout places the nodes of a graph that has no coordinates.
//
// Each connected part is drawn so that distances on the page follow distances
// in the graph ("stress"). Pivot MDS gives the overall shape. A small part is
// then refined over all its pairs by stochastic gradient descent; a large one
// over its neighbours and a few pivots by majorisation, which takes linear
// time. The parts are turned to lie wide and packed in rows.
package layout

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"towpath/solver/internal/plane"
)

// Point is a node's place.
type Point = plane.Point

// Graph lays out nodes 0 to n-1. An edge comes out about 1 long, and
// coordinates start at 0 and have two decimals. Loops and repeated edges are
// ignored. The same graph gives the same points on every platform.
func Graph(n int, edges [][2]int32) []Point {
	parts := split(n, edges)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range parts {
		parts[i].place(n > crowd, random)
	}
	points := make([]Point, n)
	for i, corner := range pack(parts) {
		for node, p := range parts[i].points {
			p = p.Add(corner)
			points[parts[i].nodes[node]] = Point{X: plane.Round(p.X, 100), Y: plane.Round(p.Y, 100)}
		}
	}
	return points
}

// part is a connected part, with its own numbering of nodes.
type part struct {
	nodes      []int32
	neighbours [][]int32
	points     []Point
	size       Point
}

func split(n int, edges [][2]int32) (parts []part) {
	neighbours := make([][]int32, n)
	for _, edge := range edges {
		if a, b := edge[0], edge[1]; a != b {
			neighbours[a], neighbours[b] = append(neighbours[a], b), append(neighbours[b], a)
		}
	}
	local := slices.Repeat([]int32{-1}, n)
	for first := range int32(n) {
		if local[first] >= 0 {
			continue
		}
		local[first] = 0
		p := part{nodes: []int32{first}}
		for head := 0; head < len(p.nodes); head++ {
			slices.Sort(neighbours[p.nodes[head]])
			around := slices.Compact(neighbours[p.nodes[head]])
			for i, node := range around {
				if local[node] < 0 {
					local[node] = int32(len(p.nodes))
					p.nodes = append(p.nodes, node)
				}
				around[i] = local[node]
			}
			p.neighbours = append(p.neighbours, around)
		}
		parts = append(parts, p)
	}
	return parts
}

// distancesFrom counts the edges from one node to every other.
func (p *part) distancesFrom(source int32, queue []int32) []int32 {
	distance := slices.Repeat([]int32{-1}, len(p.nodes))
	distance[source] = 0
	queue = append(queue[:0], source)
	for head := 0; head < len(queue); head++ {
		for _, next := range p.neighbours[queue[head]] {
			if distance[next] < 0 {
				distance[next] = distance[queue[head]] + 1
				queue = append(queue, next)
			}
		}
	}
	return distance
}

// crowd is the number of nodes beyond which every part is laid out in haste.
const crowd = 20_000

func (p *part) place(inHaste bool, random *rand.Rand) {
	const mostForAllPairs, mostInHaste = 250, 40
	switch n := len(p.nodes); {
	case n <= 2:
		p.points = []Point{{}, {X: 1}}[:n]
	case n <= mostInHaste, n <= mostForAllPairs && !inHaste:
		p.points = p.descend(inHaste, random)
	default:
		p.points = p.majorise(inHaste, random)
	}
	lieWide(p.points)
	low, high := plane.Bounds(p.points)
	for i := range p.points {
		p.points[i] = p.points[i].Sub(low)
	}
	p.size = high.Sub(low)
}

// lieWide turns the points' principal axis to the horizontal.
func lieWide(points []Point) {
	var mean, doubled Point
	for _, p := range points {
		mean = mean.Add(p.Scale(1 / float64(len(points))))
	}
	// Squared as complex numbers, opposite offsets agree, at twice the axis's angle.
	for _, p := range points {
		doubled = doubled.Add(p.Sub(mean).Rotate(p.Sub(mean)))
	}
	back := Point{X: doubled.X + doubled.Len(), Y: -doubled.Y}
	if back.Len() < 1e-9 {
		back = Point{Y: 1}
	}
	back = back.Scale(1 / back.Len())
	for i, p := range points {
		points[i] = p.Rotate(back)
	}
}

// pack sorts the parts, tallest first, and returns the corner of each.
func pack(parts []part) []Point {
	const gap, aspect = 1.5, 1.8
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.size.Y, a.size.Y) })
	var area, width float64
	for _, p := range parts {
		area += plane.Mul(p.size.X+gap, p.size.Y+gap)
		width = max(width, p.size.X)
	}
	width = max(width, math.Sqrt(area*aspect))
	corners := make([]Point, len(parts))
	var next Point
	var bottom float64
	for i, p := range parts {
		if next.X+p.size.X > width {
			next = Point{Y: bottom + gap}
		}
		corners[i] = next
		next.X += p.size.X + gap
		bottom = max(bottom, next.Y+p.size.Y)
	}
	return corners
}
