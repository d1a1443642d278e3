package fast

// clearings prices the emptying of one room, as if no one ever left the others.
type clearings struct {
	*puzzle
	// present is the kinds among a room's lowest so many leavers.
	present [rooms][16]set
	// census counts them, a byte for each kind.
	census [rooms][16]uint32
	// memo holds each price plus one, or 0 until it is needed:
	// [room][leavers][closed rooms that matter][view].
	memo [rooms][16]*clearingMemo
}

type clearingMemo [allRooms + 1][maxViews]int32

func (c *clearings) init(p *puzzle) {
	c.puzzle = p
	total := 1
	for room := range rooms {
		total += p.start.leavers(room)
	}
	memos := make([]clearingMemo, total)
	empty := &memos[0]
	for view := range maxViews {
		empty[0][view] = 1
	}
	for room := range rooms {
		c.memo[room][0] = empty
		for n := 1; n <= p.start.leavers(room); n++ {
			total--
			c.memo[room][n] = &memos[total]
			c.present[room][n] = c.present[room][n-1] | only(p.kindOf(room, n))
			c.census[room][n] = c.census[room][n-1] + 1<<(8*p.kindOf(room, n))
		}
	}
}

// mustPark is how many of a room's lowest n leavers belong in closed rooms.
func (c *clearings) mustPark(room, n int, closed set) int {
	return int(c.census[room&3][n&15] & ofKinds[closed] * 0x01010101 >> 24) // Adds the bytes.
}

// cost is the least detour of a room's lowest n leavers, when the closed rooms
// and the walls in the hallway all stay as they are until it opens.
func (c *clearings) cost(room, n int, closed, walls set) int32 {
	room, n = room&3, n&15
	slot := &c.memo[room][n][closed&c.present[room][n]&allRooms][view[room][walls]]
	if *slot == 0 {
		*slot = 1 + c.compute(room, n, closed, walls)
	}
	return *slot - 1
}

func (c *clearings) compute(room, n int, closed, walls set) int32 {
	kind := c.kindOf(room, n)
	if goesStraightHome(room, kind, closed, walls) {
		return c.cost(room, n-1, closed, walls)
	}
	least := int32(hopeless)
	for free := parkingSpots(room, kind, walls); free != 0; free = free.rest() {
		spot := free.first()
		if cost := detour[room&3][kind][spot]; cost < least {
			least = min(least, cost+c.cost(room, n-1, closed, walls|only(spot)))
		}
	}
	return least
}

func goesStraightHome(room, kind int, closed, walls set) bool {
	return !closed.has(kind) && walls&between[room&3][kind&3] == 0
}
