package logs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
)

// Log is a whole log in memory.
type Log struct {
	Start Start
	// Events holds every event, the start and the end included.
	Events []Event
	// End is nil for a log that is still growing or was cut off.
	End *End
	// Torn reports that the text stopped in the middle of a line, which was dropped.
	Torn bool
}

// Of yields the events of one type, in order.
func (l *Log) Of(eventType string) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for _, event := range l.Events {
			if event.Type == eventType && !yield(event) {
				return
			}
		}
	}
}

// Text writes the log out again, an event a line.
func (l *Log) Text() (text []byte) {
	for _, event := range l.Events {
		text, _ = AppendLine(text, event.Seq, event.MS, event.Type, event.Data) // It was read as JSON.
	}
	return text
}

// Parse reads a log. Events may be spread over lines or separated by blank
// ones. Only the last may be incomplete; any other damage is a *LineError.
func Parse(text []byte) (*Log, error) {
	log := &Log{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for decoder.More() {
		offset := int(decoder.InputOffset())
		var event Event
		err := decoder.Decode(&event)
		if err != nil && len(log.Events) > 0 && log.End == nil && isTorn(text[offset:], err) {
			log.Torn = true
			return log, nil
		}
		if err != nil {
			return nil, &LineError{Line: lineAt(text, offset), Cause: describe(err)}
		}
		if cause := log.add(event); cause != "" {
			return nil, &LineError{Line: lineAt(text, offset), Cause: cause}
		}
	}
	if rest := int(decoder.InputOffset()); len(bytes.TrimSpace(text[rest:])) > 0 {
		return nil, &LineError{Line: lineAt(text, rest), Cause: "not a log event"}
	}
	if len(log.Events) == 0 {
		return nil, &LineError{Line: 1, Cause: "the log is empty"}
	}
	return log, nil
}

// add returns why the event cannot come next, or "" once it has been added.
func (l *Log) add(event Event) string {
	first := len(l.Events) == 0
	switch {
	case l.End != nil:
		return "an event follows the end of the log; is this two logs in one file?"
	case first && event.Type != TypeStart:
		return "a log must begin with a start event"
	case event.Seq != len(l.Events):
		return fmt.Sprintf("event %d stands where event %d should; lines are missing or repeated", event.Seq, len(l.Events))
	case len(event.Data) == 0:
		return "the event has no data"
	case first:
		if cause := l.begin(event); cause != "" {
			return cause
		}
	case event.Type == TypeStart:
		return "a second start event"
	case event.Type == TypeEnd:
		l.End = &End{}
		if err := json.Unmarshal(event.Data, l.End); err != nil {
			return "damaged end event: " + plainly(err)
		}
	}
	l.Events = append(l.Events, event)
	return ""
}

func (l *Log) begin(event Event) string {
	// A newer format may not fit Start, so its number is judged before the error.
	err := json.Unmarshal(event.Data, &l.Start)
	switch {
	case l.Start.Format > Format:
		return fmt.Sprintf("this log has format %d, from a newer Towpath; this one reads up to format %d", l.Start.Format, Format)
	case err != nil:
		return "damaged start event: " + plainly(err)
	case l.Start.Format < 1:
		return "the start event names no format"
	}
	return ""
}
