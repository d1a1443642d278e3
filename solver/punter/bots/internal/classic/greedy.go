package classic

import (
	"context"

	"towpath/solver/punter/bots/internal/bot"
	"towpath/solver/punter/game"
)

// greedy finds every river's gain by a fresh search from every mine. It keeps
// nothing between moves, which makes it the reference for fastGreedy.
type greedy struct {
	noBets
	seed uint64
}

func (g greedy) Move(ctx context.Context, at bot.Position) game.Move {
	if at.State.Over() {
		return game.Move{}
	}
	board, limit := at.State.Map(), newBudget(ctx, at, effort{})
	search := mineSearch{
		state: at.State, seat: at.Seat, region: make([]int32, len(board.Sites)),
		gains: make([]int64, len(board.Rivers)), futures: map[int32]int64{},
	}
	for mine := range board.Mines {
		if mine > 0 && limit.late() {
			at.Note.Say("Time ran out after %d of %d mines.", mine, len(board.Mines))
			break
		}
		search.from(mine)
	}
	var best choice
	var candidates []choice
	key := bot.Mix(g.seed, uint64(at.Seat))
	for river, gain := range search.gains {
		if gain == 0 {
			continue
		}
		candidate := newChoice(key, int32(river), gain)
		if candidate.beats(best) {
			best = candidate
		}
		if at.Note != nil {
			candidates = append(candidates, candidate)
		}
	}
	if best.gain == 0 {
		best.river = randomFree(at, g.seed)
	}
	if at.Note != nil {
		reportGains(at, best, candidates, func(river int32) int64 { return search.futures[river] })
	}
	return at.State.Take(best.river)
}

// mineSearch adds up, mine by mine, what each free river would bring.
type mineSearch struct {
	state *game.State
	seat  int
	gains []int64
	// futures holds the part of gains that comes from bets.
	futures map[int32]int64
	// region numbers the sites that one flood reached, from 1, and worth is each region's to the mine.
	region      []int32
	worth       []int64
	home, queue []int32
}

func (s *mineSearch) from(mine int) {
	board := s.state.Map()
	distance := board.Distances()[mine]
	clear(s.region)
	s.worth = append(s.worth[:0], 0)
	s.home = s.flood(s.home, board.Mines[mine], distance)
	var bet game.Bet
	for _, placed := range s.state.Bets(s.seat) {
		if int(board.MineAt(placed.Mine)) == mine {
			bet = placed
		}
	}
	for _, site := range s.home {
		for _, edge := range board.Edges(site) {
			if s.region[edge.To] == s.region[site] || s.state.Owner(edge.River) != game.Nobody {
				continue
			}
			if s.region[edge.To] == 0 {
				s.queue = s.flood(s.queue, edge.To, distance)
			}
			s.gains[edge.River] += s.worth[s.region[edge.To]]
			if bet.Stake > 0 && s.region[bet.Site] == s.region[edge.To] {
				s.gains[edge.River] += 2 * bet.Stake
				s.futures[edge.River] += 2 * bet.Stake
			}
		}
	}
}

// flood makes a new region of the sites that the seat has joined to start, and returns them.
func (s *mineSearch) flood(queue []int32, start int32, distance []int32) []int32 {
	region, worth := int32(len(s.worth)), int64(0)
	s.region[start] = region
	queue = append(queue[:0], start)
	for head := 0; head < len(queue); head++ {
		site := queue[head]
		worth += int64(distance[site]) * int64(distance[site])
		for _, edge := range s.state.Map().Edges(site) {
			if s.region[edge.To] == 0 && s.state.Uses(s.seat, edge.River) {
				s.region[edge.To] = region
				queue = append(queue, edge.To)
			}
		}
	}
	s.worth = append(s.worth, worth)
	return queue
}
