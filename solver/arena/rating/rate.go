package rating

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

const (
	// Level is the rating of a player who would break even against the field.
	Level = 1500
	// Widest is the furthest that an interval reaches from its rating.
	Widest = 1000

	// pointsPerLogit puts ratings on Elo's scale: 400 points are odds of ten to one.
	pointsPerLogit = 400 / math.Ln10
	priorGames     = 1.0
	replicates     = 399
	normal975      = 1.959964
	// tail is the place of the 2.5th percentile among the sorted replicates.
	tail = (replicates+1)/40 - 1
)

// Estimate is a value with its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// weights are the same for every pool, so equal games give equal intervals.
var weights = sync.OnceValue(func() *[bins][replicates]float64 {
	random, table := rand.New(rand.NewPCG(1, 1)), new([bins][replicates]float64)
	for bin := range table {
		for replicate := range table[bin] {
			table[bin][replicate] = random.ExpFloat64()
		}
	}
	return table
})

// Rate returns the ratings of players 0 to players-1. The interval is a
// Bayesian bootstrap over line-ups, in which the prior is resampled too: twenty
// wins out of twenty do not prove that a player never loses.
func (p *Pool) Rate(players int) []Estimate {
	estimates := make([]Estimate, players)
	for player := range estimates {
		estimates[player] = Estimate{Level, Level - Widest, Level + Widest}
	}
	field := p.field(players)
	if len(field.players) == 0 {
		return estimates
	}
	m := newModel(len(field.players), field.duels)
	strength := make([]float64, len(field.players))
	m.fit(strength, 1e-9)
	level := breakEven(strength)
	draws := field.resample(m, strength)
	for i, player := range field.players {
		slices.Sort(draws[i])
		value, stretch := strength[i]-level, smallSampleStretch(field.lineups[i])
		reach := func(distance float64) float64 { return min(Widest, max(1e-6, distance)*stretch*pointsPerLogit) }
		rating := Level + value*pointsPerLogit
		estimates[player] = Estimate{rating, rating - reach(value-draws[i][tail]), rating + reach(draws[i][replicates-1-tail]-value)}
	}
	return estimates
}

// field is the players who have met somebody, numbered afresh.
type field struct {
	players []int
	// lineups counts the bins in which each has played.
	lineups []int
	duels   []duel
	taken   []*[bins][2]float64
}

func (p *Pool) field(players int) field {
	played := make([][bins]bool, players)
	for _, pair := range p.pairs {
		for bin, taken := range pair.taken {
			if taken[0]+taken[1] > 0 {
				played[pair.a][bin], played[pair.b][bin] = true, true
			}
		}
	}
	var f field
	place := make([]int, players)
	for player := range played {
		if count := len(slices.DeleteFunc(played[player][:], func(has bool) bool { return !has })); count > 0 {
			place[player] = len(f.players)
			f.players, f.lineups = append(f.players, player), append(f.lineups, count)
		}
	}
	for b, row := range p.pairAt {
		for a, at := range row {
			if at == 0 {
				continue
			}
			d, byBin := duel{a: place[a], b: place[b]}, p.pairs[at-1].taken
			for _, taken := range byBin {
				d.won, d.lost = d.won+taken[0], d.lost+taken[1]
			}
			d.won, d.lost = d.won/(2*unit), d.lost/(2*unit)
			f.duels, f.taken = append(f.duels, d), append(f.taken, byBin)
		}
	}
	return f
}

// resample returns, by player, the strengths of every replicate.
func (f field) resample(m *model, best []float64) [][]float64 {
	sums := make([][2][replicates]float64, len(f.duels))
	for i, byBin := range f.taken {
		for bin, taken := range byBin {
			if won, lost := taken[0]/(2*unit), taken[1]/(2*unit); won+lost > 0 {
				floats.AddScaled(sums[i][0][:], won, weights()[bin][:])
				floats.AddScaled(sums[i][1][:], lost, weights()[bin][:])
			}
		}
	}
	random := rand.New(rand.NewPCG(2, 2))
	// Half the square of a normal is the gamma of shape ½, Jeffreys' prior.
	halfGame := func() float64 { return max(1e-3, priorGames*math.Pow(random.NormFloat64(), 2)/2) }
	draws, strength := make([][]float64, len(best)), make([]float64, len(best))
	for replicate := range replicates {
		for i := range m.duels {
			m.duels[i].won, m.duels[i].lost = sums[i][0][replicate], sums[i][1][replicate]
		}
		for player := range m.prior {
			m.prior[player] = [2]float64{halfGame(), halfGame()}
		}
		copy(strength, best)
		m.fit(strength, 0.02)
		level := breakEven(strength)
		for player, s := range strength {
			draws[player] = append(draws[player], s-level)
		}
	}
	return draws
}

// smallSampleStretch makes up for what a bootstrap of few line-ups misses: its
// variance is short by (n-1)/(n+1), and is itself only an estimate.
func smallSampleStretch(lineups int) float64 {
	if lineups < 2 {
		return math.Inf(1)
	}
	n := float64(lineups)
	return math.Sqrt((n+1)/(n-1)) * student975(n-1) / normal975
}

// student975 is the 97.5th percentile of Student's t. Past a few degrees of
// freedom Fisher's expansion gives it to three decimals, far sooner than a search.
func student975(freedom float64) float64 {
	if few := [...]float64{12.7062, 4.3027, 3.1824, 2.7764}; int(freedom) <= len(few) {
		return few[int(freedom)-1]
	}
	return normal975 + (2.37227+(2.82250+(2.55585+1.58953/freedom)/freedom)/freedom)/freedom
}

// Difference returns the gap in rating at which a player takes that share of the games.
func Difference(share float64) float64 { return pointsPerLogit * math.Log(share/(1-share)) }
