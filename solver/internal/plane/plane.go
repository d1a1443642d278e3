// Package plane is geometry that gives the same bits on every platform.
//
// Go may fuse x*y + z into one instruction that rounds once, and does so on
// arm64 but not on plain amd64; math.Sin and math.Exp differ for the same
// reason. An explicit float64 conversion forbids the fusion, so every product
// here has one, and callers that need the same bits multiply with Mul.
package plane

import "math"

// Point is a position or a direction.
type Point struct{ X, Y float64 }

// Mul is a product that is never fused with a sum.
func Mul(a, b float64) float64 { return float64(a * b) }

// Round rounds to the nearest multiple of 1/parts, and never to minus zero.
func Round(value, parts float64) float64 { return float64(int64(math.Round(value*parts))) / parts }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns p times k.
func (p Point) Scale(k float64) Point { return Point{float64(p.X * k), float64(p.Y * k)} }

// Dot returns the scalar product.
func (p Point) Dot(q Point) float64 { return float64(p.X*q.X) + float64(p.Y*q.Y) }

// Cross returns the signed area of the parallelogram on p and q.
func (p Point) Cross(q Point) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }

// Len returns the distance from the origin.
func (p Point) Len() float64 { return math.Sqrt(p.Dot(p)) }

// To returns the distance to q.
func (p Point) To(q Point) float64 { return p.Sub(q).Len() }

// Towards returns the point that share of the way to q.
func (p Point) Towards(q Point, share float64) Point { return p.Add(q.Sub(p).Scale(share)) }

// Rotate turns p about the origin by the angle of a unit direction.
func (p Point) Rotate(by Point) Point {
	return Point{float64(p.X*by.X) - float64(p.Y*by.Y), float64(p.X*by.Y) + float64(p.Y*by.X)}
}

// Direction returns the unit direction at so many whole turns from the x axis.
func Direction(turns float64) Point {
	turns = float64(turns)
	angle := float64((turns - math.Round(turns)) * 2 * math.Pi)
	// The series of e^(i·angle), whose terms are below 1e-17 by the 32nd.
	sum, term := Point{X: 1}, Point{X: 1}
	for n := 1.0; n <= 32; n++ {
		term = Point{-term.Y, term.X}.Scale(angle / n)
		sum = sum.Add(term)
	}
	return sum
}

// Bounds returns the least and the greatest corner of the box round some points.
func Bounds(points []Point) (low, high Point) {
	low, high = points[0], points[0]
	for _, p := range points {
		low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	return low, high
}
