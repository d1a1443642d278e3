package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"towpath/logs"
	"towpath/logs/store"
	"towpath/solver"
)

// mostDeliveries is how often a run may lose its worker before it fails.
const mostDeliveries = 3

// job is one upload or one batch. The methods of Queue that take a job expect
// its lock to be held, but for enqueue and publish.
type job struct {
	id        string
	lane      lane
	origin    store.Origin
	inputs    map[string][]byte
	published atomic.Bool
	// done is closed when no run is left, or err is set.
	done chan struct{}

	mu     sync.Mutex
	left   []task
	ended  map[string]store.Run
	holder *lease
	// attempt is the live log of left[0], if it has one.
	attempt *store.Attempt
	// failures counts the workers lost since a run last ended. After any loss
	// the job is suspect, and goes out a run at a time to find the one to blame.
	failures  int
	suspect   bool
	withdrawn bool
	over      bool
	err       error
}

// lease is a worker's hold on a job. Queue.mu guards seen and cancelled.
type lease struct {
	id        string
	job       *job
	worker    string
	member    *Worker
	seen      time.Time
	cancelled []string
}

func newJob(l lane, origin store.Origin, tasks []task) *job {
	return &job{
		id: store.NewID(), lane: l, origin: origin, left: tasks,
		inputs: map[string][]byte{}, ended: map[string]store.Run{}, done: make(chan struct{}),
	}
}

func (q *Queue) enqueue(j *job) {
	q.mu.Lock()
	q.jobs[j.id] = j
	for _, t := range j.left {
		q.byRun[t.Run] = j
	}
	q.mu.Unlock()
	q.publish(j)
}

// publish puts a job in the stream. If that fails, supervise tries again.
func (q *Queue) publish(j *job) {
	if !q.conn.IsConnected() || j.published.Swap(true) {
		return
	}
	if _, err := q.js.Publish(q.ctx, q.broker.names.jobs(j.lane), []byte(j.id)); err != nil && q.ctx.Err() == nil {
		slog.Warn("cannot queue a job yet", "error", err)
		j.published.Store(false)
	}
}

func (q *Queue) allJobs() []*job {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Collect(maps.Values(q.jobs))
}

// settle notes that runs have ended.
func (q *Queue) settle(j *job, runs ...store.Run) {
	q.mu.Lock()
	for _, run := range runs {
		j.ended[run.ID] = run
		delete(q.byRun, run.ID)
		if j.holder != nil {
			j.holder.member.count(run)
		}
	}
	q.mu.Unlock()
	j.failures = 0
	j.left = slices.DeleteFunc(j.left, func(t task) bool {
		_, ended := j.ended[t.Run]
		return ended
	})
	if len(j.left) == 0 {
		q.drop(j, nil)
	}
}

// drop ends a job, with an error if runs are left. An upload stays queued in the store.
func (q *Queue) drop(j *job, err error) {
	if j.over {
		return
	}
	j.over, j.err = true, err
	for _, t := range j.left {
		if j.lane == games {
			q.abort(t.Run, logs.End{Status: logs.Interrupted, Error: "the tournament stopped before this game ended"})
		}
	}
	q.takeBack(j, err != nil)
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.jobs, j.id)
	for _, t := range j.left {
		if q.byRun[t.Run] == j {
			delete(q.byRun, t.Run)
		}
	}
	if j.lane != games {
		q.uploads--
	}
	close(j.done)
}

// takeBack ends the job's lease and its live log, and returns the runs that
// were cancelled meanwhile.
func (q *Queue) takeBack(j *job, tell bool) (cancelled []string) {
	if j.attempt != nil {
		if err := j.attempt.Abandon(); err != nil {
			slog.Warn("cannot record that a run is queued again", "error", err)
		}
		j.attempt = nil
	}
	held := j.holder
	if held == nil {
		return nil
	}
	j.holder = nil
	if tell {
		defer q.nudge(held.worker)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.leases, held.id)
	return held.cancelled
}

// expire takes a job from a worker that has fallen silent.
func (q *Queue) expire(j *job) {
	if j.holder == nil || (j.holder.worker == localWorker && q.local.holds(j.holder.id)) {
		return
	}
	q.mu.Lock()
	silent := time.Since(j.holder.seen) > q.options.Patience
	q.mu.Unlock()
	if silent {
		q.lose(j, fmt.Sprintf("worker %s stopped answering", j.holder.member.Name))
	}
}

func (q *Queue) renewLeases() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, held := range q.leases {
		held.seen = time.Now()
	}
}

// lose frees a job for another worker. A cause counts against its next run.
func (q *Queue) lose(j *job, cause string) {
	if cause != "" {
		j.failures++
		j.suspect = true
		slog.Warn("a job was lost", "cause", cause, "runs", len(j.left), "deliveries", j.failures)
	}
	if j.failures >= mostDeliveries {
		q.endNow(j, j.left[0], logs.End{Status: logs.Failed, Error: fmt.Sprintf("gave up after %d tries: %s", mostDeliveries, cause)})
	}
	if j.withdrawn {
		q.drop(j, ErrWithdrawn)
	}
	for _, id := range q.takeBack(j, true) {
		q.cancel(j, id)
	}
}

func (q *Queue) cancel(j *job, id string) {
	at := slices.IndexFunc(j.left, func(t task) bool { return t.Run == id })
	switch {
	case at < 0 || j.over:
	case j.holder == nil:
		q.endNow(j, j.left[at], logs.End{Status: logs.Cancelled})
	default:
		q.mu.Lock()
		if !slices.Contains(j.holder.cancelled, id) {
			j.holder.cancelled = append(j.holder.cancelled, id)
		}
		q.mu.Unlock()
		q.nudge(j.holder.worker)
	}
}

// endNow ends a run without its worker.
func (q *Queue) endNow(j *job, t task, end logs.End) {
	var spec solver.Spec
	if t.Spec != nil {
		spec = *t.Spec
		spec.Input = j.inputs[t.Input]
	} else {
		_ = q.store.Job(t.Run, &spec) // Without it the log only lacks its input.
	}
	if j.attempt == nil && q.begin(j, t) == nil {
		q.writeStart(j.attempt, spec)
	}
	j.attempt = nil
	run, ok := q.abort(t.Run, end)
	if !ok {
		run = describe(t.Run, &spec, j.origin)
		run.State, run.Error = end.Status, end.Error
	}
	q.settle(j, run)
}

// begin opens the live log of a run.
func (q *Queue) begin(j *job, t task) (err error) {
	if t.Spec != nil {
		if _, err := q.store.Create(store.Pending{Run: describe(t.Run, t.Spec, j.origin)}); err != nil {
			return err
		}
	}
	j.attempt, err = q.store.Begin(t.Run)
	return err
}

// writeStart gives a run that never began the start that it would have had,
// so that its page can show the input. The problem is stopped before it plays.
func (q *Queue) writeStart(attempt *store.Attempt, spec solver.Spec) {
	problem, err := q.options.Catalogue.Named(spec.Problem)
	if err != nil {
		return
	}
	ctx, cancel := context.WithCancel(q.ctx)
	cancel()
	_, _ = solver.Execute(ctx, problem, spec, firstLine{attempt})
}

type firstLine struct{ attempt *store.Attempt }

func (w firstLine) Write(line []byte) (int, error) {
	n, _ := w.attempt.Write(line)
	return n, errors.New("only the start is wanted")
}

func (q *Queue) nudge(worker string) {
	_ = q.conn.Publish(q.broker.names.nudges(worker), nil) // Its next beat would tell it anyway.
}
