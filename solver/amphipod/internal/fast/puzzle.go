package fast

import "towpath/solver/amphipod/internal/burrow"

// puzzle is a burrow reduced to what its detours depend on.
type puzzle struct {
	// kinds lists who must leave each room, from the bottom: with n leavers,
	// kinds[room][n] is on top.
	kinds [rooms][16]uint8
	start position
	// unavoidable is the energy that sorting would take if no one were ever in the way.
	unavoidable int
}

func reduce(board burrow.Board) puzzle {
	var p puzzle
	_, p.unavoidable = board.Settle(nil)
	var arrivals [rooms]int
	walkHome := func(piece burrow.Piece, steps int) {
		// The last to arrive takes one step down, the one before it two, and so on.
		arrivals[piece.Home()]++
		p.unavoidable += piece.Energy() * (steps + arrivals[piece.Home()])
	}
	for spot, at := range burrow.Spots {
		if piece := board.Hall[at]; piece != burrow.Empty {
			p.start |= parkedBit(piece.Home(), spot)
			walkHome(piece, burrow.Distance(at, burrow.Door(piece.Home())))
		}
	}
	for room := range rooms {
		for level := board.Unsettled(room) - 1; level >= 0; level-- {
			if piece := board.Rooms[room][level]; piece != burrow.Empty {
				p.start += leaverBit(room)
				p.kinds[room][p.start.leavers(room)] = uint8(piece.Home())
				walkHome(piece, level+1+leastHallSteps(room, piece.Home()))
			}
		}
	}
	p.start = p.sendHome(p.start)
	return p
}

// kindOf is the kind on top of a room that has so many leavers.
func (p *puzzle) kindOf(room, leavers int) int { return int(p.kinds[room&3][leavers&15] & 3) }

// sendHome takes amphipods home for as long as any can go.
func (p *puzzle) sendHome(at position) position {
	for {
		before := at
		at &^= position(at.hall() &^ at.closedKinds() &^ cutOff[taken(at.hall())])
		occupied := taken(at.hall())
		for room := range rooms {
			for n := at.leavers(room); n > 0; n-- {
				kind := p.kindOf(room, n)
				if at.leavers(kind) > 0 || occupied&between[room][kind] != 0 {
					break
				}
				at -= leaverBit(room)
			}
		}
		if at == before {
			return at
		}
	}
}

// parking is the only kind of move that the search chooses.
type parking struct{ room, spot uint8 }

// replay makes the parkings on the real board, with the moves home that follow
// each, and returns all those moves and their cost.
func replay(board *burrow.Board, parkings []parking) (plan []burrow.Move, spent int) {
	plan, spent = board.Settle(make([]burrow.Move, 0, rooms*board.Depth+len(parkings)))
	for i := 0; ; i++ {
		var cost int
		plan, cost = board.SendHome(plan)
		spent += cost
		if i == len(parkings) {
			return plan, spent
		}
		room, spot := int(parkings[i].room), parkings[i].spot
		move := burrow.Move{From: burrow.RoomCell(room, board.Top(room)), To: burrow.HallCell(burrow.Spots[spot])}
		spent += board.Make(move)
		plan = append(plan, move)
	}
}
