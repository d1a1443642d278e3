package fast

import "math/bits"

// hopeless is the bound of a position that cannot be sorted.
const hopeless = 1 << 24

var kindBytes [16]uint32
var spanID [rooms][128]uint8

func initBound() {
	for set := range 16 {
		for k := range 4 {
			if set>>k&1 != 0 {
				kindBytes[set] |= 0xFF << (8 * k)
			}
		}
	}
	for room := range rooms {
		ids := map[uint8]uint8{}
		for occ := range 128 {
			r := reach[room][occ]
			if _, ok := ids[r]; !ok {
				ids[r] = uint8(len(ids))
			}
			spanID[room][occ] = ids[r]
		}
	}
}

type bounder struct {
	*puzzle
	first [rooms]int
	memo  [][16][20]int32
}

func (b *bounder) init(p *puzzle) {
	b.puzzle = p
	total := 0
	for room := range rooms {
		b.first[room] = total - 1
		total += p.start.leavers(room)
	}
	b.memo = make([][16][20]int32, total)
}

func (b *bounder) clearing(room, n int, closed, walls uint8) int32 {
	if n == 0 {
		return 0
	}
	slot := &b.memo[b.first[room]+n][closed][spanID[room][walls]]
	if *slot != 0 {
		return *slot - 1
	}
	kind := b.kindOf(room, n)
	least := int32(hopeless)
	if closed>>kind&1 == 0 && walls&between[room][kind] == 0 {
		least = b.clearing(room, n-1, closed, walls)
	} else {
		for free := reach[room][walls] &^ between[room][kind]; free != 0; free &= free - 1 {
			spot := bits.TrailingZeros8(free)
			least = min(least, detour[room][kind][spot]+b.clearing(room, n-1, closed, walls|1<<spot))
		}
	}
	*slot = least + 1
	return least
}

func (b *bounder) bound(at position) int32 {
	var closed uint8
	for room := range rooms {
		if at.leavers(room) > 0 {
			closed |= 1 << room
		}
	}
	var cost [16]int32
	for i := range cost {
		cost[i] = hopeless
	}
	cost[closed] = 0
	hall := at.hall()
	for set := closed; set != 0; set = (set - 1) & closed {
		if cost[set] >= hopeless {
			continue
		}
		walls := taken(hall & kindBytes[set])
		for {
			more := walls | taken(hall&cutOff[walls])
			if more == walls {
				break
			}
			walls = more
		}
		for rest := set; rest != 0; rest &= rest - 1 {
			room := bits.TrailingZeros8(rest)
			next := set &^ (1 << room)
			cost[next] = min(cost[next], cost[set]+b.clearing(room, at.leavers(room), set, walls))
		}
	}
	return cost[0]
}
