//go:build !darwin

package store

import (
	"errors"
	"os"
	"path/filepath"
)

// flushFile makes a new file durable, with its name.
func flushFile(file *os.File) error {
	return errors.Join(file.Sync(), syncFolder(filepath.Dir(file.Name())))
}
