package pilot

import "math/rand/v2"

// scramble weighs the free rivers in a crowd as a duel does, by dealing them
// out. It knows nothing of how few moves a seat has, but it sees the close
// fight for a way out of the mines, where the planner's hindsight flatters it.
type scramble struct {
	// sides lists the seats, pilot first.
	sides  []*ending
	random *rand.Rand
	budget *budget
	// odds is, by side and link, the chance of being dealt it, in 256ths.
	odds [][]float32
	lots []int16
	// swing sums, by side and river, how far the river would have moved pilot's rank; misses counts those deals.
	swing, misses [][]float32
	deals, scores float32
}

func newScramble(views []*view, rivers int, random *rand.Rand, b *budget) *scramble {
	s := &scramble{random: random, budget: b, lots: make([]int16, rivers)}
	for _, v := range views {
		e := newEnding(v)
		e.purse = int(float32(e.purse)*k.dealOpt + 0.99)
		s.sides, s.odds = append(s.sides, e), append(s.odds, filled(v.free, 256*k.dealP/(1+k.dealP)))
		s.swing, s.misses = append(s.swing, make([]float32, rivers)), append(s.misses, make([]float32, rivers))
	}
	return s
}

// weigh deals until that share of the budget has gone.
func (s *scramble) weigh(until float64) {
	for next := float32(16); s.deals < mostScrambles && s.budget.within(until); {
		s.deal()
		s.tally()
		if s.deals == next && k.keen > 0 {
			s.adapt()
			next *= 2
		}
	}
}

func (s *scramble) deal() {
	luck := 256 * k.dealSpread * (2*s.random.Float32() - 1)
	for side, e := range s.sides {
		var word uint64
		for i, odds := range s.odds[side] {
			if i%8 == 0 {
				word = s.random.Uint64()
			}
			s.lots[e.links[i].river] = int16(word&0xff) - int16(odds+luck)
			word >>= 8
		}
		e.play(s.lots, 1)
		s.scores += e.total - e.base
		s.budget.spend(e.steps())
	}
	s.deals++
}

// fairLead is the lead in points that counts as a fair one.
func (s *scramble) fairLead() float32 {
	return 1 + k.dealClose*s.scores/s.deals/float32(len(s.sides))
}

func (s *scramble) tally() {
	fair, own := s.fairLead(), s.sides[0]
	rank := func(score float32) (sum float32) {
		for _, e := range s.sides[1:] {
			sum += chances(score-e.total, fair)
		}
		return sum
	}
	now := rank(own.total)
	for side, e := range s.sides {
		for _, l := range e.missed {
			s.misses[side][l.river]++
		}
		lead := own.total - e.total
		against := chances(lead, fair)
		for _, l := range e.border {
			switch gain := e.missing(l); {
			case gain <= 0:
			case side == 0:
				s.swing[0][l.river] += rank(own.total+gain) - now
			default:
				s.swing[side][l.river] += (against - chances(lead-gain, fair)) * float32(len(s.sides)-1)
			}
		}
	}
}

// worth returns what a river is worth to a side, in points.
func (s *scramble) worth(side int, river int32) float32 {
	if s.misses[side][river] == 0 {
		return 0
	}
	return s.swing[side][river] / s.misses[side][river] * s.fairLead() / float32(len(s.sides)-1)
}

// adapt shifts each river's odds towards the sides that want it most.
func (s *scramble) adapt() {
	wants, all := make([][]float32, len(s.sides)), make([]float32, len(s.lots))
	for side, e := range s.sides {
		var top float32
		for _, l := range e.links[:e.free] {
			wants[side] = append(wants[side], s.worth(side, l.river))
			top = max(top, s.worth(side, l.river))
		}
		for i, l := range e.links[:e.free] {
			wants[side][i] /= top + 1e-9
			all[l.river] += wants[side][i]
		}
	}
	for side, e := range s.sides {
		for i, l := range e.links[:e.free] {
			want := wants[side][i]
			ratio := (k.dealP + k.keen*want) / (1 + k.keen*k.jealous*(all[l.river]-want))
			s.odds[side][i] = 256 * min(0.8, ratio/(1+ratio))
		}
	}
}

// results returns, by river, what it is worth to pilot, and on average to a rival.
func (s *scramble) results() (own, rivals []float32) {
	own, rivals = make([]float32, len(s.lots)), make([]float32, len(s.lots))
	even := k.dealP / (1 + k.dealP)
	for side, e := range s.sides {
		for i, l := range e.links[:e.free] {
			if odds := s.odds[side][i] / 256; side == 0 {
				own[l.river] = s.worth(0, l.river) * (1 - odds) / (1 - even)
			} else {
				rivals[l.river] += s.worth(side, l.river) * odds / even / float32(len(s.sides)-1)
			}
		}
	}
	return own, rivals
}
