package notes

import (
	"bytes"
	"strings"
	"sync"

	"towpath/solver/punter/bots"
	"towpath/solver/punter/game"
)

const (
	tailBytes = 2000
	// heardBytes and heardLines bound the tagged lines of one move.
	heardBytes = 1 << 20
	heardLines = 1000
)

// Listener is a program's stderr. It keeps the tagged lines and the end of
// the rest, in bounded memory, and is safe for concurrent use.
type Listener struct {
	mu   sync.Mutex
	tail []byte
	// opening is the start of the current line, until it is known whether that is tagged.
	opening  []byte
	inLine   lineKind
	tagged   []byte
	overflow bool
}

type lineKind uint8

const (
	undecided lineKind = iota
	plainLine
	taggedLine
)

func (l *Listener) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for piece := range bytes.Lines(text) {
		endsLine := piece[len(piece)-1] == '\n'
		if l.inLine == undecided {
			piece = l.decide(piece)
		}
		switch {
		case l.inLine == plainLine:
			l.keep(piece)
		case l.inLine == undecided:
		case l.overflow || len(l.tagged)+len(piece) > heardBytes:
			l.overflow = true
		default:
			l.tagged = append(l.tagged, piece...)
		}
		if endsLine {
			l.inLine = undecided
		}
	}
	return len(text), nil
}

// decide consumes the first bytes of a line, and returns the rest.
func (l *Listener) decide(piece []byte) []byte {
	needed := min(len(piece), len(Tag)-len(l.opening))
	l.opening = append(l.opening, piece[:needed]...)
	switch {
	case string(l.opening) == Tag:
		l.inLine, l.opening = taggedLine, l.opening[:0]
	case string(l.opening) != Tag[:len(l.opening)]:
		l.keep(l.opening)
		l.inLine, l.opening = plainLine, l.opening[:0]
	}
	return piece[needed:]
}

func (l *Listener) keep(text []byte) {
	if len(l.tail) > 4*tailBytes {
		l.tail = append(l.tail[:0], l.tail[len(l.tail)-tailBytes:]...)
	}
	l.tail = append(l.tail, text[max(0, len(text)-tailBytes):]...)
}

// Take returns the note and the end of the other output since the last call.
// The note is nil if there is none, or if board is nil.
func (l *Listener) Take(board *game.Map) (note *bots.Note, tail string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if board != nil && (len(l.tagged) > 0 || l.overflow) {
		note = l.note(board)
	}
	l.keep(l.opening)
	tail = strings.TrimSpace(strings.ToValidUTF8(string(l.tail[max(0, len(l.tail)-tailBytes):]), "\uFFFD"))
	l.tail, l.opening, l.tagged, l.inLine, l.overflow = l.tail[:0], l.opening[:0], l.tagged[:0], undecided, false
	return note, tail
}

func (l *Listener) note(board *game.Map) *bots.Note {
	note, lines := &bots.Note{}, 0
	if l.overflow {
		l.tagged = l.tagged[:bytes.LastIndexByte(l.tagged, '\n')+1]
	}
	for text := range bytes.Lines(l.tagged) {
		if lines++; lines > heardLines {
			l.overflow = true
			break
		}
		// Longer text would be cut from the log anyway.
		note.Text = Shorten(note.Text, textBytes)
		addLine(note, text, board)
	}
	if l.overflow {
		note.Text = "[some of this move's notes were dropped: there were too many]\n" + note.Text
	}
	return note
}
