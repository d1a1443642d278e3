package classic

import "towpath/solver/punter/game"

// closenessWork caps the rivers crossed in measuring closeness. An offline bot
// measures again for every move, so on a large map it samples the sites.
const closenessWork = 2_000_000

// survey holds what the weighted bot knows of the map itself. Its work is done
// in small pieces, so that a short clock can interrupt it and a later move go on.
type survey struct {
	board *game.Map
	queue []int32

	// routes counts, for each river, the pairs of mines that have a shortest route through it.
	routes        []int32
	visited       []int32
	first, second int

	// reached counts the pivots that can reach a site, and farness sums their distances.
	reached  []int32
	farness  []int64
	distance []int32
	pivot    int
	central  []float64
}

// countRoutes reports whether the count is complete.
func (s *survey) countRoutes(limit budget) bool {
	mines := s.board.Mines
	if s.routes == nil {
		s.routes, s.visited = make([]int32, len(s.board.Rivers)), make([]int32, len(s.board.Sites))
	}
	for ; s.first < len(mines); s.first, s.second = s.first+1, 0 {
		for ; s.second < s.first; s.second++ {
			if limit.late() {
				return false
			}
			s.descend(mines[s.second], s.board.Distances()[s.first], int32(s.first*len(mines)+s.second))
		}
	}
	return true
}

// descend follows every way downhill from one mine to another, and so meets only the rivers on shortest routes.
func (s *survey) descend(from int32, distance []int32, pair int32) {
	s.queue = append(s.queue[:0], from)
	for head := 0; head < len(s.queue); head++ {
		site := s.queue[head]
		for _, edge := range s.board.Edges(site) {
			if distance[edge.To] >= distance[site] {
				continue
			}
			s.routes[edge.River]++
			if s.visited[edge.To] != pair {
				s.visited[edge.To], s.queue = pair, append(s.queue, edge.To)
			}
		}
	}
}

// measureCentrality sets central, and reports whether it is final.
func (s *survey) measureCentrality(limit budget) bool {
	sites := len(s.board.Sites)
	pivots := min(sites, max(16, closenessWork/(sites+2*len(s.board.Rivers)+1)))
	if s.central == nil {
		s.reached, s.farness, s.distance = make([]int32, sites), make([]int64, sites), make([]int32, sites)
		s.central = make([]float64, sites)
	} else if s.pivot == pivots {
		return true
	}
	for ; s.pivot < pivots && !limit.late(); s.pivot++ {
		s.spread(int32(s.pivot * sites / pivots))
	}
	most := 0.0
	for site, reached := range s.reached {
		// Squaring the count scales closeness by the share of the map within reach, so islands are not central.
		s.central[site] = float64(reached) * float64(reached) / float64(max(1, s.farness[site]))
		most = max(most, s.central[site])
	}
	for site := range s.central {
		if most > 0 {
			s.central[site] /= most
		}
		if s.board.MineAt(int32(site)) >= 0 {
			s.central[site]++
		}
	}
	return s.pivot == pivots
}

func (s *survey) spread(pivot int32) {
	clear(s.distance)
	s.queue = append(s.queue[:0], pivot)
	for head := 0; head < len(s.queue); head++ {
		site := s.queue[head]
		for _, edge := range s.board.Edges(site) {
			if s.distance[edge.To] == 0 && edge.To != pivot {
				s.distance[edge.To] = s.distance[site] + 1
				s.reached[edge.To]++
				s.farness[edge.To] += int64(s.distance[edge.To])
				s.queue = append(s.queue, edge.To)
			}
		}
	}
}
