package fast

// ranking holds a few rooms or spots in the order of their bounds.
type ranking struct {
	entries [8]int32
	size    int
}

func (r *ranking) add(bound int32, choice int) {
	entry, i := bound<<3|int32(choice), r.size
	for ; i > 0 && r.entries[(i-1)&7] > entry; i-- {
		r.entries[i&7] = r.entries[(i-1)&7]
	}
	r.entries[i&7] = entry
	r.size++
}

func (r *ranking) at(i int) (bound int32, choice int) {
	return r.entries[i&7] >> 3, int(r.entries[i&7] & 7)
}
