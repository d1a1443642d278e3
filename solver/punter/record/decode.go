package record

import (
	"bytes"
	"slices"

	"towpath/logs"
	"towpath/solver/punter/internal/scan"
)

// stepDecoder reads steps as AppendJSON writes them several times faster than
// encoding/json, which it leaves any other to. It knows which is which by
// writing the step out again.
type stepDecoder struct {
	written []byte
	// ids and rivers are stock from which the steps' lists are cut.
	ids    []ID
	rivers []int32
}

func (d *stepDecoder) decode(event logs.Event, step *Step) error {
	s := scan.New(event.Data)
	for s.Object(""); s.Member(); {
		switch string(s.Key()) {
		case "player":
			step.Player = int(s.Int(""))
		case "move":
			step.Move = s.String("")
		case "route":
			step.Route = readList(s, &d.ids)
		case "claims":
			step.Claims = readList(s, &d.rivers)
		case "options":
			step.Options = readList(s, &d.rivers)
		case "gain":
			step.Gain = s.Int("")
		case "score":
			step.Score = s.Int("")
		case "us":
			step.US = s.Int("")
		case "state":
			step.State = int(s.Int(""))
		default:
			s.Skip()
		}
	}
	if d.written = step.AppendJSON(d.written[:0]); bytes.Equal(d.written, event.Data) {
		return nil
	}
	*step = Step{}
	return event.Decode(step)
}

func readList[T ID | int32](s *scan.Scanner, stock *[]T) []T {
	const refill = 256
	list := *stock
	if cap(list) < 2 {
		list = make([]T, 0, refill)
	}
	for s.List(""); s.Entry(); {
		list = append(list, T(s.Int("")))
	}
	*stock = list[len(list):]
	return slices.Clip(list)
}
