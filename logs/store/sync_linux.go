package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncFileSystem flushes all of the file system that holds path.
func syncFileSystem(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return unix.Syncfs(int(file.Fd()))
}
