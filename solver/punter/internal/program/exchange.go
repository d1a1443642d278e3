package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"towpath/solver/punter/protocol"
)

// The two ways in which a program can be too slow.
var (
	ErrSilent = errors.New("no handshake")
	ErrLate   = errors.New("no reply")
)

// Clock limits an exchange. Start-up counts against the handshake alone.
type Clock struct{ Handshake, Reply time.Duration }

// Response is what a program said in one exchange.
type Response struct {
	Name string
	// Payload is valid until the next exchange.
	Payload []byte
	Elapsed time.Duration
}

// Ask holds one exchange of offline mode, in a process of its own.
func (p *Program) Ask(ctx context.Context, request []byte, clock Clock) (Response, error) {
	return p.exchange(ctx, request, clock, true)
}

// Tell holds an exchange that has no reply. A nil request ends it after the handshake.
func (p *Program) Tell(ctx context.Context, request []byte, clock Clock) (Response, error) {
	return p.exchange(ctx, request, clock, false)
}

func (p *Program) exchange(ctx context.Context, request []byte, clock Clock, wantReply bool) (Response, error) {
	process, err := p.Start()
	if err != nil {
		return Response{}, err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	p.frames.Reset(process.Stdout)

	alarm := time.AfterFunc(clock.Handshake, process.Kill)
	var response Response
	response.Name, err = p.handshake(process)
	if !alarm.Stop() {
		err = fmt.Errorf("%w within %v of starting; is stdout flushed?", ErrSilent, clock.Handshake)
	}
	if err != nil || request == nil {
		return response, process.Blame(err, "the handshake")
	}

	p.out = protocol.AppendFrame(p.out[:0], request)
	widen(process, len(p.out))
	began := time.Now()
	alarm.Reset(clock.Reply)
	// A program may answer without reading all this, so only its reply decides.
	_, _ = process.Stdin.Write(p.out)
	_ = process.Stdin.Close()
	if !wantReply {
		alarm.Stop()
		process.End(Grace)
		return response, nil
	}
	response.Payload, err = p.frames.Next()
	response.Elapsed = time.Since(began)
	if !alarm.Stop() {
		err = fmt.Errorf("%w within %v", ErrLate, clock.Reply)
	}
	if err != nil {
		return response, process.Blame(err, "its reply")
	}
	p.dismiss(process)
	return response, nil
}

func (p *Program) handshake(process *Process) (string, error) {
	hello, err := p.frames.Next()
	if err != nil {
		return "", err
	}
	name, answer, err := protocol.Greet(hello)
	if err == nil {
		p.out = protocol.AppendFrame(p.out[:0], answer)
		_, _ = process.Stdin.Write(p.out)
	}
	return name, err
}

// Blame ends the process and, if reading from it failed, adds how it exited.
func (p *Process) Blame(err error, awaited string) error {
	if err == nil || errors.Is(err, ErrLate) || errors.Is(err, ErrSilent) {
		p.End(0)
		return err
	}
	if !errors.Is(err, io.EOF) {
		if how := p.End(Grace); how != "" {
			return fmt.Errorf("%w (%s)", err, how)
		}
		return err
	}
	// A dying process closes its output first, and the status is worth waiting for.
	if how := p.End(8 * Grace); how != "" {
		return fmt.Errorf("ended before %s (%s)", awaited, how)
	}
	return fmt.Errorf("closed its output before %s", awaited)
}
