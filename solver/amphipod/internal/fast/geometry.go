package fast

import (
	"slices"

	"towpath/solver/amphipod/internal/burrow"
)

// These tables describe the empty hallway, and so hold for every burrow. They
// are sized so that any set can index them without a check.
var (
	// between is the spots that lie between the doors of two rooms.
	between [rooms][rooms]set
	// walk is the spots on the way from a room to a spot, that one included.
	walk [rooms][8]set
	// detour is the energy, beyond the least possible, that an amphipod spends
	// by parking: [room left][kind][spot].
	detour [rooms][rooms][8]int32
	// reach is the spots that can be walked to from a room: [room][spots taken].
	reach [rooms][256]set
	// view numbers a room's few different reaches from 0: [room][spots taken].
	view [rooms][256]uint8
	// ofKinds is the hallway bits of some kinds.
	ofKinds [256]uint32
	// cutOff is the hallway bits whose way home is blocked: [spots taken].
	cutOff [256]uint32
	// headOn is the hallway bits that would each have to pass, and be passed
	// by, an amphipod on a spot: [kind][spot].
	headOn [rooms][8]uint32
)

// maxViews is reached in the middle: 0 to 3 spots on one side, 0 to 4 on the other.
const maxViews = 4 * 5

// parkingSpots is where a leaver may park: within reach, and off its direct route.
func parkingSpots(room, kind int, occupied set) set {
	return reach[room&3][occupied] &^ between[room&3][kind&3]
}

// stuck is who must stay in the hallway while some rooms are closed: their
// natives, and whoever those cut off from home.
func stuck(hall uint32, closed set) uint32 {
	walls := hall & ofKinds[closed]
	for {
		more := walls | hall&cutOff[taken(walls)]
		if more == walls {
			return walls
		}
		walls = more
	}
}

func init() {
	for room := range rooms {
		measureWalks(room)
		measureBlockages(room)
	}
}

func measureWalks(room int) {
	door := burrow.Door(room)
	for spot, at := range burrow.Spots {
		walk[room][spot] = spotsBetween(door, at) | only(spot)
		headOn[room][spot] = findHeadOn(room, spot)
		for kind := range rooms {
			home := burrow.Door(kind)
			between[room][kind] = spotsBetween(door, home)
			steps := burrow.Distance(door, at) + burrow.Distance(at, home) - leastHallSteps(room, kind)
			detour[room][kind][spot] = int32(steps * burrow.Native(kind).Energy())
		}
	}
}

func measureBlockages(room int) {
	var views []set
	for members := range set(allSpots + 1) {
		if members.has(room) {
			ofKinds[members] |= allSpots << (8 * room)
		}
		for spot := range spots {
			if members&walk[room][spot] == 0 {
				reach[room][members] |= only(spot)
			}
			if members&walk[room][spot].without(spot) != 0 {
				cutOff[members] |= parkedBit(room, spot).hall()
			}
		}
		if !slices.Contains(views, reach[room][members]) {
			views = append(views, reach[room][members])
		}
		view[room][members] = uint8(slices.Index(views, reach[room][members]))
	}
}

func findHeadOn(kind, spot int) (hall uint32) {
	inWayOf := func(kind, spot, other int) bool {
		return spotsBetween(burrow.Spots[spot], burrow.Door(kind)).has(other)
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
func spotsBetween(a, b int) (inside set) {
	for spot, at := range burrow.Spots {
		if min(a, b) < at && at < max(a, b) {
			inside |= only(spot)
		}
	}
	return inside
}

// leastHallSteps is the shortest walk along the hallway from a room to a kind's
// home. One that leaves its own room must step aside and back.
func leastHallSteps(room, kind int) int {
	return max(2, burrow.Distance(burrow.Door(room), burrow.Door(kind)))
}
