package layout

import (
	"math"
	"math/rand/v2"
	"slices"

	"towpath/solver/internal/plane"
)

// pair is two nodes and how far apart they should be.
type pair struct {
	a, b             int32
	distance, weight float64
}

// descend lays out a small part. The smaller it is, the more attempts it gets.
func (p *part) descend(inHaste bool, random *rand.Rand) (best []Point) {
	const pairsToSpend, mostAttempts, mostPivots = 8000, 4, 16
	n := len(p.nodes)
	pairs := make([]pair, 0, n*(n-1)/2)
	queue := make([]int32, 0, n)
	var diameter int32
	for a := range int32(n) {
		for b, distance := range p.distancesFrom(a, queue)[:a] {
			pairs = append(pairs, pair{a, int32(b), float64(distance), 1 / square(distance)})
			diameter = max(diameter, distance)
		}
	}
	start, least := project(p.pivots(mostPivots), random), math.Inf(1)
	attempts := min(mostAttempts, n/4, pairsToSpend/len(pairs))
	if inHaste || attempts == 0 {
		attempts = 1
	}
	for range attempts {
		points := slices.Clone(start)
		anneal(points, pairs, square(diameter), random)
		if stress := stressOf(points, pairs); best == nil || stress < least {
			best, least = points, stress
		}
	}
	return best
}

// anneal moves each pair towards its distance, by steps that shrink geometrically.
func anneal(points []Point, pairs []pair, step float64, random *rand.Rand) {
	const halvings, lastStep = 5, 0.02
	decay := lastStep / step
	for range halvings {
		decay = math.Sqrt(decay)
	}
	for round := range 1<<halvings + 1 {
		if round%4 == 0 {
			random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		}
		for _, pair := range pairs {
			apart := points[pair.a].Sub(points[pair.b])
			length := apart.Len() + 1e-9
			share := pair.weight * step
			if share > 1 {
				share = 1
			}
			shift := apart.Scale(share * (length - pair.distance) / (2 * length))
			points[pair.a], points[pair.b] = points[pair.a].Sub(shift), points[pair.b].Add(shift)
		}
		step *= decay
	}
}

func stressOf(points []Point, pairs []pair) (stress float64) {
	for _, pair := range pairs {
		off := points[pair.a].To(points[pair.b]) - pair.distance
		stress += plane.Mul(pair.weight*off, off)
	}
	return stress
}

// majorise lays out a large part by the sparse stress model: a node keeps its
// distance from the nodes near it and from the pivots, each of which weighs as
// much as the nodes that it stands for.
func (p *part) majorise(inHaste bool, random *rand.Rand) []Point {
	const termsToSpend = 30_000_000
	n := len(p.nodes)
	count := min(100, 1_000_000/n)
	rounds := min(60, termsToSpend/(n*max(1, count)))
	if inHaste {
		count, rounds = 32, 15
	}
	pivots := p.pivots(count)
	points := project(pivots, random)
	near, within := p.surroundings(), regions(pivots)
	for range rounds {
		for node := range points {
			var sum Point
			var total float64
			pull := func(other, distance int32, count float64) {
				weight, apart := count/square(distance), points[node].Sub(points[other])
				wanted := points[other].Add(apart.Scale(float64(distance) / (apart.Len() + 1e-9)))
				sum, total = sum.Add(wanted.Scale(weight)), total+weight
			}
			for _, other := range near[node] {
				pull(other.node, other.distance, 1)
			}
			for i, pivot := range pivots {
				if distance := pivot.distance[node]; distance > 0 {
					pull(pivot.node, distance, within[i][min(int(distance/2), len(within[i])-1)])
				}
			}
			points[node] = sum.Scale(1 / total)
		}
	}
	return points
}

type nearby struct{ node, distance int32 }

// surroundings lists each node's neighbours, and a few of the next nearest nodes.
func (p *part) surroundings() [][]nearby {
	const extra = 16
	near := make([][]nearby, len(p.nodes))
	seenBy := slices.Repeat([]int{-1}, len(p.nodes))
	for node, neighbours := range p.neighbours {
		found := make([]nearby, 0, len(neighbours)+extra)
		seenBy[node] = node
		for _, next := range neighbours {
			found, seenBy[next] = append(found, nearby{next, 1}), node
		}
		for head := 0; head < len(found) && len(found) < cap(found); head++ {
			around := p.neighbours[found[head].node]
			// Starting at different places spreads the leaves of a hub over one another.
			for i := 0; i < len(around) && len(found) < cap(found); i++ {
				if next := around[(node+i)%len(around)]; seenBy[next] != node {
					found, seenBy[next] = append(found, nearby{next, found[head].distance + 1}), node
				}
			}
		}
		near[node] = found
	}
	return near
}

// regions counts, for each pivot and radius, the nodes within it that have no nearer pivot.
func regions(pivots []pivot) [][]float64 {
	within := make([][]float64, len(pivots))
	for node := range pivots[0].distance {
		nearest := 0
		for i, pivot := range pivots {
			if pivot.distance[node] < pivots[nearest].distance[node] {
				nearest = i
			}
		}
		radius := int(pivots[nearest].distance[node])
		for len(within[nearest]) <= radius {
			within[nearest] = append(within[nearest], 0)
		}
		within[nearest][radius]++
	}
	for _, counts := range within {
		for radius := 1; radius < len(counts); radius++ {
			counts[radius] += counts[radius-1]
		}
	}
	return within
}
