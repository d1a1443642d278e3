package input

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"towpath/logs"
)

// Error is a fault in what the user gave, which they can mend. Commands exit
// with status 2 for it and the API answers 4xx.
type Error struct {
	// Line counts from 1. It is 0 when no one line is at fault.
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Cause
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// Errorf makes an *Error.
func Errorf(line int, format string, args ...any) error {
	return &Error{Line: line, Cause: fmt.Sprintf(format, args...)}
}

// AsError blames err on the input, keeping its line if it has one.
func AsError(err error) error {
	if err == nil || IsError(err) {
		return err
	}
	if damaged, ok := errors.AsType[*logs.LineError](err); ok {
		return &Error{Line: damaged.Line, Cause: damaged.Cause}
	}
	return &Error{Cause: err.Error()}
}

// IsError reports whether err is, or wraps, an *Error.
func IsError(err error) bool {
	var mendable *Error
	return errors.As(err, &mendable)
}

// Suggest returns `; did you mean "x"?` for the known name nearest to a
// mistyped one, or "" if none is near.
func Suggest(typed string, known []string) string {
	const longestName = 100
	if typed == "" || len(typed) > longestName {
		return ""
	}
	typed = strings.ToLower(typed)
	nearest, least := "", 2+len(typed)/4
	for _, name := range known {
		distance := levenshtein.ComputeDistance(typed, strings.ToLower(name))
		if len(typed) > 2 && strings.HasPrefix(strings.ToLower(name), typed) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}
