package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// flushFile hands a new file to the drive. File.Sync would also empty the
// drive's cache, for some 20 ms, which the journal's Sync then does once for all.
func flushFile(file *os.File) error { return unix.Fsync(int(file.Fd())) }
