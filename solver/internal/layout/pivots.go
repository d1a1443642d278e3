package layout

import (
	"math"
	"math/rand/v2"
	"slices"

	"towpath/solver/internal/plane"
)

// pivot is one of a few nodes, far apart, that stand in for all the others.
type pivot struct {
	node     int32
	distance []int32
}

// pivots picks each next pivot as far as can be from those before.
func (p *part) pivots(count int) []pivot {
	pivots := make([]pivot, min(count, len(p.nodes)))
	nearest := slices.Repeat([]int32{math.MaxInt32}, len(p.nodes))
	queue := make([]int32, 0, len(p.nodes))
	next := int32(len(p.nodes) - 1)
	for i := range pivots {
		pivots[i] = pivot{node: next, distance: p.distancesFrom(next, queue)}
		for node, distance := range pivots[i].distance {
			nearest[node] = min(nearest[node], distance)
		}
		next = int32(slices.Index(nearest, slices.Max(nearest)))
	}
	return pivots
}

// project is pivot MDS: it projects the doubly centred squared distances to the
// pivots on their two main axes. A little noise parts nodes that are twins.
func project(pivots []pivot, random *rand.Rand) []Point {
	n := len(pivots[0].distance)
	means := make([]float64, len(pivots))
	for i, pivot := range pivots {
		for _, distance := range pivot.distance {
			means[i] += square(distance) / float64(n)
		}
	}
	row := make([]float64, len(pivots))
	products := make([]float64, len(pivots)*len(pivots))
	for node := range n {
		centre(row, pivots, means, node)
		for i, a := range row {
			for j, b := range row {
				products[i*len(row)+j] += plane.Mul(a, b)
			}
		}
	}
	across, acrossWeight := mainAxis(products, make([]float64, len(row)), random)
	down, downWeight := mainAxis(products, across, random)
	points := make([]Point, n)
	for node := range points {
		centre(row, pivots, means, node)
		points[node] = Point{X: dot(row, across) / acrossWeight, Y: dot(row, down) / downWeight}
	}
	var drawn, wanted float64
	for _, pivot := range pivots {
		for _, other := range pivots {
			drawn += points[pivot.node].To(points[other.node])
			wanted += float64(pivot.distance[other.node])
		}
	}
	for node, p := range points {
		points[node] = p.Scale(wanted / max(drawn, 1e-9)).Add(scatter(random).Scale(0.2))
	}
	return points
}

func centre(row []float64, pivots []pivot, means []float64, node int) {
	var sum float64
	for i, pivot := range pivots {
		row[i] = square(pivot.distance[node]) - means[i]
		sum += row[i]
	}
	for i := range row {
		row[i] -= sum / float64(len(row))
	}
}

// mainAxis finds, by power iteration, the leading eigenvector at right angles
// to another, and what to divide a projection on it by to make it a length.
func mainAxis(matrix, other []float64, random *rand.Rand) (axis []float64, weight float64) {
	const rounds = 40
	size := len(other)
	axis, next := make([]float64, size), make([]float64, size)
	for i := range axis {
		axis[i] = scatter(random).X
	}
	var eigenvalue float64
	for range rounds {
		for i := range next {
			next[i] = dot(matrix[i*size:(i+1)*size], axis)
		}
		along := dot(next, other)
		for i := range next {
			next[i] -= plane.Mul(along, other[i])
		}
		eigenvalue = max(math.Sqrt(dot(next, next)), 1e-9)
		for i := range axis {
			axis[i] = next[i] / eigenvalue
		}
	}
	return axis, math.Sqrt(math.Sqrt(eigenvalue))
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += plane.Mul(a[i], b[i])
	}
	return sum
}

func square(distance int32) float64 { return float64(int64(distance) * int64(distance)) }

// scatter returns a point of the unit square round the origin.
func scatter(random *rand.Rand) Point {
	return Point{X: float64(random.Float64()) - 0.5, Y: float64(random.Float64()) - 0.5}
}
