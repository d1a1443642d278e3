// Package cave holds the rules of the valves puzzle: what a cave is, how it is
// written, how one walks in it, and whether a plan is legal.
package cave

import (
	"slices"
	"strings"

	"towpath/solver/input"
)

// The limits on a cave.
const (
	MaxRooms   = 10_000
	MaxTunnels = 1_000_000
	maxName    = 64
)

// Cave is a graph of rooms, numbered in the order of the input's lines.
type Cave struct {
	Rooms []Room
	names nameIndex
}

// Room has one valve, and one-way tunnels to other rooms.
type Room struct {
	Name    string
	Flow    int64
	Tunnels []int32
	// Line is where the input defines the room.
	Line int
}

// Find returns the room with a name, in any letter case unless that is
// ambiguous. An error blames the given line, and starts with role.
func (c *Cave) Find(name string, line int, role string) (int, error) {
	if room, ok := c.names.exact(c.Rooms, name); ok {
		return room, nil
	}
	switch alike := c.names.alike(c.Rooms, name); len(alike) {
	case 0:
		return 0, input.Errorf(line, "%s %s, but the cave has no such valve%s", role, input.Quote(name), c.suggest(name))
	case 1:
		return alike[0], nil
	default:
		return 0, input.Errorf(line, "%s %s, which could be %s or %s", role, input.Quote(name), c.Rooms[alike[0]].Name, c.Rooms[alike[1]].Name)
	}
}

func (c *Cave) suggest(name string) string {
	// Among names of two letters, every one is a near miss.
	if len(name) <= 2 {
		return ""
	}
	names := make([]string, len(c.Rooms))
	for i, room := range c.Rooms {
		names[i] = room.Name
	}
	return input.Suggest(name, names)
}

// Unreachable is the distance to a room that no tunnels lead to.
const Unreachable = -1

// Distances returns the minutes of walking from one room to each room.
func (c *Cave) Distances(from int) []int32 {
	distances, _ := c.explore(from)
	return distances
}

// Path returns the rooms entered on a shortest walk, or nil if there is none.
func (c *Cave) Path(from, to int) []int {
	distances, previous := c.explore(from)
	var path []int
	for room := to; distances[room] > 0; room = int(previous[room]) {
		path = append(path, room)
	}
	slices.Reverse(path)
	return path
}

func (c *Cave) explore(from int) (distances, previous []int32) {
	n := len(c.Rooms)
	space := make([]int32, 3*n)
	distances, previous = space[:n:n], space[n:2*n]
	for i := range distances {
		distances[i] = Unreachable
	}
	distances[from] = 0
	queue := space[2*n : 2*n+1]
	queue[0] = int32(from)
	for i := 0; i < len(queue); i++ {
		room := queue[i]
		for _, next := range c.Rooms[room].Tunnels {
			if distances[next] == Unreachable {
				distances[next], previous[next] = distances[room]+1, room
				queue = append(queue, next)
			}
		}
	}
	return distances, previous
}

// nameIndex finds rooms by name.
type nameIndex struct {
	// slots is an open hash table of room numbers plus one. Building a map
	// would take longer than the rest of parsing.
	slots []uint16
	// folded is built when a name first fails to match exactly.
	folded map[string][]int
}

func newNameIndex(rooms int) nameIndex {
	size := 16
	for size < 8*rooms {
		size *= 2
	}
	return nameIndex{slots: make([]uint16, size)}
}

// slot returns where the name is, or where it would go.
func (x *nameIndex) slot(rooms []Room, name string) *uint16 {
	hash := uint64(0)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * 0x9E3779B97F4A7C15
	}
	for at := int(hash >> 40); ; at++ {
		slot := &x.slots[at&(len(x.slots)-1)]
		if *slot == 0 || rooms[*slot-1].Name == name {
			return slot
		}
	}
}

func (x *nameIndex) exact(rooms []Room, name string) (room int, ok bool) {
	slot := *x.slot(rooms, name)
	return int(slot) - 1, slot != 0
}

func (x *nameIndex) alike(rooms []Room, name string) []int {
	if x.folded == nil {
		x.folded = make(map[string][]int, len(rooms))
		for i, room := range rooms {
			key := strings.ToLower(room.Name)
			x.folded[key] = append(x.folded[key], i)
		}
	}
	return x.folded[strings.ToLower(name)]
}
