package classic

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"towpath/solver/punter/bots/internal/bot"
)

// reported is how many candidates a bot puts in its note.
const reported = 16

// choice is a river with its immediate gain. Luck breaks ties.
type choice struct {
	gain  int64
	luck  uint32
	river int32
}

// newChoice gives a river the same luck all game, so that a sorted choice stays sorted.
func newChoice(key uint64, river int32, gain int64) choice {
	return choice{gain, uint32(bot.Mix(key, uint64(river))), river}
}

func (c choice) beats(other choice) bool {
	if c.gain != other.gain {
		return c.gain > other.gain
	}
	return c.luck > other.luck || c.luck == other.luck && c.river < other.river
}

func sortChoices(choices []choice) {
	slices.SortFunc(choices, func(a, b choice) int {
		return cmp.Or(cmp.Compare(b.gain, a.gain), cmp.Compare(b.luck, a.luck), cmp.Compare(a.river, b.river))
	})
}

// choices is a heap with the best on top. It does without container/heap, which would allocate for each entry.
type choices []choice

func (h *choices) push(c choice) {
	*h = append(*h, c)
	heap, i := *h, len(*h)-1
	for i > 0 && c.beats(heap[(i-1)/2]) {
		heap[i] = heap[(i-1)/2]
		i = (i - 1) / 2
	}
	heap[i] = c
}

func (h *choices) pop() {
	heap, last := (*h)[:len(*h)-1], (*h)[len(*h)-1]
	*h = heap
	for i := 0; i < len(heap); {
		child := 2*i + 1
		if child+1 < len(heap) && heap[child+1].beats(heap[child]) {
			child++
		}
		if child >= len(heap) || !heap[child].beats(last) {
			heap[i] = last
			return
		}
		heap[i], i = heap[child], child
	}
}

// leaders keeps the best few of the items that it is offered, best first.
type leaders[T any] struct {
	limit int
	beats func(a, b T) bool
	items []T
}

func (l *leaders[T]) offer(item T) {
	if len(l.items) < l.limit {
		l.items = append(l.items, item)
	} else if !l.beats(item, l.items[l.limit-1]) {
		return
	}
	i := len(l.items) - 1
	for ; i > 0 && l.beats(item, l.items[i-1]); i-- {
		l.items[i] = l.items[i-1]
	}
	l.items[i] = item
}

// reportGains notes the candidates of a greedy bot. Futures gives the part of a river's gain that comes from bets.
func reportGains(at bot.Position, chosen choice, candidates []choice, futures func(river int32) int64) {
	at.Note.Number("gain", float64(chosen.gain))
	if chosen.gain == 0 {
		at.Note.Say("No free river gains anything, so it takes one at random.")
		at.Note.River(chosen.river, 0, "drawn at random")
		return
	}
	best := leaders[choice]{limit: reported - 1, beats: choice.beats}
	for _, candidate := range candidates {
		if candidate.river != chosen.river {
			best.offer(candidate)
		}
	}
	for _, candidate := range append([]choice{chosen}, best.items...) {
		won := futures(candidate.river)
		label := "sites " + humanize.Comma(candidate.gain-won)
		if won > 0 {
			label += " + futures " + humanize.Comma(won)
		}
		if owner := at.State.Owner(candidate.river); owner >= 0 {
			label += fmt.Sprintf(", by an option on punter %d's river", owner)
		}
		at.Note.River(candidate.river, float64(candidate.gain), label)
	}
}
