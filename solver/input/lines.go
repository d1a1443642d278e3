package input

import (
	"slices"
	"strings"
)

// maxTitleLines is how many lines of prose may stand above an input.
const maxTitleLines = 3

// maxLines is far more than any puzzle or plan may have.
const maxLines = 1 << 16

// Line is one line that is not blank.
type Line struct {
	Number int
	// Text has no white space at its end. Indentation is kept.
	Text string
}

// Body returns the lines of a line-based input, and all that was skipped to
// reach them. Resembles must accept any line that looks at all like the input,
// even a damaged one: only the few lines above the first such are taken for a
// title. Every later line is returned, for the parser to read or refuse.
func (d Document) Body(resembles func(line string) bool) (lines []Line, skipped []string) {
	text := string(d.Text)
	lines = make([]Line, 0, min(strings.Count(text, "\n")+1, 1<<14))
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimRight(line, " \t\n\f\v"); line == "" {
			continue
		}
		if len(lines) == maxLines {
			// No parser accepts this, so a text is never answered without its end.
			lines = append(lines, Line{Number: number, Text: "(too many lines)"})
			break
		}
		lines = append(lines, Line{Number: number, Text: line})
	}
	top := lines[:min(len(lines), maxTitleLines+1)]
	titles := max(0, slices.IndexFunc(top, func(line Line) bool { return resembles(line.Text) }))
	d.Skipped = slices.Clip(d.Skipped)
	for _, title := range lines[:titles] {
		d.skip(title.Number, "a title", []byte(title.Text))
	}
	return lines[titles:], d.Skipped
}
