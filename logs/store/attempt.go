package store

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"towpath/logs"
)

// ErrSuperseded tells an attempt that its run has ended, gone or begun again.
var ErrSuperseded = errors.New("this attempt is no longer wanted")

// Attempt is one try at writing a run's log.
type Attempt struct {
	store *Store
	id    string
	live  *liveRun
	file  *os.File

	// The rest is guarded by live.mu.
	// unseen is a part of a line, or the end, which followers must not see
	// before the run's state says so.
	unseen []byte
	lines  int
}

// Begin starts a run's log. An earlier attempt is thrown away, and its
// followers get ErrRestarted.
func (s *Store) Begin(id string) (*Attempt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	live, err := s.unfinished(id)
	if err != nil {
		return nil, err
	}
	e := s.requeue(live)
	file, err := os.OpenFile(s.livePath(id), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, fileMode)
	if err != nil {
		return nil, err
	}
	attempt := &Attempt{store: s, id: id, live: live, file: file}
	live.restart(attempt)
	e.State = Running
	if err := s.record(e); err != nil {
		live.restart(nil)
		return nil, err
	}
	return attempt, nil
}

func (s *Store) unfinished(id string) (*liveRun, error) {
	live := s.live(id)
	switch {
	case s.closed:
		return nil, ErrClosed
	case live == nil || live.isComplete():
		return nil, ErrSuperseded
	}
	return live, nil
}

// requeue throws away any attempt, and returns the entry that says so.
func (s *Store) requeue(live *liveRun) entry {
	live.restart(nil)
	e := live.describe()
	if e.State == Running {
		e.State = Queued
		e.Attempt++
		_ = os.Remove(s.livePath(e.ID))
		_ = os.RemoveAll(s.path("cache", e.ID))
	}
	return e
}

// Write appends to the log, in pieces of any size. After an error other than
// ErrSuperseded, the caller ends the run with Store.Abort.
func (a *Attempt) Write(piece []byte) (int, error) {
	live := a.live
	live.mu.Lock()
	defer live.mu.Unlock()
	if live.attempt != a {
		return 0, ErrSuperseded
	}
	if n, err := a.file.Write(piece); err != nil {
		return n, err
	}
	a.unseen = append(a.unseen, piece...)
	if bytes.IndexByte(piece, '\n') < 0 {
		return len(piece), nil
	}
	var err error
	whole := 0
	for line := range bytes.Lines(a.unseen) {
		if line[len(line)-1] != '\n' {
			break
		}
		seq, eventType, ok := logs.Head(line)
		if !ok || seq != a.lines || (seq == 0) != (eventType == logs.TypeStart) {
			err = fmt.Errorf("line %d of the log is not the event that should come next", a.lines+1)
		}
		if err != nil || eventType == logs.TypeEnd {
			break
		}
		if eventType == logs.TypeStep {
			live.steps++
		}
		a.lines++
		whole += len(line)
	}
	if whole > 0 {
		live.text = append(live.text, a.unseen[:whole]...)
		a.unseen = bytes.Clone(a.unseen[whole:])
		live.changed.fire()
	}
	return len(piece), err
}

// Abandon throws the attempt away and queues the run again.
func (a *Attempt) Abandon() error {
	s := a.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if !a.current() {
		return nil
	}
	return s.record(s.requeue(a.live))
}

func (a *Attempt) current() bool {
	a.live.mu.Lock()
	defer a.live.mu.Unlock()
	return a.live.attempt == a
}

// Finish makes the attempt, whose last line must be an end, the run's log.
// Errors are as for Write.
func (a *Attempt) Finish(host Host) (Run, error) {
	s := a.store
	a.live.mu.Lock()
	text, last := a.live.text, a.unseen
	a.live.mu.Unlock()
	end, ok := endOf(last)
	synced := a.file.Sync()

	var run Run
	err := s.durably(func() error {
		switch {
		case !a.current():
			return ErrSuperseded
		case synced != nil:
			return synced
		case !ok:
			return errors.New("the log has no end")
		}
		e := a.live.describe()
		e.Host = host
		text = append(text, last...)
		_ = a.file.Close()
		if err := s.place(&e.Run, text, s.livePath(a.id)); err != nil {
			return err
		}
		e.end(end)
		if err := s.record(e); err != nil {
			s.removeLog(a.id)
			return err
		}
		s.retire(a.live, text)
		run = e.Run
		return nil
	})
	if err == nil {
		s.tidy(a.id)
	}
	return run, err
}

// Abort ends a run from outside, keeping the events so far. It succeeds even
// on a full disk, where the end may then last only as long as the process.
func (s *Store) Abort(id string, end logs.End) (Run, error) {
	var run Run
	stored := false
	err := s.durably(func() error {
		live, err := s.unfinished(id)
		if err != nil {
			return err
		}
		live.mu.Lock()
		live.detach()
		text := live.text
		live.mu.Unlock()
		e := live.describe()
		text = withEnd(text, e.Run, end)
		e.end(end)
		run = e.Run

		if err = s.salvage(&e, text); err != nil {
			s.spendReserve()
			err = s.salvage(&e, text)
		}
		if err != nil {
			slog.Error("cannot store the end of a run", "run", id, "error", err)
			live.update(e)
			live.finish(text)
			s.runsChanged.fire()
			return nil
		}
		s.retire(live, text)
		run, stored = e.Run, true
		return nil
	})
	if stored {
		s.tidy(id)
	}
	if run.ID != "" {
		return run, nil
	}
	return run, err
}

// salvage stores text, of which the run's live file holds all but the end.
// Mending that file needs far less room than a second copy would.
func (s *Store) salvage(e *entry, text []byte) error {
	path := s.livePath(e.ID)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, fileMode)
	if err != nil {
		return err
	}
	if _, err = file.WriteAt(text, 0); err == nil {
		err = file.Truncate(int64(len(text)))
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := s.place(&e.Run, text, path); err != nil {
		return err
	}
	return s.record(*e)
}

// place turns the synced file that holds text into the run's finished log.
// The logs of a group are many, so they are gzipped if there is room.
func (s *Store) place(run *Run, text []byte, from string) error {
	path := s.logPath(run.ID)
	if run.Group != "" {
		if packed := Gzip(nil, text); WriteBytes(path+gzipEnding, packed) == nil {
			run.Bytes = int64(len(packed))
			return nil
		}
	}
	run.Bytes = int64(len(text))
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	if err := os.Rename(from, path); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

// retire lets a run's followers finish. Later ones read the stored log.
func (s *Store) retire(live *liveRun, text []byte) {
	s.active.Delete(live.describe().ID)
	live.finish(text)
}

// tidy removes what a run needed until its end was durable.
func (s *Store) tidy(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live(id) == nil && !s.closed {
		_ = os.Remove(s.livePath(id))
		_ = os.Remove(s.jobPath(id))
	}
}
