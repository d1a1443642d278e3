package search

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestSamplesThinOutAndTheLogStaysSmall(t *testing.T) {
	var states []int64
	written := 0
	monitor := NewMonitor(t.Context(), Limits{Time: time.Hour}, func(data any) {
		var sample Sample
		if err := json.Unmarshal(data.(json.RawMessage), &sample); err != nil {
			t.Fatal(err)
		}
		states = append(states, sample.States)
		written += len(data.(json.RawMessage))
	})
	const ticks = 2_000_000
	heavy := strings.Repeat("x", 4000)
	for tick := range int64(ticks) {
		if monitor.Tick() && monitor.Due() {
			monitor.Record(Sample{States: tick + 1, State: heavy})
		}
	}
	if states[everyTickUntil-1] != everyTickUntil || states[len(states)-1] < ticks/2 {
		t.Errorf("the samples are at %v", states)
	}
	for range 1000 {
		monitor.Record(Sample{Improved: true, State: heavy})
	}
	monitor.Finish(Sample{States: -1})
	if written > 1500<<10 || states[len(states)-1] != -1 {
		t.Errorf("%d bytes, ending with %d", written, states[len(states)-1])
	}
}

func TestEachLimitStopsTheSearch(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	hoarder := NewMonitor(t.Context(), Limits{Time: time.Hour, Memory: 100}, nil)
	if !hoarder.Hold(80) || !hoarder.Hold(-30) || !hoarder.Hold(50) || hoarder.Hold(1) {
		t.Error("Hold does not keep to the limit")
	}
	for want, monitor := range map[string]*Monitor{
		Cancelled: NewMonitor(cancelled, DefaultLimits, nil), OutOfTime: NewMonitor(t.Context(), Limits{}, nil), OutOfMemory: hoarder,
	} {
		for range 2 {
			if !monitor.Tick() || monitor.Stopped() != want {
				t.Errorf("stopped for %q, want %q", monitor.Stopped(), want)
			}
		}
	}
}
