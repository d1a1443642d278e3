package input

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// MaxBytes is the most that one upload or file may hold, also once unpacked.
const MaxBytes = 64 << 20

const (
	maxFiles   = 10_000
	maxPacking = 3
)

// ErrTooLarge is the refusal of an input past MaxBytes.
var ErrTooLarge error = &Error{Cause: "the input is larger than the limit of 64 MB, counted after unpacking"}

// Batch gathers the files of one upload, which share one size limit.
type Batch struct {
	Docs []Document
	used int
}

// Add reads one file, unpacking gzip and zip.
func (b *Batch) Add(name string, from io.Reader) error { return b.add(name, from, 0) }

// One reads a file that must hold a single document.
func One(name string, from io.Reader) (Document, error) {
	var batch Batch
	if err := batch.Add(name, from); err != nil {
		return Document{}, err
	}
	if len(batch.Docs) != 1 {
		return Document{}, Errorf(0, "the archive holds %d files, and one is needed here", len(batch.Docs))
	}
	return batch.Docs[0], nil
}

func (b *Batch) add(name string, from io.Reader, packing int) error {
	raw, err := io.ReadAll(io.LimitReader(from, int64(MaxBytes-b.used)+1))
	switch {
	case b.used+len(raw) > MaxBytes:
		return ErrTooLarge
	case err != nil && packing > 0:
		return Errorf(0, "the archive is damaged: %v", err)
	case err != nil:
		return err
	}
	gzipped := bytes.HasPrefix(raw, []byte{0x1f, 0x8b})
	zipped := bytes.HasPrefix(raw, []byte("PK\x03\x04")) || bytes.HasPrefix(raw, []byte("PK\x05\x06"))
	switch {
	case (gzipped || zipped) && packing == maxPacking:
		return Errorf(0, "archives are nested more than %d deep", maxPacking)
	case gzipped:
		unpacked, err := gzip.NewReader(bytes.NewReader(raw))
		if err != nil {
			return Errorf(0, "the archive is damaged: %v", err)
		}
		return b.add(strings.TrimSuffix(name, ".gz"), unpacked, packing+1)
	case zipped:
		return b.addZip(raw, packing+1)
	case len(b.Docs) == maxFiles:
		return Errorf(0, "more than %d files at once", maxFiles)
	}
	doc, err := Text(name, raw)
	if err != nil {
		return err
	}
	b.used += len(raw)
	b.Docs = append(b.Docs, doc)
	return nil
}

func (b *Batch) addZip(raw []byte, packing int) error {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	// Names inside the archive are only labels, so an odd path does no harm.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return Errorf(0, "the archive is damaged: %v", err)
	}
	before := len(b.Docs)
	for _, file := range archive.File {
		if file.FileInfo().IsDir() || IsLitter(file.Name) {
			continue
		}
		entry, err := file.Open()
		if err != nil {
			return Errorf(0, "%s cannot be unpacked: %v", Quote(file.Name), err)
		}
		err = b.add(file.Name, entry, packing)
		_ = entry.Close()
		if err != nil {
			return fmt.Errorf("%s: %w", Quote(file.Name), err)
		}
	}
	if len(b.Docs) == before {
		return Errorf(0, "the archive holds no files")
	}
	return nil
}

// IsLitter reports whether a file is one that a file manager leaves behind.
func IsLitter(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasPrefix(base, ".") || strings.Contains(name, "__MACOSX/") || base == "thumbs.db" || base == "desktop.ini"
}
