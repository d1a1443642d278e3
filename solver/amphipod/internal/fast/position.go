package fast

import (
	"math/bits"

	"towpath/solver/amphipod/internal/burrow"
)

const (
	rooms    = burrow.Rooms
	spots    = len(burrow.Spots)
	allRooms = 1<<rooms - 1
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
//	#01.2.3.4.56#    #.....B...D.#
//	###A#B#C#D###    ###B#C#.#.###  is  0x01_00_02_01_20_00_08_00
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

// closed is the rooms that still have leavers.
func (p position) closed() set {
	nonzero := (uint32(p>>32) + 0x7F7F7F7F) & 0x80808080
	return set(nonzero * 0x00204081 >> 28) // Gathers the top bit of each byte.
}

// park moves the leaver on top of a room, which is of that kind, to a spot.
func (p position) park(room, kind, spot int) position {
	return p - leaverBit(room) + parkedBit(kind, spot)
}

// deadlocked reports whether two amphipods in the hallway stand head-on.
func (p position) deadlocked() bool {
	for kind := range rooms {
		for spot := range spots {
			if p&parkedBit(kind, spot) != 0 && p.hall()&headOn[kind][spot] != 0 {
				return true
			}
		}
	}
	return false
}

// taken merges hallway bytes into one set of spots.
func taken(hall uint32) set {
	hall |= hall >> 16
	return set(hall|hall>>8) & allSpots
}

// set holds spots or rooms, a bit for each. A room also stands for its kind.
type set uint8

func only(member int) set            { return 1 << (member & 7) }
func (s set) has(member int) bool    { return s>>(member&7)&1 != 0 }
func (s set) without(member int) set { return s &^ only(member) }
func (s set) size() int              { return bits.OnesCount8(uint8(s)) }

// first is the lowest member of a set that is not empty, and rest the others.
func (s set) first() int { return bits.TrailingZeros8(uint8(s)) & 7 }
func (s set) rest() set  { return s & (s - 1) }
