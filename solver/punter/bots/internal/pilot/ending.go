package pilot

// ending is one seat's network at the end of an imagined duel: a union-find
// forest over the nodes of its view.
type ending struct {
	*view
	parent []int32
	// sums and held are the worth and the mines of the component at each root.
	sums []float32
	held []mineSet
	// got and missed list the links that the seat was and was not dealt, by index.
	got, missed []int32
	// border lists the links that join two components, with their ends turned into roots.
	border []link
	// spare is what one more option would earn.
	spare float32
	total float32
}

func newEnding(v *view) *ending {
	return &ending{
		view: v, parent: make([]int32, len(v.sites)), sums: make([]float32, len(v.worth)), held: make([]mineSet, len(v.sites)),
		got: make([]int32, v.free+1), missed: make([]int32, v.free+1), border: make([]link, len(v.links)+1),
	}
}

func (e *ending) root(node int32) int32 {
	parent := e.parent
	for parent[node] != node {
		parent[node] = parent[parent[node]]
		node = parent[node]
	}
	return node
}

// play gives the seat each free river whose lot, times sign, is below the limit, and then spends its options.
func (e *ending) play(lots []int16, sign, limit int16) {
	got, missed := e.got[:cap(e.got)], e.missed[:cap(e.missed)]
	gots, misses := 0, 0
	for i, l := range e.links[:e.free] {
		// Without a branch, which the processor could not predict.
		dealt := int(uint16(lots[l.river]*sign-limit) >> 15)
		got[gots], missed[misses] = int32(i), int32(i)
		gots, misses = gots+dealt, misses+1-dealt
	}
	e.got, e.missed = got[:gots], missed[:misses]
	e.connect()
	e.findBorder()
	e.spendOptions()
	e.total = e.base
	for mine, node := range e.home {
		e.total += e.sums[int(e.root(node))*e.width+mine]
	}
}

// connect joins the links that were dealt. A parent always has a lower number
// than its child, so that one pass upwards leaves every node at its root.
func (e *ending) connect() {
	parent := e.parent
	for node := range parent {
		parent[node] = int32(node)
	}
	for _, i := range e.got {
		a, b := e.root(e.links[i].a), e.root(e.links[i].b)
		parent[max(a, b)] = min(a, b)
	}
	clear(e.sums)
	clear(e.held)
	for node := range parent {
		root := parent[parent[node]]
		parent[node] = root
		add(e.row(e.sums, root), e.row(e.worth, int32(node)))
	}
	for mine, node := range e.home {
		e.held[parent[node]] |= 1 << mine
	}
}

func (e *ending) findBorder() {
	border, count := e.border[:cap(e.border)], 0
	keep := func(l link) {
		l.a, l.b = e.parent[l.a], e.parent[l.b]
		border[count] = l
		if l.a != l.b {
			count++
		}
	}
	for _, i := range e.missed {
		keep(e.links[i])
	}
	for _, l := range e.links[e.free:] {
		keep(l)
	}
	e.border = border[:count]
}

// gain returns what joining two roots would earn.
func (e *ending) gain(a, b int32) float32 {
	return e.earned(e.sums, b, e.held[a]) + e.earned(e.sums, a, e.held[b])
}

// spendOptions buys the best options one by one. In a duel nobody else can
// buy them, so they keep until the last turns.
func (e *ending) spendOptions() {
	e.spare = 0
	for left := e.options; left > 0; left-- {
		var best float32
		var into, from int32
		for _, l := range e.border {
			if a, b := e.parent[l.a], e.parent[l.b]; a != b && e.held[a]|e.held[b] != 0 {
				if gain := e.gain(a, b); gain > best {
					best, into, from = gain, a, b
				}
			}
		}
		if e.spare = best; best == 0 {
			return
		}
		add(e.row(e.sums, into), e.row(e.sums, from))
		e.held[into] |= e.held[from]
		for node, root := range e.parent {
			if root == from {
				e.parent[node] = into
			}
		}
	}
}

// missing returns what the seat would gain by having one of the border's links.
// If an option has joined its ends, it would save that option.
func (e *ending) missing(l link) float32 {
	a, b := e.parent[l.a], e.parent[l.b]
	if a == b {
		return e.spare * k.spareShare
	}
	return e.gain(a, b)
}

// steps is the cost of play.
func (e *ending) steps() int {
	return 10 + len(e.links) + len(e.parent)*(2+e.width/4)/2 + e.options*len(e.border)/2
}
