package solve

import (
	"unsafe"

	"towpath/solver/internal/search"
)

// dominance remembers visited states, so that one need not be searched if
// another with the same valves and place was at least as good. It is a cache:
// forgetting a state costs time, never the answer.
type dominance struct {
	buckets [][ways]visited
	// era tells the present search's entries from those of earlier ones.
	era uint16
}

const ways = 4

type visited struct {
	closed set
	score  int64
	minute int32
	era    uint16
	place  uint8
}

// grow makes room for a search of so many states, within half of the memory left.
func (d *dominance) grow(monitor *search.Monitor, states int64) {
	const bucketBytes, most = int64(unsafe.Sizeof([ways]visited{})), 1 << 20
	size := int64(64)
	for size*ways < states && size < most {
		size *= 2
	}
	if size > int64(len(d.buckets)) && size*bucketBytes < monitor.Room()/2 && monitor.Hold(size*bucketBytes) {
		d.buckets = make([][ways]visited, size)
	}
}

func (d *dominance) forget() {
	if d.era++; d.era == 0 {
		clear(d.buckets)
		d.era++
	}
}

// visit reports whether an earlier state dominates this one, and else remembers
// it. One that came so many minutes later does so only if its lead outweighs them.
func (d *dominance) visit(closed set, place, minute int, score int64, outweighs func(minutes int, lead int64) bool) bool {
	if d.buckets == nil {
		return false
	}
	hash := mix(closed, place)
	bucket := &d.buckets[hash&uint64(len(d.buckets)-1)]
	spare := &bucket[(hash>>60+uint64(minute))%ways]
	for i := range bucket {
		switch old := &bucket[i]; {
		case old.era != d.era:
			spare = old
		case old.closed != closed || int(old.place) != place:
		case old.score >= score && (int(old.minute) <= minute || outweighs(int(old.minute)-minute, old.score-score)):
			return true
		case old.score <= score && int(old.minute) >= minute:
			old.era, spare = 0, old
		}
	}
	*spare = visited{closed: closed, score: score, minute: int32(minute), era: d.era, place: uint8(place)}
	return false
}
