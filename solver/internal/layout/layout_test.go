package layout

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"towpath/solver/internal/plane"
)

func grid(width, height int32) (n int, edges [][2]int32) {
	for node := range width * height {
		if node%width > 0 {
			edges = append(edges, [2]int32{node - 1, node})
		}
		if node >= width {
			edges = append(edges, [2]int32{node - width, node})
		}
	}
	return int(width * height), edges
}

// cave is a random tree with some edges more.
func cave(n, extra int32) (int, [][2]int32) {
	random := rand.New(rand.NewPCG(1, 2))
	var edges [][2]int32
	for node := int32(1); node < n; node++ {
		edges = append(edges, [2]int32{max(0, node-1-random.Int32N(6)), node})
	}
	for range extra {
		edges = append(edges, [2]int32{random.Int32N(n), random.Int32N(n)})
	}
	return int(n), edges
}

func star(leaves int32) (n int, edges [][2]int32) {
	for leaf := range leaves {
		edges = append(edges, [2]int32{0, leaf + 1})
	}
	return int(leaves) + 1, edges
}

func nearestPair(points []Point) float64 {
	nearest := math.Inf(1)
	for i, p := range points {
		for _, q := range points[:i] {
			nearest = min(nearest, p.To(q))
		}
	}
	return nearest
}

func TestGridsComeOutFlatAndWide(t *testing.T) {
	for _, size := range [][2]int32{{4, 9}, {20, 45}} {
		n, edges := grid(size[0], size[1])
		points := Graph(n, edges)
		for _, edge := range edges {
			if length := points[edge[0]].To(points[edge[1]]); length < 0.7 || length > 1.6 {
				t.Errorf("grid %v: edge %v is %.2f long", size, edge, length)
			}
		}
		if _, high := plane.Bounds(points); nearestPair(points) < 0.7 || high.X < 1.8*high.Y {
			t.Errorf("grid %v spans %v, with nodes %.2f apart", size, high, nearestPair(points))
		}
	}
}

func TestPartsDoNotOverlap(t *testing.T) {
	n, edges := grid(5, 5)
	for _, edge := range slices.Clone(edges) {
		edges = append(edges, [2]int32{edge[0] + 25, edge[1] + 25})
	}
	edges = append(edges, [2]int32{50, 51}, [2]int32{51, 50}, [2]int32{52, 52})
	if nearest := nearestPair(Graph(2*n+6, edges)); nearest < 0.9 {
		t.Errorf("two nodes are %.2f apart", nearest)
	}
}

func TestAwkwardGraphsGetFinitePlaces(t *testing.T) {
	for i, points := range [][]Point{Graph(1, nil), Graph(grid(1, 3)), Graph(grid(1, 400)), Graph(star(20)), Graph(star(400)), Graph(cave(8, 200))} {
		low, high := plane.Bounds(points)
		if low != (Point{}) || !(high.Len() < 500) || nearestPair(points) == 0 {
			t.Errorf("graph %d spans %v to %v, with nodes %.2f apart", i, low, high, nearestPair(points))
		}
	}
	if points := Graph(0, nil); len(points) != 0 {
		t.Errorf("no nodes gave %v", points)
	}
}

func TestTheSameOnEveryPlatform(t *testing.T) {
	const want = "fb8efa11dcb55d91"
	sum := sha256.Sum256(fmt.Append(nil, Graph(cave(60, 12)), Graph(cave(600, 60))))
	if got := fmt.Sprintf("%x", sum[:8]); got != want {
		t.Errorf("the layouts have hash %s, want %s", got, want)
	}
}

func BenchmarkGraph(b *testing.B) {
	run := func(name string) func(int, [][2]int32) {
		return func(n int, edges [][2]int32) {
			b.Run(name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					Graph(n, edges)
				}
			})
		}
	}
	run("cave-60")(cave(60, 12))
	run("cave-600")(cave(600, 120))
	run("grid-100000")(grid(224, 224))
	run("star-100000")(star(100_000))
	n, edges := grid(1, 100_000)
	run("chains-100000")(n, slices.DeleteFunc(edges, func(edge [2]int32) bool { return edge[1]%40 == 0 }))
}
