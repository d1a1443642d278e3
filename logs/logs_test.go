package logs

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const whole = `{"seq":0,"ms":0,"type":"start","data":{"format":1,"problem":"toy","title":"T","seed":"18446744073709551615","input":"é"}}
{"seq":1,"ms":2,"type":"step","data":{"text":"naïve"}}
{"seq":2,"ms":3,"type":"unheard-of","data":[1.5,true,null]}
{"seq":3,"ms":4,"type":"end","data":{"status":"done","later":1}}
`

func TestWrittenEventsAreReadBack(t *testing.T) {
	start := Start{Format: Format, Problem: "toy", Title: "two\nlines", Seed: 1<<63 + 1, Players: []string{"a"}, Input: json.RawMessage(`{"n":3}`)}
	var text bytes.Buffer
	writer := NewWriter(&text)
	err := errors.Join(writer.Write(TypeStart, start), writer.Write(TypeStep, map[string]int{"n": 1}), writer.Write(TypeEnd, End{Status: Done}))
	if err != nil {
		t.Fatal(err)
	}
	log, err := Parse(text.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(start, log.Start); diff != "" || log.End.Status != Done || strings.Count(text.String(), "\n") != 3 {
		t.Errorf("%s\n%s", diff, &text)
	}
	if !bytes.Equal(log.Text(), text.Bytes()) {
		t.Errorf("written again, the log is\n%s", log.Text())
	}
}

type failsOnce struct{ writes int }

func (f *failsOnce) Write(p []byte) (int, error) {
	if f.writes++; f.writes == 1 {
		return 0, errors.New("disk full")
	}
	return len(p), nil
}

func TestAFailedWriteLeavesNoGap(t *testing.T) {
	dst := &failsOnce{}
	writer := NewWriter(dst)
	if writer.Write(TypeStep, 1) == nil || writer.Write(TypeStep, 2) == nil || dst.writes != 1 {
		t.Errorf("the writer went on after a failure, to %d writes", dst.writes)
	}
}

func TestALogCutAnywhereKeepsItsWholeEvents(t *testing.T) {
	for cut := strings.Index(whole, "\n"); cut < len(whole); cut++ {
		for _, tail := range []string{"", "\n"} {
			text := whole[:cut]
			log, err := Parse([]byte(text + tail))
			if err != nil {
				t.Fatalf("cut at %d with tail %q: %v", cut, tail, err)
			}
			events := strings.Count(whole[:cut+1], "\n")
			torn := whole[cut] != '\n' && whole[cut-1] != '\n'
			if len(log.Events) != events || log.Torn != torn || (log.End != nil) != (events == 4) {
				t.Fatalf("cut at %d: %d events, torn %t, end %v", cut, len(log.Events), log.Torn, log.End)
			}
		}
	}
}

func TestDamageIsNamedWithItsLine(t *testing.T) {
	lines := strings.SplitAfter(whole, "\n")
	for want, text := range map[string]string{
		"line 1: the log is empty":                 "",
		"line 1: a log must begin with a start":    lines[1],
		"line 1: the text stops":                   lines[0][:30],
		"line 1: this log has format 2":            strings.Replace(whole, `"format":1,"problem":"toy"`, `"format":2,"problem":[]`, 1),
		"line 1: the start event names no format":  strings.Replace(whole, `"format":1,`, "", 1),
		"line 2: event 2 stands where event 1":     lines[0] + lines[2],
		"line 4: not a log event":                  lines[0] + "\n\n" + lines[1][:20] + "\n" + lines[2] + lines[3],
		"line 2: not a log event":                  lines[0] + "}" + lines[1],
		"line 5: an event follows the end":         whole + whole,
		`line 2: not a log event: the field "seq"`: lines[0] + `{"seq":"1"}`,
		"line 2: the event has no data":            lines[0] + `{"seq":1,"type":"step"}`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPrettyPrintedAndReorderedEventsAreRead(t *testing.T) {
	text := "{\n \"data\": {\"input\": 1,\n\"format\": 1},\n \"type\": \"start\", \"seq\": 0\n}\n\n{\"type\":\"end\",\"seq\":1,\"data\":{}}"
	log, err := Parse([]byte(text))
	if err != nil || log.End == nil || bytes.Count(log.Text(), []byte("\n")) != 2 {
		t.Fatalf("%+v, %v", log, err)
	}
}

func TestHead(t *testing.T) {
	for _, line := range []string{`{"seq":12,"ms":0,"type":"step","data":{"type":"end"}}`, `{"data":{"seq":1},"type":"step","seq":12}`} {
		if seq, eventType, ok := Head([]byte(line)); seq != 12 || eventType != TypeStep || !ok {
			t.Errorf("%s gives %d, %q, %t", line, seq, eventType, ok)
		}
	}
	if _, _, ok := Head([]byte(`{"seq":1`)); ok {
		t.Error("half a line has a head")
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(whole))
	f.Add([]byte(strings.Replace(whole, "unheard-of", `\u0007`, 1)))
	f.Fuzz(func(t *testing.T, text []byte) {
		log, err := Parse(text)
		if err != nil {
			return
		}
		again, err := Parse(log.Text())
		if err != nil || len(again.Events) != len(log.Events) || bytes.Count(log.Text(), []byte("\n")) != len(log.Events) {
			t.Fatalf("written again, the log does not read back: %v", err)
		}
	})
}
