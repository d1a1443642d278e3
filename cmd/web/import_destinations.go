package main

import (
	"fmt"
	"net/url"
	"path/filepath"

	"towpath/logs/store"
	"towpath/solver/input"
	"towpath/solver/punter/maps"
)

// Runs are stored in batches, to share a wait for the disk or a request.
const (
	batchRuns  = 64
	batchBytes = 8 << 20
)

// folderImport writes to a data folder.
type folderImport struct {
	*importJob
	data    *store.Store
	library *maps.Library
	// earlier holds, by group, the runs from before this import.
	earlier map[string]store.Twins

	lines []storedRun
	batch []store.Finished
	bytes int
}

func (*folderImport) findsMaps() bool { return false }

func (f *folderImport) add(r replayed, group string) error {
	packed, err := store.Pack(r.log, store.Origin{Group: group})
	if err != nil {
		return inFile(r.file, err)
	}
	if _, known := f.earlier[group]; !known {
		if f.earlier[group], err = f.data.Twins(group); err != nil {
			return err
		}
	}
	id, existed := f.earlier[group].Of(packed.Run)
	if !existed {
		id, f.batch, f.bytes = packed.Run.ID, append(f.batch, packed), f.bytes+len(packed.Gzipped)
	}
	f.lines = append(f.lines, storedRun{File: r.file, ID: id, URL: "/runs/" + id, Group: group, Existed: existed})
	if len(f.lines) < batchRuns && f.bytes < batchBytes {
		return nil
	}
	return f.flush()
}

func (f *folderImport) flush() error {
	if len(f.lines) == 0 {
		return nil
	}
	if f.imported == 0 {
		if err := f.keepMaps(); err != nil {
			return err
		}
	}
	if _, err := f.data.Put(f.batch...); err != nil {
		return err
	}
	for _, line := range f.lines {
		if err := f.report(line); err != nil {
			return err
		}
	}
	f.lines, f.batch, f.bytes = nil, nil, 0
	return nil
}

// keepMaps adds the maps that came with the games to the uploaded ones.
func (f *folderImport) keepMaps() error {
	for _, doc := range f.companions {
		m, err := f.library.Parse(doc)
		if err != nil {
			f.sayf("%v", inFile(doc.Name, err))
		} else if _, err := f.library.Save(doc.Name, m); err != nil {
			return err
		}
	}
	return nil
}

// serverImport posts to a dashboard. Games go as whole logs, which need no map there.
type serverImport struct {
	*importJob
	client *remote

	batchGroup string
	files      []string
	parts      []upload
	bytes      int
}

func (*serverImport) findsMaps() bool { return true }

func (s *serverImport) add(r replayed, group string) error {
	// A game whose map is missing here goes alone, so that its refusal costs no other.
	needsMap, text := r.log == nil, r.doc.Text
	if !needsMap {
		text = r.log.Text()
	}
	if needsMap || group != s.batchGroup || len(s.parts) == batchRuns || s.bytes+len(text) > batchBytes {
		if err := s.flush(); err != nil {
			return err
		}
	}
	s.batchGroup, s.files, s.bytes = group, append(s.files, r.file), s.bytes+len(text)
	s.parts = append(s.parts, upload{field: "file", name: filepath.Base(r.doc.Name), content: text})
	if !needsMap {
		return nil
	}
	err := s.flush()
	if input.IsError(err) {
		s.refuse(inFile(r.file, err))
		return nil
	}
	return err
}

func (s *serverImport) flush() error {
	files, parts := s.files, s.parts
	s.files, s.parts, s.bytes = nil, nil, 0
	if len(parts) == 0 {
		return nil
	}
	fields := url.Values{}
	if s.batchGroup != "" {
		fields.Set("group", s.batchGroup)
	}
	var answer struct{ Runs []storedRun }
	if err := s.client.postForm(s.ctx, "/api/runs", fields, parts, &answer); err != nil {
		return err
	}
	if len(answer.Runs) != len(files) {
		return fmt.Errorf("the dashboard stored %d of %d runs", len(answer.Runs), len(files))
	}
	for i, run := range answer.Runs {
		if err := s.report(storedRun{File: files[i], ID: run.ID, URL: s.client.url(run.URL), Group: s.batchGroup}); err != nil {
			return err
		}
	}
	return nil
}
