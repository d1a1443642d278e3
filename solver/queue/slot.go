package queue

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"towpath/logs/store"
)

// holding is a job in a worker's hands.
type holding struct {
	lease   string
	message jetstream.Msg
	stop    context.CancelCauseFunc

	mu        sync.Mutex
	cancelled []string
	running   string
	cancel    context.CancelFunc
}

// fillSlot pulls one job whenever the slot is free.
func (w *worker) fillSlot(ctx context.Context, l lane, n int) {
	mustWait := func() bool {
		return l == games && makesWay(n, int(w.searching.Load()), int(w.matching.Load()), cores())
	}
	uploads := map[lane]*atomic.Int32{searches: &w.searching, matches: &w.matching}[l]
	for ctx.Err() == nil {
		if mustWait() {
			pause(ctx, 50*time.Millisecond)
			continue
		}
		pull, cancel := context.WithTimeout(ctx, 9*time.Second)
		message, err := w.consumers[l].Next(jetstream.FetchContext(pull))
		cancel()
		switch {
		case errors.Is(err, nats.ErrTimeout):
		case err != nil:
			pause(ctx, w.every/4)
		case mustWait():
			_ = message.Nak()
		case l == games:
			w.take(ctx, message)
		default:
			uploads.Add(1)
			w.take(ctx, message)
			uploads.Add(-1)
		}
	}
}

// makesWay reports whether the nth tournament slot must leave its core to
// uploads. The first ignores searches, which may go on all night.
func makesWay(n, searches, matches, cores int) bool {
	if n == 0 {
		searches = 0
	}
	return n+searches+matches >= cores
}

// withinCores cuts a number of slots, because bots that share a core run out of time.
func withinCores(slots int) int {
	if slots > cores() {
		slog.Warn("using one slot for each core", "asked", slots, "cores", cores())
	}
	return min(slots, cores())
}

// take plays a job, and acknowledges it once all its logs are stored. A lost
// acknowledgement costs only a claim that is refused.
func (w *worker) take(ctx context.Context, message jetstream.Msg) {
	jobCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	h := &holding{lease: store.NewID(), message: message, stop: stop}
	defer w.held.Delete(h.lease)
	for {
		reply, err := w.tell(jobCtx, report{Lease: h.lease, Claim: string(message.Data())}, nil)
		switch {
		case err != nil:
			w.giveBack(ctx, h, nil)
			pause(jobCtx, w.every/4)
			return
		case reply.Busy:
			_ = message.NakWithDelay(w.every)
			return
		case len(reply.Tasks) == 0:
			_ = message.Ack()
			return
		}
		w.held.Store(h.lease, h)
		if err := w.playAll(jobCtx, h, reply.Tasks); err != nil {
			if jobCtx.Err() != nil || errors.Is(err, errLeaseLost) {
				err = nil
			}
			w.giveBack(ctx, h, err)
			return
		}
	}
}

// giveBack frees a job for another try. A cause counts against it.
func (w *worker) giveBack(ctx context.Context, h *holding, cause error) {
	if ctx.Err() != nil && w.id == localWorker {
		return // The dashboard is closing too.
	}
	var why release
	if cause != nil {
		why.Cause = store.Cause(cause)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*w.every)
	defer cancel()
	_, _ = w.tell(ctx, report{Lease: h.lease, Release: &why}, nil) // Otherwise the lease runs out.
	_ = h.message.Nak()
}

// begin returns the context of a run, which ends when the user cancels it.
func (h *holding) begin(ctx context.Context, id string) (context.Context, context.CancelFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	ctx, h.cancel = context.WithCancel(ctx)
	if h.running = id; slices.Contains(h.cancelled, id) {
		h.cancel()
	}
	return ctx, h.cancel
}

func (h *holding) cancelRuns(ids []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.cancelled = ids; slices.Contains(ids, h.running) {
		h.cancel()
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
