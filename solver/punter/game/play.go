package game

import "fmt"

// Play settles the mover's turn. An illegal move becomes a pass.
func (s *State) Play(move Move) Turn {
	turn := s.Check(move)
	p := &s.punters[turn.Seat]
	before := p.score
	for _, river := range turn.Claims {
		s.owner[river] = int8(turn.Seat)
		p.score += p.network.join(s.board, s.board.Rivers[river])
	}
	for _, river := range turn.Options {
		s.holder[river] = int8(turn.Seat)
		p.score += p.network.join(s.board, s.board.Rivers[river])
	}
	for i := range p.bets {
		if bet := &p.bets[i]; !bet.Won && p.network.root(bet.Mine) == p.network.root(bet.Site) {
			bet.Won = true
			p.score += 2 * bet.Stake
			turn.Won = append(turn.Won, bet.Source)
		}
	}
	p.options -= len(turn.Options)
	p.credit += 1 - len(turn.Claims) - len(turn.Options)
	turn.Gain, turn.Score = p.score-before, p.score
	s.turn++
	return turn
}

// Check settles the mover's move without playing it, and so leaves the turn's score out.
func (s *State) Check(move Move) Turn {
	turn := Turn{Seat: s.Mover(), Move: move}
	if move.Kind == Pass {
		return Turn{Seat: turn.Seat}
	}
	refusal := s.refuseShape(move)
	var seen map[int32]bool
	if len(move.Route) > 2 {
		seen = map[int32]bool{}
	}
	for i := 1; refusal == "" && i < len(move.Route); i++ {
		if cause := s.acquire(&turn, move.Route[i-1], move.Route[i], seen); cause != "" {
			refusal = fmt.Sprintf("river %d-%d %s", move.Route[i-1], move.Route[i], cause)
		}
	}
	if refusal != "" {
		return Turn{Seat: turn.Seat, Refusal: refusal}
	}
	return turn
}

// Take returns the move that adds a river to the mover's network: a claim if it is free, else an option.
func (s *State) Take(river int32) Move {
	if s.owner[river] == Nobody {
		return Move{Kind: Claim, Route: s.board.Route(river)}
	}
	return Move{Kind: Option, Route: s.board.Route(river)}
}

func (s *State) refuseShape(move Move) string {
	rivers, affordable := len(move.Route)-1, s.Credit(s.Mover())+1
	switch {
	case move.Kind == Splurge && !s.rules.Splurges:
		return "splurges are off"
	case move.Kind == Option && !s.rules.Options:
		return "options are off"
	case rivers < 1:
		return "the move names no river"
	case move.Kind != Splurge && rivers > 1:
		return "only a splurge may take several rivers"
	case rivers > affordable:
		return fmt.Sprintf("the splurge has %d rivers, but there is credit for %d", rivers, affordable)
	}
	return ""
}

// acquire adds one river to the turn, or says what is wrong with it.
func (s *State) acquire(turn *Turn, source, target int64, seen map[int32]bool) string {
	river, exists := s.board.RiverByIDs(source, target)
	free := exists && s.owner[river] == Nobody
	switch {
	case !exists:
		return "does not exist"
	case seen[river]:
		return "occurs twice in the route"
	case free && turn.Move.Kind == Option:
		return "is free, so it has no option to buy"
	case free:
		turn.Claims = append(turn.Claims, river)
	case s.Uses(turn.Seat, river):
		return "is already the mover's"
	case turn.Move.Kind == Claim || !s.rules.Options:
		return fmt.Sprintf("is taken by punter %d", s.Owner(river))
	case s.holder[river] != Nobody:
		return fmt.Sprintf("has had its option bought by punter %d", s.Holder(river))
	case len(turn.Options) == s.OptionsLeft(turn.Seat):
		return "needs an option, and the mover has none left"
	default:
		turn.Options = append(turn.Options, river)
	}
	if seen != nil {
		seen[river] = true
	}
	return ""
}
