package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/punter/formats"
	"towpath/solver/punter/maps"
)

// replayed is one document of a source, and what replaying it gave.
type replayed struct {
	// file is the path as given, followed by the name inside an archive of several.
	file   string
	folder string
	doc    input.Document
	// incidental is set for what was found in a folder or an archive, and need not be a record.
	incidental bool

	log     *logs.Log
	verdict solver.Verdict
	err     error
}

// recordSet is the files of one `verify` or `import`, with a count of how they fared.
type recordSet struct {
	*console
	problems solver.Catalogue
	sources  []source
	// companions are the maps among the files.
	companions []input.Document
	// isSingle is set if there is only one other file, whose refusal is then the command's own error.
	isSingle bool
	refusal  error

	found, passedOver, disagreeing, unreadable int
}

var errNotARecord = errors.New("not a record")

func notARecord(doc input.Document) error {
	return input.Errorf(doc.FirstLine(), "this is not a Towpath log, a PuntTV game or a pankdm battle log")
}

// gather looks through the files once for maps, since a game may come before its own.
func (c *console) gather(paths []string, library *maps.Library) *recordSet {
	set := &recordSet{console: c, problems: catalogue(punter.New(library)), sources: c.sources(paths)}
	type sorted struct {
		maps   []input.Document
		others int
	}
	others := 0
	for found := range inOrder(c.ctx, slices.Values(set.sources), func(s source) sorted {
		docs, err := s.read()
		if err != nil {
			return sorted{others: 1} // The second reading reports it.
		}
		found := slices.DeleteFunc(slices.Clone(docs), func(doc input.Document) bool { return !maps.Recognises(doc) })
		return sorted{found, len(docs) - len(found)}
	}) {
		set.companions, others = append(set.companions, found.maps...), others+found.others
	}
	set.isSingle = others == 1
	return set
}

func (s *recordSet) documents(yield func(replayed) bool) {
	for _, from := range s.sources {
		docs, err := from.read()
		if err != nil && !yield(replayed{file: from.path, err: err}) {
			return
		}
		for _, doc := range docs {
			r := replayed{file: from.path, folder: from.folder, doc: doc, incidental: from.folder != "" || len(docs) > 1}
			if len(docs) > 1 {
				r.file += ":" + doc.Name
			}
			if !yield(r) {
				return
			}
		}
	}
}

// replay yields every record in order, and every file that should have been one, with its error.
func (s *recordSet) replay() iter.Seq[replayed] {
	return func(yield func(replayed) bool) {
		for r := range inOrder(s.ctx, s.documents, s.replayOne) {
			switch {
			case errors.Is(r.err, errNotARecord) && maps.Recognises(r.doc):
				continue
			case r.incidental && (errors.Is(r.err, errNotARecord) || errors.Is(r.err, formats.ErrNoGame)):
				s.passedOver++
				continue
			case errors.Is(r.err, errNotARecord):
				r.err = inFile(r.file, notARecord(r.doc))
			}
			if s.found++; !yield(r) {
				return
			}
		}
	}
}

func (s *recordSet) replayOne(r replayed) replayed {
	switch {
	case r.err != nil:
	case !s.problems.IsRecord(r.doc):
		r.err = errNotARecord
	default:
		if r.log, r.err = s.problems.ReadRecord(r.doc, s.companions); r.err == nil {
			r.verdict, r.err = s.problems.Verify(s.ctx, r.log)
		}
		r.err = inFile(r.file, r.err)
	}
	return r
}

// remark says what was skipped in reading a record, and if it was cut off.
func (s *recordSet) remark(r replayed) {
	for _, skipped := range r.doc.Skipped {
		s.sayf("%s: %s", r.file, skipped)
	}
	if cut := cutOff(r.log); cut != "" {
		s.sayf("%s: %s", r.file, cut)
	}
}

func cutOff(log *logs.Log) string {
	switch {
	case log.Torn:
		return fmt.Sprintf("the log is cut off in the middle of event %d; it was replayed up to its last whole event", len(log.Events))
	case log.End == nil:
		return fmt.Sprintf("the log is cut off after event %d, before its end; it was replayed that far", len(log.Events)-1)
	}
	return ""
}

// refuse reports a file that could not be used, and lets the others go on.
func (s *recordSet) refuse(err error) {
	if s.unreadable++; s.isSingle {
		s.refusal = err
	} else {
		s.sayf("towpath: %v", err)
	}
}

// finish sums up several files, and gives the error that sets the exit status.
func (s *recordSet) finish(done int, verb string) error {
	if err := s.ctx.Err(); err != nil {
		return fmt.Errorf("stopped after %d files: %w", s.found, err)
	}
	parts := []string{humanize.Comma(int64(done)) + " " + verb}
	for i, count := range []int{s.disagreeing, s.unreadable, s.passedOver} {
		if count > 0 {
			parts = append(parts, humanize.Comma(int64(count))+" "+[]string{"in disagreement", "unreadable", "passed over as not logs"}[i])
		}
	}
	summary := strings.Join(parts, ", ")
	switch {
	case s.found == 0 && len(s.companions) > 0:
		// A battle log that was cut off inside its map looks like one.
		if _, err := maps.Parse(s.companions[0]); err != nil {
			return inFile(s.companions[0].Name, err)
		}
		return input.Errorf(0, "%s is a map, and no recorded run came with it", cmp.Or(s.companions[0].Name, "this"))
	case s.found == 0:
		return input.Errorf(0, "found no Towpath log, PuntTV game or pankdm battle log")
	case s.refusal != nil:
		return s.refusal
	case s.unreadable > 0:
		return input.Errorf(0, "%s", summary)
	case s.found+s.passedOver > 1:
		s.sayf("%s", summary)
	}
	if s.disagreeing > 0 {
		return errCheckFailed
	}
	return nil
}
