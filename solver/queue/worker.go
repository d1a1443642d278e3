package queue

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"towpath/solver"
)

// longestWait is how long a request may take before the other side counts as gone.
const longestWait = 30 * time.Second

// worker pulls jobs and plays them, within the dashboard or on another machine.
type worker struct {
	id, name  string
	names     names
	conn      *nats.Conn
	every     time.Duration
	catalogue solver.Catalogue
	supplies  supplies
	slots     map[lane]int
	// direct, for the dashboard's own slots, takes reports without copying them through NATS.
	direct func(report, []byte) (answer, error)

	js        jetstream.JetStream
	consumers map[lane]jetstream.Consumer
	nudged    chan struct{}
	gauge     gauge
	// held has a *holding for each lease.
	held sync.Map
	// searching and matching count the uploads that tournament slots make way for.
	searching, matching atomic.Int32
}

// join introduces the worker to the dashboard.
func (w *worker) join(ctx context.Context) (err error) {
	if w.js, err = jetstream.New(w.conn, jetstream.WithDefaultTimeout(longestWait)); err != nil {
		return err
	}
	w.consumers, w.nudged = map[lane]jetstream.Consumer{}, make(chan struct{}, 1)
	for l := range w.slots {
		if w.consumers[l], err = w.js.Consumer(ctx, w.names.stream(), string(l)); err != nil {
			return err
		}
	}
	if _, err := w.conn.Subscribe(w.names.nudges(w.id), func(*nats.Msg) { poke(w.nudged) }); err != nil {
		return err
	}
	return w.beat(ctx, false)
}

// work plays jobs until ctx ends, and then hands back those that it holds.
func (w *worker) work(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { w.gauge.watch(ctx) })
	for l, slots := range w.slots {
		for n := range slots {
			running.Go(func() { w.fillSlot(ctx, l, n) })
		}
	}
	ticker := time.NewTicker(w.every)
	defer ticker.Stop()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-w.nudged:
		case <-ticker.C:
		}
		if err := w.beat(ctx, false); err != nil {
			slog.Debug("the dashboard did not hear a beat", "error", err)
		}
	}
	running.Wait()
}

func (w *worker) beat(ctx context.Context, leaving bool) error {
	b := beat{Name: w.name, Build: solver.Build(), Slots: w.slots[games], Cores: cores(), Leaving: leaving}
	for _, value := range w.held.Range {
		h := value.(*holding)
		b.Leases = append(b.Leases, h.lease)
		_ = h.message.InProgress() // If this is lost, another worker is merely told that the job is busy.
	}
	b.Load, b.Overloaded = w.gauge.load(len(b.Leases)), w.gauge.overloadedSince(time.Now().Add(-w.every))
	reply, err := w.tell(ctx, report{Beat: &b}, nil)
	for _, value := range w.held.Range {
		if h := value.(*holding); slices.Contains(reply.Stop, h.lease) {
			h.stop(errLeaseLost)
		} else {
			h.cancelRuns(reply.Cancel)
		}
	}
	return err
}

func (w *worker) holds(lease string) bool {
	_, ok := w.held.Load(lease)
	return ok
}

// tell sends a report and waits for its answer.
func (w *worker) tell(ctx context.Context, r report, payload []byte) (reply answer, err error) {
	if w.direct != nil {
		return w.direct(r, payload)
	}
	encoded, err := r.encode(payload)
	if err != nil {
		return reply, err
	}
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, longestWait)
		defer cancel()
	}
	message, err := w.conn.RequestWithContext(ctx, w.names.reports(w.id), encoded)
	if err == nil {
		err = json.Unmarshal(message.Data, &reply)
	}
	switch {
	case err != nil || reply.Error == "":
		return reply, err
	case reply.Error == errLeaseLost.Error():
		return reply, errLeaseLost
	default:
		return reply, errors.New(reply.Error)
	}
}
func (w *worker) mostPayload() int {
	if w.direct != nil {
		return localPayload
	}
	return remotePayload
}
