package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"towpath/logs"
)

// Finished is a whole run that is ready to be stored.
type Finished struct {
	Run Run
	// Gzipped is its log, from Gzip.
	Gzipped []byte
}

// Pack prepares a log that was read from outside, under a new id. It does all
// the slow work, so many may be packed at once and then Put together.
func Pack(log *logs.Log, origin Origin) (Finished, error) {
	run := Run{ID: NewID(), Origin: origin}
	run.begin(log.Start)
	var text []byte
	for seq, event := range log.Events {
		data := event.Data
		if bytes.ContainsAny(data, " \t\r\n") {
			var compact bytes.Buffer
			if err := json.Compact(&compact, data); err != nil {
				return Finished{}, &logs.LineError{Line: seq + 1, Cause: err.Error()}
			}
			data = compact.Bytes()
		}
		if quoted, _ := json.Marshal(event.Type); len(quoted) != len(event.Type)+2 || !isPrintableASCII(event.Type) {
			// The writer quotes types as Go does, which agrees with JSON only on plain names.
			event.Type = "unknown"
		}
		text, _ = logs.AppendLine(text, seq, max(event.MS, 0), event.Type, verbatim(data)) // It writes its own JSON.
		if event.Type == logs.TypeStep {
			run.Steps++
		}
	}
	end := logs.End{Status: logs.Interrupted, Error: "the log stops before its end"}
	if log.Torn {
		end.Error = "the log was cut off in the middle of a line; it replays up to its last whole event"
	}
	if log.End != nil {
		end = *log.End
	} else {
		text = withEnd(text, run, end)
	}
	run.end(end)
	return Finished{Run: run, Gzipped: Gzip(nil, text)}, nil
}

func isPrintableASCII(name string) bool {
	return !bytes.ContainsFunc([]byte(name), func(r rune) bool { return r < ' ' || r > '~' })
}

type verbatim []byte

func (v verbatim) AppendJSON(dst []byte) []byte { return append(dst, v...) }

// Import stores logs as new runs, all or none. One that was cut off gets an
// end that says so.
func (s *Store) Import(origin Origin, parsed ...*logs.Log) ([]Run, error) {
	batch := make([]Finished, len(parsed))
	for i, log := range parsed {
		var err error
		if batch[i], err = Pack(log, origin); err != nil {
			return nil, err
		}
	}
	return s.Put(batch...)
}

// Put stores finished runs, all or none, with one wait for the disk. Where a
// run of the same id has settled, that one stays and is returned.
func (s *Store) Put(batch ...Finished) ([]Run, error) {
	staged, err := s.stage(batch)
	defer func() {
		for _, path := range staged {
			if path != "" {
				_ = os.Remove(path)
			}
		}
	}()
	if err != nil {
		return nil, err
	}
	runs := make([]Run, len(batch))
	var placed []string
	err = s.durably(func() (err error) {
		var entries []entry
		defer func() {
			for _, e := range entries {
				if err != nil {
					s.removeLog(e.ID)
				}
			}
		}()
		for i, finished := range batch {
			finished.Run.Bytes = int64(len(finished.Gzipped))
			if runs[i], err = s.succeed(finished.Run); errors.Is(err, ErrSettled) {
				continue
			} else if err != nil {
				return err
			}
			id := runs[i].ID
			if runs[i].Attempt > 0 {
				s.removeLog(id)
			}
			if err := os.Rename(staged[i], s.logPath(id)+gzipEnding); err != nil {
				return err
			}
			staged[i], entries, placed = "", append(entries, entry{Run: runs[i]}), append(placed, id)
		}
		if err := s.record(entries...); err != nil {
			return err
		}
		for i, run := range runs {
			if live := s.live(run.ID); live != nil && staged[i] == "" {
				text, _ := gunzip(batch[i].Gzipped)
				live.restart(nil)
				s.retire(live, text)
				_ = os.Remove(s.livePath(run.ID))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	_ = placed
	return runs, nil
}

// stage writes each log to a temporary file beside its place.
func (s *Store) stage(batch []Finished) (staged []string, err error) {
	for _, finished := range batch {
		if !ValidID(finished.Run.ID) || !finished.Run.Ended() {
			return staged, fmt.Errorf("%q is not a finished run", finished.Run.ID)
		}
		folder := filepath.Dir(s.logPath(finished.Run.ID))
		if err := os.MkdirAll(folder, folderMode); err != nil {
			return staged, err
		}
		file, err := os.CreateTemp(folder, temporaryPattern)
		if err != nil {
			return staged, err
		}
		staged = append(staged, file.Name())
		_, err = file.Write(finished.Gzipped)
		if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
			return staged, err
		}
	}
	return staged, nil
}
