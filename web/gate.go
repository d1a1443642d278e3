package web

import "context"

// gate bounds how many requests do one kind of costly work at once.
type gate chan struct{}

func newGate(width int) gate { return make(gate, width) }

// through waits its turn, or gives up with ctx.
func through[T any](ctx context.Context, g gate, work func() (T, error)) (T, error) {
	select {
	case g <- struct{}{}:
		defer func() { <-g }()
		return work()
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
