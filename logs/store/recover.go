package store

import (
	"errors"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"towpath/logs"
)

// mostCrashes keeps a run that brings the process down from doing so for ever.
const mostCrashes = 3

// recoverRuns queues again, or ends, each run that the last process left open.
func (s *Store) recoverRuns() error {
	for _, state := range []string{Queued, Running} {
		page, err := s.List(Filter{State: state, Oldest: true, Limit: math.MaxInt32})
		if err != nil {
			return err
		}
		for _, run := range page.Runs {
			if err := s.recoverRun(run.ID); err != nil {
				return err
			}
		}
	}
	for _, folder := range []string{"live", "jobs"} {
		files, _ := os.ReadDir(s.path(folder))
		for _, file := range files {
			if id, _, _ := strings.Cut(file.Name(), "."); s.live(id) == nil {
				_ = os.Remove(s.path(folder, file.Name()))
			}
		}
	}
	return nil
}

func (s *Store) recoverRun(id string) error {
	e, err := s.find(id)
	if err != nil {
		return err
	}
	text, err := s.readStored(id)
	if err != nil {
		text, _ = os.ReadFile(s.livePath(id))
	}
	live := &liveRun{entry: e}
	live.text, live.steps = soundPart(text)
	s.active.Store(id, live)

	if end, ok := endOf(live.text); ok {
		e = live.describe()
		e.end(end)
		if s.salvage(&e, live.text) == nil {
			s.retire(live, live.text)
			return nil
		}
		// There is no room to record it, but the next Open will try again.
		live.update(e)
		live.finish(live.text)
		return nil
	}
	s.removeLog(id)
	if e.State == Running {
		live.entry.Crashes++
	}
	if _, err := os.Stat(s.jobPath(id)); err != nil || live.entry.Crashes >= mostCrashes {
		_, err := s.Abort(id, logs.End{Status: logs.Interrupted, Error: "Towpath stopped before this run ended"})
		return err
	}
	if again := s.requeue(live); e.State == Running {
		live.update(again)
		if err := s.record(again); err != nil {
			slog.Warn("cannot record that a run is queued again", "run", id, "error", err)
		}
	}
	return nil
}

// adoptLogs brings back the finished logs that a lost or damaged journal no
// longer mentions. Their new names, pins and origins were only in the journal.
func (s *Store) adoptLogs() error {
	var found []entry
	err := filepath.WalkDir(s.path("runs"), func(_ string, file fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		id, _, _ := strings.Cut(file.Name(), ".")
		if _, err := s.find(id); !ValidID(id) || !errors.Is(err, ErrNotFound) {
			return nil
		}
		run, err := s.describeStored(id, file)
		if err != nil {
			slog.Warn("cannot read a stored log", "run", id, "error", err)
		} else {
			found = append(found, entry{Run: run})
		}
		return nil
	})
	if err != nil || len(found) == 0 {
		return err
	}
	slices.SortFunc(found, func(a, b entry) int { return a.Created.Compare(b.Created) })
	s.stamp(found[len(found)-1].Created)
	slog.Warn("found logs that the journal does not mention", "runs", len(found))
	return s.durably(func() error { return s.record(found...) })
}

func (s *Store) describeStored(id string, file fs.DirEntry) (Run, error) {
	info, err := file.Info()
	if err != nil {
		return Run{}, err
	}
	text, err := s.readStored(id)
	if err != nil {
		return Run{}, err
	}
	log, err := logs.Parse(text)
	if err != nil {
		return Run{}, err
	}
	if log.End == nil {
		return Run{}, errors.New("the log has no end")
	}
	run := Run{ID: id, Created: info.ModTime().UTC(), Bytes: info.Size()}
	run.begin(log.Start)
	run.end(*log.End)
	for range log.Of(logs.TypeStep) {
		run.Steps++
	}
	return run, nil
}
