package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
)

// Messages are scanned here because encoding/json would change who may play:
// it refuses the NaN and Infinity that Python writes and the official server
// took, and it matches keys in any case. A state of many megabytes also passes
// through here on every turn, and is read only once.

const (
	maxDepth      = 100_000
	excerptLength = 40
)

var literals = [...]string{"true", "false", "null", "NaN", "Infinity", "-Infinity"}

// value is the text of one valid JSON value. An absent one is nil.
type value []byte

// object holds an object's members. Of two with one key, the first counts.
type object map[string]value

// parseObject checks a whole payload. Valid JSON of another kind gives a nil object.
func parseObject(payload []byte) (object, error) {
	s := scanner{text: payload}
	var members object
	var ok bool
	if s.peek() == '{' {
		members = object{}
		ok = s.object(0, members)
	} else {
		ok = s.value(0)
	}
	if s.peek(); !ok || s.at < len(payload) {
		if s.at >= len(payload) {
			return nil, fmt.Errorf("invalid JSON: it stops short after %d bytes; is the length right?", len(payload))
		}
		return nil, fmt.Errorf("invalid JSON at byte %d: %s", s.at, excerpt(payload[s.at:]))
	}
	return members, nil
}

func (v value) isNull() bool { return v == nil || v[0] == 'n' }

func (v value) isList() bool { return v != nil && v[0] == '[' }

func (v value) object() object {
	members, _ := parseObject(v)
	return members
}

func (v value) integer() (int64, bool) {
	number, err := strconv.ParseInt(string(v), 10, 64)
	return number, err == nil
}

// elements yields nothing unless v is a list.
func (v value) elements() iter.Seq[value] {
	return func(yield func(value) bool) {
		s := scanner{text: v}
		for more := s.take('[') && !s.take(']'); more; more = s.take(',') {
			s.peek()
			start := s.at
			if !s.value(0) || !yield(v[start:s.at]) {
				return
			}
		}
	}
}

type scanner struct {
	text []byte
	at   int
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || !isSpace(c) {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) value(depth int) bool {
	switch c := s.peek(); {
	case c == '"':
		return s.string()
	case c == '{':
		return depth < maxDepth && s.object(depth, nil)
	case c == '[':
		return depth < maxDepth && s.list(depth)
	case isDigit(c) || c == '-' && s.at+1 < len(s.text) && isDigit(s.text[s.at+1]):
		return s.number()
	}
	for _, literal := range literals {
		if bytes.HasPrefix(s.text[s.at:], []byte(literal)) {
			s.at += len(literal)
			return true
		}
	}
	return false
}

func (s *scanner) list(depth int) bool {
	s.at++
	if s.take(']') {
		return true
	}
	for s.value(depth + 1) {
		if !s.take(',') {
			return s.take(']')
		}
	}
	return false
}

// object keeps the members in into, unless that is nil.
func (s *scanner) object(depth int, into object) bool {
	const mostKept = 1000
	s.at++
	if s.take('}') {
		return true
	}
	for s.peek() == '"' {
		keyStart := s.at
		if !s.string() {
			return false
		}
		key := s.text[keyStart:s.at]
		if !s.take(':') {
			return false
		}
		s.peek()
		start := s.at
		if !s.value(depth + 1) {
			return false
		}
		if into != nil && len(into) < mostKept {
			if name := unquote(key); into[name] == nil {
				into[name] = s.text[start:s.at]
			}
		}
		if !s.take(',') {
			return s.take('}')
		}
	}
	return false
}

// string lets control characters through, as the official server did.
func (s *scanner) string() bool {
	text, at := s.text, s.at+1
	for at < len(text) {
		c := text[at]
		at++
		if c == '"' {
			s.at = at
			return true
		}
		if c != '\\' {
			continue
		}
		length := escapeLength(text[at:])
		if length == 0 {
			s.at = at - 1
			return false
		}
		at += length
	}
	s.at = len(text)
	return false
}

// escapeLength measures what follows a backslash, and is 0 if that is no escape.
func escapeLength(text []byte) int {
	if len(text) == 0 {
		return 0
	}
	switch text[0] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 1
	case 'u':
		if _, err := strconv.ParseUint(string(text[1:min(5, len(text))]), 16, 16); err == nil && len(text) >= 5 {
			return 5
		}
	}
	return 0
}

func (s *scanner) number() bool {
	s.skip('-', '-')
	if !s.skip('0', '0') {
		s.digits()
	}
	if s.skip('.', '.') && !s.digits() {
		return false
	}
	if s.skip('e', 'E') {
		s.skip('+', '-')
		return s.digits()
	}
	return true
}

// skip passes one byte if it is either of the two.
func (s *scanner) skip(this, that byte) bool {
	if s.at == len(s.text) || s.text[s.at] != this && s.text[s.at] != that {
		return false
	}
	s.at++
	return true
}

func (s *scanner) digits() bool {
	start, at := s.at, s.at
	for at < len(s.text) && isDigit(s.text[at]) {
		at++
	}
	s.at = at
	return at > start
}

func unquote(quoted []byte) string {
	var text string
	if bytes.IndexByte(quoted, '\\') < 0 || json.Unmarshal(quoted, &text) != nil {
		return string(quoted[1 : len(quoted)-1])
	}
	return text
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\f' }

func excerpt(text []byte) string {
	if len(text) > excerptLength {
		return fmt.Sprintf("%q…", text[:excerptLength])
	}
	return fmt.Sprintf("%q", text)
}
