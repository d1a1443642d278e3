package queue

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"towpath/logs"
	"towpath/logs/store"
	"towpath/solver"
)

const (
	// liveAfter is how long a tournament game runs before it can be watched.
	liveAfter = 500 * time.Millisecond
	// flushEvery gathers live events, so that a thousand viewers wake some
	// tens of times a second and not at every move.
	flushEvery = 30 * time.Millisecond
	// flushUnwatched spares the dashboard while nobody follows a tournament game.
	flushUnwatched = 500 * time.Millisecond
	// mostUnsent is how far a run may get ahead of the dashboard.
	mostUnsent = 8 << 20
)

// session plays the runs of one claim and sends their logs, in order. Quick
// games are gzipped and sent together; any other run is sent as it goes.
type session struct {
	worker  *worker
	holding *holding
	ctx     context.Context

	// sending is held while a report is under way, and guards the quick games
	// that wait for one.
	sending sync.Mutex
	played  []played
	packed  []byte
	size    int
	spare   []byte
	watched atomic.Bool

	// mu guards the log of the run in hand.
	mu     sync.Mutex
	run    string
	unsent []byte
	steps  int
	live   bool
	upload bool
	timer  *time.Timer
	err    error
}

// buffers are a session's, and are kept for the next.
type buffers struct{ unsent, packed []byte }

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

func (w *worker) playAll(ctx context.Context, h *holding, tasks []task) error {
	kept := spareBuffers.Get().(*buffers)
	s := &session{worker: w, holding: h, ctx: ctx, unsent: kept.unsent[:0], packed: kept.packed[:0]}
	for _, t := range tasks {
		if err := s.play(t); err != nil {
			return err
		}
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	defer spareBuffers.Put(kept)
	kept.unsent, kept.packed = s.unsent, s.packed
	return s.sendPlayed()
}

func (s *session) play(t task) error {
	spec, err := s.worker.supplies.spec(s.ctx, t)
	var problem solver.Problem
	if err == nil {
		spec.RunID = t.Run
		problem, err = equip(s.ctx, s.worker.catalogue, s.worker.supplies, &spec)
	}
	if err != nil {
		// With the earlier games stored, the blame falls on this one.
		s.sending.Lock()
		defer s.sending.Unlock()
		return cmp.Or(s.sendPlayed(), err)
	}
	ctx, cancel := s.holding.begin(s.ctx, t.Run)
	defer cancel()

	s.mu.Lock()
	s.run, s.steps, s.live, s.upload = t.Run, 0, t.Spec == nil, t.Spec == nil
	delay := liveAfter
	if s.live {
		delay = 0
	}
	s.timer = time.AfterFunc(delay, func() { s.flush(t.Run) })
	s.mu.Unlock()

	began := time.Now()
	end, err := solver.Execute(ctx, problem, spec, s)
	return s.finish(t.Run, end, err, store.Host{Took: time.Since(began), Overloaded: s.worker.gauge.overloadedSince(began)})
}

// Write takes one line of the log.
func (s *session) Write(line []byte) (int, error) {
	_, eventType, _ := logs.Head(line)
	s.mu.Lock()
	if s.err == nil {
		// A job that was stopped must not go on to record a cancellation.
		s.err = s.ctx.Err()
	}
	if s.err != nil {
		defer s.mu.Unlock()
		return 0, s.err
	}
	if s.live && len(s.unsent) == 0 {
		if s.upload || s.watched.Load() {
			s.timer.Reset(flushEvery)
		} else {
			s.timer.Reset(flushUnwatched)
		}
	}
	if eventType == logs.TypeStep {
		s.steps++
	}
	s.unsent = append(s.unsent, line...)
	run, behind := s.run, len(s.unsent) > mostUnsent
	s.mu.Unlock()
	if behind {
		s.flush(run)
	}
	return len(line), nil
}

// flush sends what there is of a run's log, unless the run has ended.
func (s *session) flush(run string) {
	s.sending.Lock()
	defer s.sending.Unlock()
	s.mu.Lock()
	if s.run != run || s.err != nil {
		s.mu.Unlock()
		return
	}
	text := s.unsent
	s.unsent, s.spare, s.live = s.spare[:0], text, true
	s.mu.Unlock()

	if err := s.sendLive(run, text, nil); err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = err
		s.holding.cancelRuns([]string{run})
	}
}

func (s *session) finish(run string, end logs.End, err error, host store.Host) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer.Stop()
	text := s.unsent
	s.run, s.unsent = "", text[:0]
	if err != nil {
		return err
	}
	if s.err != nil {
		return s.err
	}
	if s.live {
		return s.sendLive(run, text, &host)
	}
	const headingSize = 1000
	s.spare = store.Gzip(s.spare[:0], text)
	size, most := len(s.spare)+len(end.Result)+len(end.Error)+headingSize, s.worker.mostPayload()
	if size > most {
		return s.sendLive(run, text, &host)
	}
	if s.size+size > most {
		err = s.sendPlayed()
	}
	s.played = append(s.played, played{Run: run, End: end, Steps: s.steps, Size: len(s.spare), Host: host})
	s.packed, s.size = append(s.packed, s.spare...), s.size+size
	return err
}

func (s *session) sendPlayed() error {
	if len(s.played) == 0 {
		return nil
	}
	_, err := s.worker.tell(s.ctx, report{Lease: s.holding.lease, Played: s.played}, s.packed)
	s.played, s.packed, s.size = s.played[:0], s.packed[:0], 0
	return err
}

// sendLive sends the next part of a log. A host says that it is the last.
func (s *session) sendLive(run string, text []byte, host *store.Host) error {
	err := s.sendPlayed()
	for ; err == nil && len(text) > remotePayload; text = text[remotePayload:] {
		_, err = s.worker.tell(s.ctx, report{Lease: s.holding.lease, Piece: &piece{Run: run}}, text[:remotePayload])
	}
	if err != nil {
		return err
	}
	reply, err := s.worker.tell(s.ctx, report{Lease: s.holding.lease, Piece: &piece{Run: run, Last: host}}, text)
	s.watched.Store(reply.Watched)
	return err
}
