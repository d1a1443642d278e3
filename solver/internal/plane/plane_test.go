package plane

import (
	"math"
	"testing"
)

func TestDirectionAgreesWithSincos(t *testing.T) {
	for turns := -3.0; turns < 3; turns += 0.0137 {
		sin, cos := math.Sincos(2 * math.Pi * turns)
		if got := Direction(turns); got.To(Point{cos, sin}) > 1e-14 {
			t.Errorf("Direction(%v) = %v, want %v, %v", turns, got, cos, sin)
		}
	}
}

func TestRoundGivesNoMinusZero(t *testing.T) {
	if got := Round(-0.001, 100); got != 0 || math.Signbit(got) {
		t.Errorf("got %v", got)
	}
}
