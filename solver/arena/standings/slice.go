package standings

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"towpath/solver/arena/plan"
)

// Slice is the tables that have one thing in common. The zero value is all of them.
type Slice struct {
	// By is "size", "seats", "rules" or "map".
	By    string `json:"by,omitempty"`
	Value string `json:"value,omitempty"`
}

// dimensions lists the ways to slice, the most telling first.
var dimensions = []string{"size", "seats", "rules", "map"}

// value returns the table's slice, and a number that orders the slices.
func (t Table) value(by string) (value string, order int) {
	switch by {
	case "size":
		band, _ := slices.BinarySearch([]int{100, 500, 2000}, t.Rivers)
		return []string{"up to 100 rivers", "101 to 500 rivers", "501 to 2,000 rivers", "over 2,000 rivers"}[band], band
	case "seats":
		return strconv.Itoa(t.Seats) + " seats", t.Seats
	case "rules":
		names := plan.RuleNames(t.Rules)
		return cmp.Or(strings.Join(names, " + "), "plain rules"), len(names)
	case "map":
		return t.Map, t.Rivers
	}
	return "", 0
}

func (s Slice) holds(t Table) bool {
	value, _ := t.value(s.By)
	return value == s.Value
}

// phrase ends a sentence about the slice.
func (s Slice) phrase() string {
	switch {
	case s.By == "size" && strings.HasPrefix(s.Value, "over"):
		return " on maps " + s.Value
	case s.By == "size":
		return " on maps of " + s.Value
	case s.By == "seats":
		return " in games of " + s.Value
	case s.By == "rules":
		return " with " + english.WordSeries(strings.Split(s.Value, " + "), "and")
	case s.By == "map":
		return " on " + s.Value
	}
	return ""
}

// part is a slice with its tables.
type part struct {
	Slice
	order  int
	tables []*tableTally
}

func (t *Tally) parts(by string) (parts []part) {
	for _, table := range t.tables {
		value, order := table.value(by)
		i := slices.IndexFunc(parts, func(p part) bool { return p.Value == value })
		if i < 0 {
			i, parts = len(parts), append(parts, part{Slice: Slice{by, value}, order: order})
		}
		parts[i].tables = append(parts[i].tables, table)
	}
	slices.SortFunc(parts, func(a, b part) int { return cmp.Or(a.order-b.order, cmp.Compare(a.Value, b.Value)) })
	return parts
}

func sumBot(tables []*tableTally, bot int) (sum botTally) {
	for _, table := range tables {
		if bot < len(table.bots) {
			sum.merge(&table.bots[bot])
		}
	}
	return sum
}

// sumPair adds up the meetings of two bots, from the side of the lower number.
func sumPair(tables []*tableTally, a, b int) (sum pairTally) {
	for _, table := range tables {
		if pair := at(at(table.pairs, max(a, b)), min(a, b)); pair != nil {
			for i, count := range pair.outcomes {
				sum.outcomes[i] += count
			}
			sum.sample.Merge(pair.sample)
		}
	}
	return sum
}

// Record is one bot's games against another.
type Record struct {
	Wins   int `json:"wins"`
	Ties   int `json:"ties"`
	Losses int `json:"losses"`
}

// record tells a sum from a's side.
func (p *pairTally) record(a, b int) Record {
	if a > b {
		return Record{Wins: p.outcomes[0], Ties: p.outcomes[1], Losses: p.outcomes[2]}
	}
	return Record{Wins: p.outcomes[2], Ties: p.outcomes[1], Losses: p.outcomes[0]}
}

func (r Record) games() int { return r.Wins + r.Ties + r.Losses }
