package burrow

// Solution is what a search found.
type Solution struct {
	// Found says whether there is a plan. That of a sorted board is empty.
	Found bool
	Plan  []Move
	Cost  int64
	// Stopped says why the search ended early, and is "" if it did not. Then no
	// plan costs less than Bound.
	Stopped  string
	Bound    int64
	States   int64
	Counters map[string]int64
}

// Phase names the end of the search in its last sample.
func (s Solution) Phase() string {
	switch {
	case s.Stopped != "":
		return "stopped"
	case s.Found:
		return "proved optimal"
	}
	return "proved unsolvable"
}

// Snapshot is the board that a search has in hand, as its log shows it.
type Snapshot struct {
	Cells    string `json:"cells"`
	Spent    int    `json:"spent"`
	Estimate int    `json:"estimate"`
}
