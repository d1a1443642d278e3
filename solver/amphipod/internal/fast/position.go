package fast

import (
	"math/bits"

	"towpath/solver/amphipod/internal/burrow"
)

const (
	rooms    = burrow.Rooms
	spots    = len(burrow.Spots)
	allSpots = 1<<spots - 1
)

// position is a board in one word. Rooms are only ever emptied from the top, so
// a count of the amphipods that have yet to leave each one says which they are,
// and whoever is neither there nor in the hallway is at home.
//
//	byte  7  6  5  4    3  2  1  0
//	      D  C  B  A    D  C  B  A
//	      yet to leave  the spots on which
//	      each room     each kind is parked
//
// Bit 0 of a hallway byte is the leftmost spot and bit 6 the rightmost:
//
//	#############
//	#01.2.3.4.56#    #...B.....D.#
//	###A#B#C#D###    ###B#C#.#.###  is  0x01_00_02_01_20_00_04_00
//	  #A#B#C#D#        #A#D#C#A#
//
// The sorted burrow is 0.
type position uint64

func parkedBit(kind, spot int) position { return 1 << ((8*kind + spot) & 63) }
func leaverBit(room int) position       { return 1 << ((32 + 8*room) & 63) }

// leavers is how many amphipods have yet to leave a room. With none, it is open.
func (p position) leavers(room int) int { return int(uint8(p >> ((32 + 8*room) & 63))) }

// hall is the four hallway bytes.
func (p position) hall() uint32 { return uint32(p) }

// closedKinds has 0xFF in the hallway byte of each kind whose room is not open.
func (p position) closedKinds() uint32 {
	return (uint32(p>>32) + 0x7F7F7F7F) & 0x80808080 >> 7 * 0xFF
}

// taken merges hallway bytes into one set of spots.
func taken(hall uint32) uint8 {
	hall |= hall >> 16
	return uint8(hall|hall>>8) & allSpots
}

// lowest returns the kind and spot of the lowest bit of some hallway bytes.
func lowest(hall uint32) (kind, spot int) {
	bit := bits.TrailingZeros32(hall)
	return bit >> 3 & 3, bit & 7
}
