package pilot

import (
	"cmp"
	"math/bits"
	"slices"
)

// scheme is a way to plan: where to start, and what share of the moves may go on joining mines.
type scheme struct {
	seed    int32
	joining float32
}

// seeds lists the nodes with mines that a plan might start from: the largest networks that are not boxed in.
func (v *view) seeds() []int32 {
	seeds := slices.Compact(slices.Sorted(slices.Values(v.home)))
	if open := slices.DeleteFunc(slices.Clone(seeds), func(node int32) bool { return len(v.arcsAt(node)) == 0 }); len(open) > 0 {
		seeds = open
	}
	slices.SortStableFunc(seeds, func(a, b int32) int { return cmp.Compare(v.sites[b], v.sites[a]) })
	largest := v.sites[seeds[0]]
	return slices.DeleteFunc(seeds, func(node int32) bool { return v.sites[node] < seedShare*largest })
}

// trial is a scheme with what it has gained so far.
type trial struct {
	scheme
	gain float32
}

// entrants lists the schemes that there is time to try: the largest network's first, and the rest by chance.
func (f *forecast) entrants(portion float64) (trials []trial) {
	seeds := f.seeds()
	for _, seed := range seeds {
		trials = append(trials, trial{scheme: scheme{seed, 1}}, trial{scheme: scheme{seed, thrift}})
	}
	rest := trials[1:]
	f.random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	start := f.budget.used()
	f.imagine()
	f.build(trials[0].scheme, func() {})
	builds := portion * (1 - start) / max(f.budget.used()-start, 1e-9)
	return trials[:int(max(1, min(float64(len(trials)), builds/buildsPerTrial)))]
}

// chooseScheme tries the schemes in the same worlds, and drops the worse half until one is left.
func (f *forecast) chooseScheme() scheme {
	portion := schemeShare
	if seeds := f.seeds(); f.sites[seeds[0]] <= youngNetwork {
		portion = openingShare
	}
	trials := f.entrants(portion)
	start, end := f.budget.used(), f.budget.after(portion)
	rounds := bits.Len(uint(len(trials) - 1))
	for round := 1; len(trials) > 1; round++ {
		until := start + (end-start)*float64(round)/float64(rounds)
		for worlds := 0; worlds < mostTrialWorlds && (worlds == 0 && round == 1 || f.budget.within(until)); worlds++ {
			f.imagine()
			for i := range trials {
				f.build(trials[i].scheme, func() {})
				trials[i].gain += f.gain
			}
			f.priceOptions()
		}
		slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(b.gain, a.gain) })
		trials = trials[:(len(trials)+1)/2]
	}
	return trials[0].scheme
}
