// Package protocol reads and writes the messages of the ICFP Contest 2017.
// It writes them as the official server did, and reads all that it accepted.
package protocol

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// MaxFrame is the longest payload that a Reader takes, in bytes.
const MaxFrame = 128_000_000

const (
	maxDigits  = 9
	firstChunk = 64 << 10
)

// FrameError reports bytes that are not a frame.
type FrameError struct{ Cause string }

func (e *FrameError) Error() string { return "bad frame: " + e.Cause }

// Reader splits a stream into frames, however the stream was cut or joined.
type Reader struct {
	src     *bufio.Reader
	payload []byte
}

// NewReader reads frames from src.
func NewReader(src io.Reader) *Reader { return &Reader{src: bufio.NewReader(src)} }

// Reset turns to another stream and keeps the buffers.
func (r *Reader) Reset(src io.Reader) { r.src.Reset(src) }

// Next returns a payload, which is valid until the next call. The error is
// io.EOF only if the stream ends between frames.
func (r *Reader) Next() ([]byte, error) {
	length, err := r.length()
	if err != nil {
		return nil, err
	}
	// The buffer grows with the bytes that arrive, so a false length costs nothing.
	r.payload = r.payload[:0]
	for have := 0; have < length; have = len(r.payload) {
		want := min(length, max(4*have, firstChunk, cap(r.payload)))
		r.payload = slices.Grow(r.payload, want-have)[:want]
		got, err := io.ReadFull(r.src, r.payload[have:])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, &FrameError{fmt.Sprintf("it ends after %d of its %d bytes", have+got, length)}
		}
		if err != nil {
			return nil, err
		}
	}
	return r.payload, nil
}

func (r *Reader) length() (int, error) {
	length, digits := 0, 0
	for {
		c, err := r.src.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && digits > 0:
			return 0, &FrameError{"it ends inside its length"}
		case err != nil:
			return 0, err
		case digits == 0 && isSpace(c):
		case isDigit(c) && digits == maxDigits:
			return 0, &FrameError{fmt.Sprintf("its length has more than %d digits", maxDigits)}
		case isDigit(c):
			length, digits = 10*length+int(c-'0'), digits+1
		case c != ':' || digits == 0:
			rest, _ := r.src.Peek(min(r.src.Buffered(), excerptLength))
			return 0, &FrameError{"expected a length and a colon, found " + excerpt(append([]byte{c}, rest...))}
		case length > MaxFrame:
			return 0, &FrameError{fmt.Sprintf("it announces %d bytes, and the limit is %d MB", length, MaxFrame/1_000_000)}
		default:
			return length, nil
		}
	}
}

// AppendFrame frames a payload as the official server does: it adds a newline, and counts it.
func AppendFrame(dst, payload []byte) []byte {
	dst = strconv.AppendInt(dst, int64(len(payload))+1, 10)
	return append(append(append(dst, ':'), payload...), '\n')
}
