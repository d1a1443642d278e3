package analysis

import "context"

// ceilings gives a seat's ceiling before each deal, and after the last.
//
// A ceiling only falls, because rivers only get dearer. So the game is played
// backwards, one mine at a time: then rivers get cheaper, and a flood has only
// to spread from each. The exception is the seat's own options. Giving one back
// makes its river dearer and all else more affordable, and the flood starts again.
func (h *history) ceilings(ctx context.Context, seat int) ([]int64, error) {
	last := h.accessAt(seat, h.steps)
	ceilings := make([]int64, len(h.deals)+1)
	for i := range ceilings {
		ceilings[i] = last.floor()
	}
	rewound := *last
	rewound.cost = make([]int16, len(last.cost))
	f := newFlood(&rewound)
	for mine := range h.board.Mines {
		copy(f.cost, last.cost)
		f.options = last.options
		f.from(mine)
		for i := len(h.deals) - 1; i >= 0; i-- {
			ceilings[i+1] += f.points
			switch d := &h.deals[i]; {
			case d.seat == seat && d.option:
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				f.cost[d.river] = priced
				f.options++
				f.restart(mine)
			case d.seat == seat || f.cost[d.river] == open:
			case d.option:
				f.cheapen(d.river, priced)
			default:
				f.cheapen(d.river, open)
			}
		}
		ceilings[0] += f.points
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return ceilings, nil
}

func (f *flood) cheapen(river int32, cost int16) {
	f.cost[river] = cost
	near, far := f.board.Rivers[river].A, f.board.Rivers[river].B
	if f.spent[near] > f.spent[far] {
		near, far = far, near
	}
	if total := int(f.spent[near]) + int(cost); total <= f.options && total < int(f.spent[far]) {
		f.lower(far, int16(total))
	}
}
