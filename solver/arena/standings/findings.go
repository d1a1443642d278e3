package standings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"towpath/solver/arena/rating"
)

const (
	mostFindings = 24
	// nearlyEven is the least share of the other games that makes a slice a weak spot, and not more of the same.
	nearlyEven = 0.4
)

// Finding is something that the games show, in plain words.
type Finding struct {
	// Kind is "weakness" for a loss in one slice, "lead" for a difference over
	// all games, or "fault".
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Detail string `json:"detail"`
	// Games chooses the games behind it.
	Games Filter `json:"games"`

	weight float64
}

// inquiry is the fixed family of comparisons: every pair, in all games and in each slice.
type inquiry struct {
	*Tally
	// slices has each set of tables once, under its most telling name.
	slices      []part
	comparisons int
}

func (t *Tally) inquire() inquiry {
	q := inquiry{Tally: t}
	for _, by := range dimensions {
		for _, p := range t.parts(by) {
			if len(p.tables) < len(t.tables) && !slices.ContainsFunc(q.slices, func(seen part) bool { return slices.Equal(seen.tables, p.tables) }) {
				q.slices = append(q.slices, p)
			}
		}
	}
	q.comparisons = len(t.bots) * (len(t.bots) - 1) / 2 * (1 + len(q.slices))
	return q
}

func (q inquiry) holds(sum *pairTally) bool {
	// No line-up can more than double the evidence, which spares most of the work.
	return rating.Holds(math.Exp2(float64(sum.sample.Len())), q.comparisons) && rating.Holds(sum.sample.Evidence(), q.comparisons)
}

// loses reports whether it holds that a loses to b.
func (q inquiry) loses(sum *pairTally, a, b int) bool {
	return (sum.sample.Mean() < 0.5) == (a < b) && q.holds(sum)
}

// findings lists faults, then weaknesses, then the leads between neighbours on the leaderboard.
func (q inquiry) findings(order []int) []Finding {
	var faults, weaknesses, leads []Finding
	for rank, a := range order {
		faults = append(faults, q.faults(a)...)
		led := false
		for rivalRank, b := range order {
			if a == b {
				continue
			}
			overall := sumPair(q.tables, a, b)
			if overall.sample.Len() == 0 {
				continue
			}
			if finding, ok := q.weakness(a, b, q.loses(&overall, a, b)); ok {
				// A loss to a lower-rated bot is the more surprising.
				if rank < rivalRank {
					finding.weight += 1e9
				}
				weaknesses = append(weaknesses, finding)
			}
			if (rivalRank < rank || !led) && q.loses(&overall, b, a) {
				led = rivalRank > rank
				leads = append(leads, Finding{
					Kind: "lead", Text: fmt.Sprintf("%s beats %s", q.bots[a], q.bots[b]),
					Detail: "Ahead in " + describe(overall.record(a, b)) + ".", Games: Filter{Bot: q.bots[b], Versus: q.bots[a]},
				})
			}
		}
	}
	weightiest := func(findings []Finding, most int) []Finding {
		slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.weight, a.weight) })
		return findings[:min(len(findings), most)]
	}
	faults, weaknesses = weightiest(faults, mostFindings/3), weightiest(weaknesses, mostFindings/2)
	return append([]Finding{}, slices.Concat(faults, weaknesses, weightiest(leads, mostFindings-len(faults)-len(weaknesses)))...)
}

// weakness finds, among the slices in which a loses to b, the one that best
// divides their games. One that only repeats a loss over all games is no news,
// and nor is the other side of b's own weakness.
func (q inquiry) weakness(a, b int, losesOverall bool) (best Finding, found bool) {
	if losesOverall {
		if _, mirrored := q.weakness(b, a, false); mirrored {
			return best, false
		}
	}
	for _, p := range q.slices {
		inside := sumPair(p.tables, a, b)
		if !q.loses(&inside, a, b) {
			continue
		}
		outside := sumPair(slices.DeleteFunc(slices.Clone(q.tables), func(table *tableTally) bool { return slices.Contains(p.tables, table) }), a, b)
		here, elsewhere := inside.sample.Share(), outside.sample.Share()
		differs := here.High < elsewhere.Low || elsewhere.High < here.Low
		if rest := outside.record(a, b); losesOverall && (!differs || ratio(2*rest.Wins+rest.Ties, 2*rest.games()) < nearlyEven) {
			continue
		}
		// The sum of squares that the division explains.
		n, m := inside.sample.Len(), outside.sample.Len()
		if weight := ratio(n*m, n+m) * (here.Value - elsewhere.Value) * (here.Value - elsewhere.Value); !found || weight > best.weight {
			found, best = true, Finding{
				Kind: "weakness", Text: fmt.Sprintf("%s loses to %s%s", q.bots[a], q.bots[b], p.phrase()), weight: weight,
				Detail: fmt.Sprintf("Ahead in %s there%s, and in %s elsewhere.", describe(inside.record(a, b)), p.onlyMap(), describe(outside.record(a, b))),
				Games:  Filter{Bot: q.bots[a], Versus: q.bots[b], Slice: p.Slice},
			}
		}
	}
	return best, found
}

// onlyMap owns up to a slice that is a single map, whose quirks may be the real cause.
func (p part) onlyMap() string {
	name := p.tables[0].Map
	if p.By == "map" || slices.ContainsFunc(p.tables, func(table *tableTally) bool { return table.Map != name }) {
		return ""
	}
	return " (all on " + name + ")"
}

func describe(r Record) string {
	text := fmt.Sprintf("%s of %s games", humanize.Comma(int64(r.Wins)), humanize.Comma(int64(r.games())))
	if r.Ties > 0 {
		text += fmt.Sprintf(" with %s tied", humanize.Comma(int64(r.Ties)))
	}
	return text
}

// faults are facts, and need no test. The finding leads with the bot's
// commonest kind, and names the smallest slice that holds all of that kind.
func (q inquiry) faults(bot int) []Finding {
	verbs := [...]string{"timed out", "made illegal moves", "crashed", "was out as a zombie"}
	nouns := [...]string{"timeout", "illegal move", "crash", "zombie"}
	total := sumBot(q.tables, bot)
	most := slices.Max(total.faultGames[:])
	if most == 0 {
		return nil
	}
	commonest := slices.Index(total.faultGames[:], most)
	finding := Finding{
		Kind: "fault", Games: Filter{Bot: q.bots[bot], Fault: AnyFault}, weight: ratio(most, total.games),
		Text: fmt.Sprintf("%s %s in %s of %s games", q.bots[bot], verbs[commonest], humanize.Comma(int64(most)), humanize.Comma(int64(total.games))),
	}
	fewest := total.games
	for _, p := range q.slices {
		// By chance alone, a few faults often share a slice.
		if sum := sumBot(p.tables, bot); sum.faultGames[commonest] == most && sum.games < fewest &&
			rating.Holds(math.Pow(ratio(total.games, sum.games), float64(most)), len(q.slices)) {
			fewest = sum.games
			finding.Detail = fmt.Sprintf("Every %s was%s%s.", nouns[commonest], p.phrase(), p.onlyMap())
		}
	}
	var others []string
	for kind, games := range total.faultGames {
		if games > 0 && kind != commonest {
			others = append(others, verbs[kind]+" in "+humanize.Comma(int64(games)))
		}
	}
	if len(others) > 0 {
		finding.Detail = strings.TrimSpace(finding.Detail + " It " + english.WordSeries(others, "and") + ".")
	}
	return []Finding{finding}
}
