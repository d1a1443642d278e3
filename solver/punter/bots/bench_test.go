package bots

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"towpath/solver/internal/corpus"
	"towpath/solver/punter/game"
	"towpath/solver/punter/maps"
)

func corpusMap(b *testing.B, path string) *game.Map {
	return must(maps.Decode(must(os.ReadFile(corpus.Path(b, "punter", path))))).Map
}

// BenchmarkSixteen plays a whole game of 16 equal bots, with the rules but no referee or log.
func BenchmarkSixteen(b *testing.B) {
	board := corpusMap(b, "practice-maps/edinburgh-sparse.json")
	for _, name := range []string{"fast-greedy", "greedy", "chaos"} {
		b.Run(name, func(b *testing.B) {
			for seed := uint64(0); b.Loop(); seed++ {
				playOut(b, board, seed, slices.Repeat([]string{name}, 16)...)
			}
		})
	}
}

// BenchmarkGrowth plays fast-greedy on ever larger maps of 32 mines.
func BenchmarkGrowth(b *testing.B) {
	for _, rivers := range []int{1000, 10_000, 100_000} {
		board := must(maps.Generate("streets", rivers, 32, 1)).Map
		for _, seats := range []int{2, 16} {
			b.Run(fmt.Sprintf("rivers=%d/seats=%d", rivers, seats), func(b *testing.B) {
				b.ReportAllocs()
				for seed := uint64(0); b.Loop(); seed++ {
					playOut(b, board, seed, slices.Repeat([]string{"fast-greedy"}, seats)...)
				}
			})
		}
	}
}

// BenchmarkClock reports each bot's slowest move on 10,000 rivers, under a clock
// of 100 ms. Every move is made by a new bot, as in offline mode.
func BenchmarkClock(b *testing.B) {
	const clock = 100 * time.Millisecond
	board := corpusMap(b, "maps/edinburgh-10000.json")
	var positions []Position
	for _, seats := range []int{2, 16} {
		history := playOut(b, board, 1, slices.Repeat([]string{"fast-greedy"}, seats)...).history
		for _, step := range []int{0, 4000, 8000} {
			m := &match{State: game.New(board, seats, game.Rules{})}
			for _, turn := range history[:step] {
				m.play(b, turn.Move)
			}
			positions = append(positions, m.position())
		}
	}
	for _, name := range Names() {
		b.Run(name, func(b *testing.B) {
			var worst time.Duration
			for b.Loop() {
				runtime.GC()
				for _, at := range positions {
					start := time.Now()
					at.Deadline = start.Add(clock)
					must(Parse(name)).New(1).Move(b.Context(), at)
					worst = max(worst, time.Since(start))
				}
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
