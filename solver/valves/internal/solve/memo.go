package solve

import (
	"unsafe"

	"towpath/solver/internal/search"
)

// none stands for no valve.
const none = 63

type memoKey struct {
	closed set
	left   int32
	place  uint8
}

type memoEntry struct {
	closed set
	value  int64
	left   int32
	place  uint8
	// next is the valve to go to for that value.
	next uint8
	used bool
}

// memo is an open hash table that accounts for its memory. It grows a shard at
// a time, so it never holds two copies of itself. A nil memo keeps nothing.
type memo struct {
	monitor *search.Monitor
	shards  [64]struct {
		entries []memoEntry
		count   int
	}
}

func mix(valves set, other int) uint64 {
	hash := (valves ^ valves>>29) * 0x9E3779B97F4A7C15
	hash = (hash ^ hash>>32 + uint64(other)) * 0xD6E8FEB86659FD93
	return hash ^ hash>>32
}

func (k memoKey) hash() uint64 { return mix(k.closed, int(k.left)<<8|int(k.place)) }

// slot returns where the key is, or where it would go.
func (k memoKey) slot(entries []memoEntry, hash uint64) *memoEntry {
	for at := hash; ; at++ {
		entry := &entries[at&uint64(len(entries)-1)]
		if !entry.used || entry.closed == k.closed && entry.left == k.left && entry.place == k.place {
			return entry
		}
	}
}

func (m *memo) find(key memoKey) *memoEntry {
	if m == nil {
		return nil
	}
	hash := key.hash()
	if entries := m.shards[hash>>58].entries; entries != nil {
		if entry := key.slot(entries, hash); entry.used {
			return entry
		}
	}
	return nil
}

// store reports whether it kept the value. If memory has run out, it stops the search.
func (m *memo) store(key memoKey, value int64, next int) bool {
	if m == nil {
		return false
	}
	hash := key.hash()
	shard := &m.shards[hash>>58]
	if 4*shard.count >= 3*len(shard.entries) {
		size := max(16, 2*len(shard.entries))
		// Outgrown tables stay on the account: the collector may not have freed them.
		if !m.monitor.Hold(int64(size) * int64(unsafe.Sizeof(memoEntry{}))) {
			return false
		}
		grown := make([]memoEntry, size)
		for _, entry := range shard.entries {
			if entry.used {
				old := memoKey{closed: entry.closed, left: entry.left, place: entry.place}
				*old.slot(grown, old.hash()) = entry
			}
		}
		shard.entries = grown
	}
	slot := key.slot(shard.entries, hash)
	if !slot.used {
		shard.count++
	}
	*slot = memoEntry{closed: key.closed, value: value, left: key.left, place: key.place, next: uint8(next), used: true}
	return true
}
