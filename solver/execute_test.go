package solver

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"testing"
	"time"

	"towpath/logs"
	"towpath/solver/input"
)

type scripted struct {
	Problem
	run func(ctx context.Context, rec *Recorder) (Outcome, error)
}

func (s scripted) Run(ctx context.Context, _ Spec, rec *Recorder) (Outcome, error) {
	return s.run(ctx, rec)
}

func TestEveryRunHasAStartAndAnEnd(t *testing.T) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	for _, c := range []struct {
		name, status, detail string
		cancel               bool
		run                  func(ctx context.Context, rec *Recorder) (Outcome, error)
	}{
		{"answers", logs.Done, "42", false, func(_ context.Context, rec *Recorder) (Outcome, error) {
			rec.Start([]byte("1"), nil)
			return Outcome{Result: 42}, nil
		}},
		{"fails early", logs.Failed, "no luck", false, func(context.Context, *Recorder) (Outcome, error) { return Outcome{}, errors.New("no luck") }},
		{"panics", logs.Failed, "oops", false, func(context.Context, *Recorder) (Outcome, error) { panic("oops") }},
		{"keeps its best", logs.Cancelled, "7", true, func(context.Context, *Recorder) (Outcome, error) { return Outcome{Result: 7}, nil }},
		{"gives up", logs.Cancelled, "", true, func(ctx context.Context, _ *Recorder) (Outcome, error) { return Outcome{}, ctx.Err() }},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		if c.cancel {
			cancel()
		}
		var text bytes.Buffer
		_, err := Execute(ctx, scripted{run: c.run}, Spec{Problem: "toy", Input: []byte("in")}, &text)
		cancel()
		log, parseErr := logs.Parse(text.Bytes())
		if err != nil || parseErr != nil || log.End.Status != c.status || !strings.Contains(log.End.Error+string(log.End.Result), c.detail) {
			t.Errorf("%s: %v, %v\n%s", c.name, err, parseErr, &text)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAFailedWriteStopsTheRun(t *testing.T) {
	waits := scripted{run: func(ctx context.Context, rec *Recorder) (Outcome, error) {
		rec.Start([]byte("1"), nil)
		<-ctx.Done()
		return Outcome{}, nil
	}}
	if end, err := Execute(t.Context(), waits, Spec{}, fullDisk{}); err == nil || end.Status != logs.Failed || !strings.Contains(end.Error, "no space") {
		t.Errorf("%+v, %v", end, err)
	}
}

func TestOptions(t *testing.T) {
	values, _ := url.ParseQuery("n=+7+&big=99&on=ON&wait=2.5&kind=Naive&typo=naiv&seed=18446744073709551615&neg=-1s")
	req := Request{Options: values}
	n, err1 := req.Int("n", 0, 1, 8)
	on, err2 := req.Bool("on")
	wait, err3 := req.Duration("wait", 0)
	kind, err4 := req.Choice("kind", "fast", "naive")
	seed, err5 := req.Seed()
	if err := errors.Join(err1, err2, err3, err4, err5); err != nil || n != 7 || !on || wait != 2500*time.Millisecond || kind != "naive" || seed != 1<<64-1 {
		t.Errorf("%v %v %v %v %v, %v", n, on, wait, kind, seed, err)
	}
	_, err1 = req.Int("big", 0, 1, 8)
	_, err2 = req.Bool("n")
	_, err3 = req.Duration("neg", 0)
	_, err4 = req.Choice("typo", "fast", "naive")
	for want, err := range map[string]error{"from 1 to 8": err1, "true or false": err2, "length of time": err3, `did you mean "naive"`: err4} {
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
