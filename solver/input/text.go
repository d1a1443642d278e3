package input

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Text cleans one text file. It settles the encoding, line ends and odd
// spaces, and blanks a Markdown fence and title lines around the input.
// Indentation and letter case are left to the parser, which knows what they mean.
func Text(name string, raw []byte) (Document, error) {
	text, err := decode(raw)
	if err != nil {
		return Document{}, err
	}
	doc := Document{Name: name, Text: plainSpaces(plainLineEnds(text))}
	if bytes.Contains(doc.Text[:min(len(doc.Text), 4096)], []byte("Please log in to get your puzzle input")) {
		return Document{}, Errorf(doc.FirstLine(), "this is the Advent of Code log-in page, not a puzzle input; log in and save the input again")
	}
	doc.unwrap()
	if len(bytes.TrimSpace(doc.Text)) == 0 {
		return Document{}, Errorf(0, "the input is empty")
	}
	return doc, nil
}

func decode(raw []byte) ([]byte, error) {
	var from encoding.Encoding
	switch {
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}), len(raw) >= 4 && raw[0] != 0 && raw[1] == 0 && raw[3] == 0:
		from = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}), len(raw) >= 4 && raw[0] == 0 && raw[1] != 0 && raw[2] == 0:
		from = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !utf8.Valid(raw) && !utf8.Valid(withoutLastRune(raw)):
		from = charmap.Windows1252
	}
	text := raw
	if from != nil {
		var err error
		if text, err = from.NewDecoder().Bytes(raw); err != nil {
			return nil, Errorf(0, "the text's encoding is damaged: %v", err)
		}
	}
	// A crash can leave zeros after the last write, and DOS tools add Ctrl-Z.
	text = bytes.TrimRight(text, "\x00\x1a")
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return nil, Errorf(Document{Text: text}.LineAt(at), "this is a binary file, not text")
	}
	return text, nil
}

// withoutLastRune lets a file that was cut inside a character still count as UTF-8.
func withoutLastRune(raw []byte) []byte {
	for back := 1; back < utf8.UTFMax && back <= len(raw); back++ {
		if tail := raw[len(raw)-back:]; utf8.RuneStart(tail[0]) {
			if !utf8.FullRune(tail) {
				return raw[:len(raw)-back]
			}
			break
		}
	}
	return raw
}

func plainLineEnds(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	// CR CR LF is what a CRLF file becomes when it is converted a second time.
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		text = bytes.ReplaceAll(text, []byte(end), []byte("\n"))
	}
	return text
}

// plainSpaces turns no-break spaces into ordinary ones and drops invisible
// marks, except inside JSON strings, where they are part of somebody's name.
func plainSpaces(text []byte) []byte {
	if utf8.RuneCount(text) == len(text) {
		return text
	}
	quoted, escaped := false, false
	return bytes.Map(func(r rune) rune {
		switch {
		case r == '\n':
			quoted, escaped = false, false
		case escaped:
			escaped = false
		case r == '"':
			quoted = !quoted
		case quoted:
			escaped = r == '\\'
		case r == '\u00a0', r == '\u202f', r == '\u3000', '\u2000' <= r && r <= '\u200a':
			return ' '
		case r == '\ufeff', r == '\u2060', '\u200b' <= r && r <= '\u200f':
			return -1
		}
		return r
	}, text)
}

var fence = regexp.MustCompile("(?m)^[ \t]*(```+|~~~+)[ \t]*[\\w+-]*[ \t]*$")

// unwrap blanks Markdown fences, and titles above JSON.
func (d *Document) unwrap() {
	if bytes.Contains(d.Text, []byte("```")) || bytes.Contains(d.Text, []byte("~~~")) {
		d.unfence()
	}
	d.dropTitlesAboveJSON()
}

func (d *Document) unfence() {
	kept, number := make([]byte, 0, len(d.Text)), 0
	for line := range bytes.Lines(d.Text) {
		number++
		text := bytes.TrimSuffix(line, []byte("\n"))
		if bytes.ContainsAny(text, "`~") && fence.Match(text) {
			d.skip(number, "a Markdown fence", text)
			line = line[len(text):]
		}
		kept = append(kept, line...)
	}
	d.Text = kept
}

var jsonOpening = regexp.MustCompile(`^\s*(\[\s*$|\[?\s*\{\s*("|$))`)

func (d *Document) dropTitlesAboveJSON() {
	var titles []Line
	offset, number := 0, 0
	for line := range bytes.Lines(d.Text) {
		number++
		if jsonOpening.Match(line[:min(len(line), 256)]) {
			if len(titles) > 0 {
				for _, title := range titles {
					d.skip(title.Number, "a title", []byte(title.Text))
				}
				d.Text = append(bytes.Repeat([]byte("\n"), number-1), d.Text[offset:]...)
			}
			return
		}
		if len(titles) == maxTitleLines || bytes.ContainsAny(line, "{}") || bytes.Contains(line, []byte(`":`)) {
			return
		}
		if len(bytes.TrimSpace(line)) > 0 {
			titles = append(titles, Line{Number: number, Text: string(line)})
		}
		offset += len(line)
	}
}
