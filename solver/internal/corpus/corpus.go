// Package corpus finds, for tests, other people's maps, games and puzzle
// inputs, which are not part of the repository.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file or folder in the corpus. It skips the test
// when TOWPATH_CORPUS is unset, and fails it when the path is missing.
func Path(tb testing.TB, elements ...string) string {
	tb.Helper()
	root := os.Getenv("TOWPATH_CORPUS")
	if root == "" {
		tb.Skip("skipped: TOWPATH_CORPUS is not set")
	}
	path := filepath.Join(append([]string{root}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		tb.Fatalf("the corpus is incomplete: %v", err)
	}
	return path
}
