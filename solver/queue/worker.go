package queue

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"towpath/logs/store"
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

	js        jetstream.JetStream
	consumers map[lane]jetstream.Consumer
	nudged    chan struct{}
	gauge     gauge
	// held has a *holding for each lease.
	held sync.Map
	// uploads counts those that are running, which tournament slots make way for.
	uploads atomic.Int32
}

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
	b := beat{Name: w.name, Build: solver.Build(), Slots: w.slots[games], Cores: runtime.GOMAXPROCS(0), Leaving: leaving}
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
	encoded, err := r.encode(payload)
	if err != nil {
		return reply, err
	}
	if _, limited := ctx.Deadline(); !limited && w.id != localWorker {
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

// fillSlot pulls one job whenever the slot is free.
func (w *worker) fillSlot(ctx context.Context, l lane, n int) {
	// The first slot never makes way, so that a long search cannot halt a tournament.
	mustWait := func() bool {
		return l == games && n > 0 && n+int(w.uploads.Load()) >= max(w.slots[games], runtime.GOMAXPROCS(0))
	}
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
			w.uploads.Add(1)
			w.take(ctx, message)
			w.uploads.Add(-1)
		}
	}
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
