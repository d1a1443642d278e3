package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// console is what a command may use of its process.
type console struct {
	ctx    context.Context
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	json   bool
}

// printf writes a line of the result for people.
func (c *console) printf(format string, args ...any) {
	_, _ = fmt.Fprintln(c.stdout, printable(fmt.Sprintf(format, args...)))
}

// printJSON writes a result as one line.
func (c *console) printJSON(result any) error {
	return json.NewEncoder(c.stdout).Encode(result)
}

// sayf writes a line of progress or a message.
func (c *console) sayf(format string, args ...any) {
	_, _ = fmt.Fprintln(c.stderr, printable(fmt.Sprintf(format, args...)))
}

// statusf rewrites the progress line of a terminal, and does nothing
// elsewhere. An empty text clears the line.
func (c *console) statusf(format string, args ...any) {
	file, ok := c.stderr.(*os.File)
	if !ok {
		return
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return
	}
	line := []rune(printable(fmt.Sprintf(format, args...)))
	if width > 1 && len(line) >= width {
		line = line[:width-1]
	}
	_, _ = fmt.Fprintf(file, "\r\x1b[K%s", string(line))
}

// printable keeps names and bots' output from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
