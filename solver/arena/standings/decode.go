package standings

import (
	"bytes"
	"encoding/json"
)

// Decode reads one line of results into r, reusing its lists. Reading them is
// most of the wait after a restart, so ordinary lines are scanned directly, at
// a tenth of the cost of encoding/json, which takes any other.
func (r *Result) Decode(line []byte) error {
	*r = Result{Bots: r.Bots[:0], Scores: r.Scores[:0], MeanUS: r.MeanUS[:0], WorstUS: r.WorstUS[:0]}
	s := scanner{rest: line, ok: true}
	r.Game, r.Lineup, r.Table = int(s.number(`{"game":`)), int(s.number(`,"lineup":`)), int(s.number(`,"table":`))
	r.Run = s.text(`,"run":"`)
	scanList(&s, `,"bots":[`, &r.Bots)
	scanList(&s, `,"scores":[`, &r.Scores)
	scanList(&s, `,"timeouts":[`, &r.Timeouts)
	scanList(&s, `,"illegal":[`, &r.Illegal)
	scanList(&s, `,"mean_us":[`, &r.MeanUS)
	scanList(&s, `,"worst_us":[`, &r.WorstUS)
	r.US, r.Worker = s.number(`,"us":`), s.text(`,"worker":"`)
	if s.ok && string(s.rest) == "}\n" {
		return nil
	}
	*r = Result{}
	return json.Unmarshal(line, r)
}

// scanner reads values that follow known prefixes. Once ok is false, what it returns means nothing.
type scanner struct {
	rest []byte
	ok   bool
}

func (s *scanner) skip(prefix string) bool {
	found := len(s.rest) >= len(prefix) && string(s.rest[:len(prefix)]) == prefix
	if found {
		s.rest = s.rest[len(prefix):]
	}
	return found
}

func (s *scanner) number(prefix string) (value int64) {
	const mostDigits = 18
	s.ok = s.skip(prefix) && s.ok
	negative, digits := s.skip("-"), 0
	for ; digits < len(s.rest) && s.rest[digits]-'0' <= 9; digits++ {
		value = 10*value + int64(s.rest[digits]-'0')
	}
	s.ok = s.ok && digits > 0 && digits <= mostDigits && (digits == 1 || s.rest[0] != '0')
	if s.rest = s.rest[digits:]; negative {
		return -value
	}
	return value
}

func (s *scanner) text(prefix string) string {
	s.ok = s.skip(prefix) && s.ok
	text, rest, closed := bytes.Cut(s.rest, []byte(`"`))
	for _, c := range text {
		s.ok = s.ok && c >= ' ' && c <= '~' && c != '\\'
	}
	s.rest, s.ok = rest, s.ok && closed
	return string(text)
}

// scanList leaves a list that is absent alone.
func scanList[T int | int64](s *scanner, prefix string, list *[]T) {
	if !s.skip(prefix) {
		return
	}
	for separator := ""; s.ok && !s.skip("]"); separator = "," {
		*list = append(*list, T(s.number(separator)))
	}
}
