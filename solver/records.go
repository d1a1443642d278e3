package solver

import (
	"bytes"
	"encoding/json"
	"regexp"

	"towpath/logs"
	"towpath/solver/input"
)

// IsRecord reports whether the document is a log, in any format that ReadRecord takes.
func (c Catalogue) IsRecord(doc input.Document) bool {
	return isLog(doc) || c.importerOf(doc) != nil
}

// ReadRecord reads a Towpath log, or converts another program's record to one.
// Companions are the files that came with it.
func (c Catalogue) ReadRecord(doc input.Document, companions []input.Document) (*logs.Log, error) {
	var text []byte
	if isLog(doc) {
		text = asWritten(doc.Text)
	} else {
		importer := c.importerOf(doc)
		if importer == nil {
			return nil, input.Errorf(doc.FirstLine(), "this is not a recorded run")
		}
		var err error
		if text, err = importer.Import(doc, companions); err != nil {
			return nil, err
		}
	}
	log, err := logs.Parse(text)
	if err != nil {
		return nil, input.AsError(err)
	}
	return log, nil
}

func (c Catalogue) importerOf(doc input.Document) Importer {
	for _, problem := range c {
		if importer, ok := problem.(Importer); ok && importer.Imports(doc) {
			return importer
		}
	}
	return nil
}

func isLog(doc input.Document) bool {
	text := bytes.TrimLeft(doc.Text, "[ \t\n")
	has := func(key string) bool { return bytes.Contains(text, []byte(`"`+key+`"`)) }
	if !bytes.HasPrefix(text, []byte("{")) || !has("seq") || !has("type") || !has("data") {
		return false
	}
	// Those keys must be the first object's own, unless that is too damaged to tell.
	var event struct{ Seq, Type json.RawMessage }
	if json.NewDecoder(bytes.NewReader(text)).Decode(&event) != nil {
		return true
	}
	return event.Seq != nil && event.Type != nil
}

var seqAsFloat = regexp.MustCompile(`"seq"\s*:\s*0\.0`)

// asWritten undoes what JSON tools do to a log, keeping its lines: they gather
// the events into an array, and spell whole numbers as 3.0.
func asWritten(text []byte) []byte {
	inArray := bytes.HasPrefix(bytes.TrimSpace(text), []byte("["))
	if first := bytes.Index(text, []byte(`"seq"`)); !inArray && !seqAsFloat.Match(text[first:min(len(text), first+32)]) {
		return text
	}
	plain := make([]byte, 0, len(text))
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\' && i+1 < len(text):
			plain = append(plain, c)
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{':
			depth++
		case c == '}':
			depth--
		case inArray && depth == 0 && (c == '[' || c == ',' || c == ']'):
			continue
		case c == '.' && i+2 < len(text) && text[i+1] == '0' && bytes.IndexByte([]byte(",}] \n"), text[i+2]) >= 0:
			i++
			continue
		}
		plain = append(plain, text[i])
	}
	return plain
}
