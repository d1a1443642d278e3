package store

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"testing"

	"go.uber.org/goleak"

	"towpath/logs"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	goleak.VerifyTestMain(m)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStore(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// sampleLines returns a start, so many steps, and an end.
func sampleLines(title string, steps int) [][]byte {
	start := logs.Start{Format: 1, Problem: "punter", Title: title, Subject: "delta", Players: []string{"ada", "bob"}, Input: json.RawMessage(`{}`)}
	lines := [][]byte{must(logs.AppendLine(nil, 0, 0, logs.TypeStart, start))}
	for i := range steps {
		lines = append(lines, must(logs.AppendLine(nil, i+1, int64(i), logs.TypeStep, map[string]int{"score": i})))
	}
	end := logs.End{Status: logs.Done, Summary: "ada wins", Result: json.RawMessage(`{"scores":[2,1]}`)}
	return append(lines, must(logs.AppendLine(nil, steps+1, int64(steps), logs.TypeEnd, end)))
}

func sampleText(title string, steps int) []byte { return bytes.Join(sampleLines(title, steps), nil) }

func importSample(s *Store, title string) Run {
	return must(s.Import(Origin{}, must(logs.Parse(sampleText(title, 3)))))[0]
}

// queueRun creates a run, which can start again if it has a job.
func queueRun(s *Store, job any) string {
	return must(s.Create(Pending{Run: Run{ID: NewID(), Problem: "punter", Name: "live"}, Job: job}))[0].ID
}

func followAll(ctx context.Context, s *Store, id string, after int) (text []byte, err error) {
	for batch, err := range s.Follow(ctx, id, after) {
		if err != nil {
			return text, err
		}
		text = append(text, batch...)
	}
	return text, nil
}
