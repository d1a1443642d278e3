package solver

import (
	"encoding/json"
	"testing"

	"towpath/solver/input"
)

func FuzzReadRecord(f *testing.F) {
	const start = `{"seq":0.0,"ms":0,"type":"start","data":{"format":1.0,"title":"a \"1.0\", [b]","input":"x"}}`
	f.Add(start)
	f.Add("[\n" + start + `,{"seq":1,"type":"end","data":{}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		log, err := Catalogue{}.ReadRecord(input.Document{Text: []byte(text)}, nil)
		if err != nil {
			if !input.IsError(err) {
				t.Fatalf("not an input error: %v", err)
			}
			return
		}
		for _, event := range log.Events {
			if !json.Valid(event.Data) {
				t.Fatalf("event %d is not JSON: %s", event.Seq, event.Data)
			}
		}
	})
}
