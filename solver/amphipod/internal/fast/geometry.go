package fast

import "towpath/solver/amphipod/internal/burrow"

// These tables describe the empty hallway, and so hold for every burrow.
var (
	// between is the spots that lie between the doors of two rooms.
	between [rooms][rooms]uint8
	// detour is the energy, beyond the least possible, that an amphipod spends
	// by parking on a spot: [room left][kind][spot].
	detour [rooms][rooms][8]int32
	// reach is the spots that can be walked to from a room: [room][spots taken].
	reach [rooms][allSpots + 1]uint8
	// cutOff is the hallway bits whose way home is blocked: [spots taken].
	cutOff [allSpots + 1]uint32
	// headOn is the hallway bits that would each have to pass, and be passed
	// by, an amphipod on a spot: [kind][spot].
	headOn [rooms][8]uint32
)

func init() {
	for room := range rooms {
		door := burrow.Door(room)
		for kind := range rooms {
			home := burrow.Door(kind)
			between[room][kind] = spotsBetween(door, home)
			for spot, at := range burrow.Spots {
				steps := burrow.Distance(door, at) + burrow.Distance(at, home) - leastHallSteps(room, kind)
				detour[room][kind][spot] = int32(steps * burrow.Native(kind).Energy())
			}
		}
		for spot, at := range burrow.Spots {
			way := spotsBetween(door, at)
			for occupied := range uint8(allSpots + 1) {
				if occupied&way != 0 {
					cutOff[occupied] |= parkedBit(room, spot).hall()
				} else if occupied>>spot&1 == 0 {
					reach[room][occupied] |= 1 << spot
				}
			}
			headOn[room][spot] = findHeadOn(room, spot)
		}
	}
	initBound()
}

func findHeadOn(kind, spot int) (hall uint32) {
	inWayOf := func(kind, spot, other int) bool {
		return spotsBetween(burrow.Spots[spot], burrow.Door(kind))>>other&1 != 0
	}
	for otherKind := range rooms {
		for other := range spots {
			if inWayOf(kind, spot, other) && inWayOf(otherKind, other, spot) {
				hall |= parkedBit(otherKind, other).hall()
			}
		}
	}
	return hall
}

// spotsBetween is the spots strictly between two hallway positions.
func spotsBetween(a, b int) (set uint8) {
	for spot, at := range burrow.Spots {
		if min(a, b) < at && at < max(a, b) {
			set |= 1 << spot
		}
	}
	return set
}

// leastHallSteps is the shortest walk along the hallway from a room to a kind's
// home. One that leaves its own room must step aside and back.
func leastHallSteps(room, kind int) int {
	return max(2, burrow.Distance(burrow.Door(room), burrow.Door(kind)))
}
