package burrow

import "math/rand/v2"

// Shuffled returns a burrow with full rooms in a random order. Every one that
// is two deep can be solved; deeper ones seldom can.
func Shuffled(depth int, random *rand.Rand) Board {
	board := Sorted(depth)
	random.Shuffle(Rooms*depth, func(i, j int) {
		a, b := &board.Rooms[i%Rooms][i/Rooms], &board.Rooms[j%Rooms][j/Rooms]
		*a, *b = *b, *a
	})
	return board
}
