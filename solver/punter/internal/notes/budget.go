package notes

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"towpath/solver/punter/bots"
	"towpath/solver/punter/game"
	"towpath/solver/punter/record"
)

// The caps, in bytes of JSON.
const (
	GameBytes = 8 << 20
	MoveBytes = 64 << 10

	textBytes   = 4000
	labelBytes  = 120
	mostNumbers = 32
	// leastBytes holds a line of text and a number or two.
	leastBytes = 200
)

// Budget is what one seat may still add to the log.
type Budget int

// Spend returns as much of the note as the seat can afford while leaving
// something for each of its later moves, or nil.
func (b *Budget) Spend(note *bots.Note, board *game.Map, seat, turn, movesLeft int) json.RawMessage {
	const burst = 2
	allowance := min(MoveBytes, int(*b), max(leastBytes, burst*int(*b)/(movesLeft+1)))
	if note.Empty() || allowance < leastBytes {
		return nil
	}
	_, encoded := Fit(note, board, seat, turn, allowance)
	*b -= Budget(len(encoded))
	return encoded
}

// Fit turns a note into an event of at most so many bytes, keeping the highest values.
func Fit(note *bots.Note, board *game.Map, seat, turn, allowance int) (record.Note, json.RawMessage) {
	const markBytes, planBytes = 24, 8
	event := record.Note{Player: seat, Turn: turn, Text: Shorten(note.Text, textBytes)}
	names := slices.Sorted(maps.Keys(note.Numbers))
	names = names[:min(len(names), mostNumbers)]
	rivers, sites := highest(note.Rivers, allowance/markBytes), highest(note.Sites, allowance/markBytes)
	plan := note.Plan[:min(len(note.Plan), allowance/planBytes)]
	for {
		event.Numbers, event.Rivers, event.Sites, event.Plan = map[string]float64{}, nil, siteMarks(sites, board), plan
		for _, name := range names {
			event.Numbers[Shorten(name, labelBytes)] = note.Numbers[name]
		}
		for _, mark := range rivers {
			event.Rivers = append(event.Rivers, record.RiverMark{River: mark.Of, Value: mark.Value, Label: mark.Label})
		}
		encoded, _ := json.Marshal(event) // A Note holds only finite numbers.
		text, _ := json.Marshal(event.Text)
		scaled := func(count int) int { return count * allowance / len(encoded) * 9 / 10 }
		switch {
		case len(encoded) <= allowance:
			return event, encoded
		case len(rivers)+len(sites)+len(plan) > 0 && len(text) <= allowance/2:
			rivers, sites, plan = highest(rivers, scaled(len(rivers))), highest(sites, scaled(len(sites))), plan[:scaled(len(plan))]
		case event.Text != "":
			event.Text = Shorten(event.Text, len(event.Text)/2)
		case len(names) > 0:
			names = names[:len(names)/2]
		default:
			return event, nil
		}
	}
}

// highest copies the values, and if there are too many keeps the highest.
func highest(values []bots.Value, most int) []bots.Value {
	kept := slices.Clone(values)
	if len(kept) > most {
		slices.SortStableFunc(kept, func(a, b bots.Value) int { return cmp.Compare(b.Value, a.Value) })
		kept = kept[:most]
	}
	for i := range kept {
		kept[i].Label = Shorten(kept[i].Label, labelBytes)
	}
	return kept
}

// Shorten cuts text to at most so many bytes of valid UTF-8, and shows that it did.
func Shorten(text string, most int) string {
	const ellipsis = "…"
	switch {
	case len(text) <= most:
		return strings.ToValidUTF8(text, "?")
	case most <= len(ellipsis):
		return ""
	}
	return strings.ToValidUTF8(text[:most-len(ellipsis)], "") + ellipsis
}
