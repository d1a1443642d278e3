package pilot

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

// crowd chooses a move by planning, against rivals that mind their own business.
type crowd struct {
	*chart
	at     bot.Position
	random *rand.Rand
	budget *budget
	own    *forecast
	scheme scheme
	// threat is, by river, how hard the rivals press on it, and denial the share of their scores that hangs on it.
	threat, denial []float32
}

func newCrowd(c *chart, at bot.Position, own *view, random *rand.Rand, b *budget) *crowd {
	rivers := len(c.board.Rivers)
	return &crowd{
		chart: c, at: at, random: random, budget: b, own: newForecast(own, random, b),
		threat: make([]float32, rivers), denial: make([]float32, rivers),
	}
}

// foresee plans in as many worlds as the budget allows.
func (c *crowd) foresee() {
	c.senseThreats()
	c.studyRivals()
	c.assess(c.own)
	c.scheme = c.chooseScheme()
	for c.own.worlds == 0 || c.own.worlds < mostWorlds && c.budget.within(1) {
		c.own.imagine()
		c.own.sample(c.scheme)
	}
}

// senseThreats marks the rivers that anybody might take: at mines, and where a rival has just been.
func (c *crowd) senseThreats() {
	for _, mine := range c.board.Mines {
		edges := c.board.Edges(mine)
		for _, edge := range edges {
			c.threat[edge.River] += k.mineThreat
		}
	}
	history := c.at.History
	for _, turn := range history[max(0, len(history)-c.state.Seats()):] {
		if turn.Seat == c.at.Seat {
			continue
		}
		for _, river := range slices.Concat(turn.Claims, turn.Options) {
			for _, site := range [2]int32{c.board.Rivers[river].A, c.board.Rivers[river].B} {
				for _, edge := range c.board.Edges(site) {
					c.threat[edge.River] += k.tipThreat
				}
			}
		}
	}
}

// studyRivals plans for the rivals as it would for pilot, to learn which rivers they need.
func (c *crowd) studyRivals() {
	seats := c.state.Seats()
	demand, studied := make([]float32, len(c.threat)), float32(0)
	start := c.budget.used()
	for i, offset := range c.random.Perm(seats - 1) {
		if !c.budget.within(float64(k.rivalShare)) {
			break
		}
		v := c.view((c.at.Seat+1+offset)%seats, nil, c.budget)
		studied++
		if v.moves == 0 {
			continue
		}
		f, seeds := newForecast(v, c.random, c.budget), v.seeds()
		c.assess(f)
		until := start + (float64(k.rivalShare)-start)*float64(i+1)/float64(seats-1)
		for f.worlds == 0 || f.worlds < mostRivalWorlds && c.budget.within(until) {
			f.imagine()
			f.sample(scheme{seeds[int(f.worlds+studied)%len(seeds)], 1})
		}
		final := 1 + v.score() + f.gains/f.worlds
		var losses float32
		for link := range v.links {
			loss, _ := f.regret(link)
			losses += loss
		}
		for link, l := range v.links {
			loss, planned := f.regret(link)
			demand[l.river] += k.planThreat*planned + k.lossThreat*loss/(1+losses)*float32(v.moves)
			if link < v.free || true {
				c.denial[l.river] += loss / final
			}
		}
	}
	for river := range demand {
		if studied > 0 {
			c.threat[river] += demand[river] * float32(seats-1) / studied
			c.denial[river] /= studied
		}
	}
}

// assess turns the threats into the chance that each link is gone before the seat gets to it.
func (c *crowd) assess(f *forecast) {
	rivals := float32(c.state.Seats() - 1)
	// A seat with few moves left has less long to wait.
	wait := float32(f.moves-1) / (float32(f.moves) + k.shortWait)
	crowding := float32(math.Pow(float64(rivals/3), float64(k.crowdPower)))
	for i, l := range f.links {
		pressure := wait * (k.baseThreat*crowding + c.threat[l.river])
		if i >= f.free {
			pressure *= k.optionThreat * min(1, rivals-1)
		}
		f.risk[i] = pressure / (1 + pressure)
	}
	c.budget.spend(len(f.links))
}

// seeds lists the nodes with mines that a plan might start from: the largest networks.
func (v *view) seeds() []int32 {
	seeds := slices.Compact(slices.Sorted(slices.Values(v.home)))
	if open := slices.DeleteFunc(slices.Clone(seeds), func(node int32) bool { return len(v.arcsAt(node)) == 0 }); len(open) > 0 {
		seeds = open
	}
	slices.SortStableFunc(seeds, func(a, b int32) int { return cmp.Compare(v.sites[b], v.sites[a]) })
	largest := v.sites[seeds[0]]
	return slices.DeleteFunc(seeds, func(node int32) bool { return v.sites[node] < k.seedShare*largest })
}

// chooseScheme tries the schemes in the same worlds, and drops the worse half until one is left.
func (c *crowd) chooseScheme() scheme {
	type trial struct {
		scheme
		gain float32
	}
	var trials []trial
	for _, seed := range c.own.seeds() {
		trials = append(trials, trial{scheme: scheme{seed, 1}}, trial{scheme: scheme{seed, k.thrift}})
	}
	start := c.budget.used()
	rounds := math.Ceil(math.Log2(float64(len(trials))))
	for round := 1.0; len(trials) > 1; round++ {
		until := start + float64(k.schemeShare)*round/rounds
		for worlds := 0; worlds < mostTrialWorlds && (worlds == 0 && round == 1 || c.budget.within(until)); worlds++ {
			c.own.imagine()
			for i := range trials {
				if !c.budget.within(0.8) {
					break
				}
				c.own.build(trials[i].scheme, func() {})
				trials[i].gain += c.own.gain
			}
			c.own.priceOptions()
		}
		slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(b.gain, a.gain) })
		trials = trials[:(len(trials)+1)/2]
	}
	return trials[0].scheme
}

// candidates values each link: the regret of losing it times the risk of that,
// less the move that is wasted if it is not needed after all, plus what it denies the rivals.
func (c *crowd) candidates() []candidate {
	f := c.own
	final, rate := f.score()-f.base+f.gains/f.worlds, f.rates/f.worlds
	values := make([]float32, len(c.threat))
	listed := make([]bool, len(c.threat))
	for river := range values {
		if c.state.Owner(int32(river)) == game.Nobody {
			values[river], listed[river] = k.denial*final*c.denial[river]-k.waste*rate, c.denial[river] > 0
		}
	}
	for link, l := range f.links {
		loss, planned := f.regret(link)
		if planned == 0 {
			continue
		}
		if link >= f.free {
			values[l.river] = -k.waste * rate * (1 + k.optionWaste*f.optionCost)
			values[l.river] += k.waste * rate * k.optionWaste * f.optionCost * planned
		}
		values[l.river] += (f.risk[link]+k.haste)*loss + k.waste*rate*planned
		if f.mines[l.a]|f.mines[l.b] != 0 {
			values[l.river] += k.attached * rate * planned
		}
		listed[l.river] = true
	}
	var all []candidate
	for river, value := range values {
		if listed[river] {
			all = append(all, candidate{int32(river), value})
		}
	}
	return bestFirst(all)
}
