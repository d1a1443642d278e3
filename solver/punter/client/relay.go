package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"towpath/solver/punter/game"
	"towpath/solver/punter/internal/program"
	"towpath/solver/punter/protocol"
)

// Relay lets an offline program play on an online server, and keeps its state for it.
type Relay struct {
	program *program.Program
	clock   program.Clock
	warn    func(error)
	setup   protocol.Setup
	state   []byte
	missed  []protocol.Move
}

// NewRelay runs the executable at an absolute path. The server keeps the real
// clock; a process that takes longer than limit is killed and its turn passed,
// and warn is told.
func NewRelay(path string, limit time.Duration, stderr io.Writer, warn func(error)) *Relay {
	return &Relay{program: program.New(path, nil, nil, stderr), clock: program.Clock{Handshake: limit, Reply: limit}, warn: warn}
}

// Name starts the program once, to hear what it calls itself.
func (r *Relay) Name(ctx context.Context) (string, error) {
	response, err := r.program.Tell(ctx, nil, r.clock)
	return response.Name, err
}

// Close ends whatever the program left running.
func (r *Relay) Close() { r.program.Close() }

// Answer implements Answerer.
func (r *Relay) Answer(ctx context.Context, request protocol.Request, payload []byte, _ time.Time, _ bool) ([]byte, error) {
	switch request.Kind {
	case protocol.IsSetup:
		return r.ready(ctx, request.Setup, payload)
	case protocol.IsStop:
		// The scores are settled, whatever the program makes of them.
		_, _ = r.program.Tell(ctx, protocol.AppendStop(nil, request.Moves, request.Scores, nil, r.state), r.clock)
		return nil, nil
	}
	move, err := r.move(ctx, request.Moves)
	if err != nil && ctx.Err() == nil {
		r.warn(err)
	}
	return protocol.AppendMove(nil, r.setup.Seat, move, nil), ctx.Err()
}

func (r *Relay) ready(ctx context.Context, setup protocol.Setup, payload []byte) ([]byte, error) {
	response, err := r.program.Ask(ctx, payload, r.clock)
	var reply protocol.Reply
	if err == nil {
		reply, err = protocol.ParseReady(response.Payload, setup.Rules)
	}
	if err != nil {
		return nil, fmt.Errorf("the program failed in its setup: %w", err)
	}
	r.setup, r.state = setup, append(r.state[:0], reply.State...)
	return protocol.AppendReady(nil, setup.Seat, reply.Futures, nil), nil
}

func (r *Relay) move(ctx context.Context, moves []protocol.Move) (game.Move, error) {
	r.missed = append(r.missed, moves...)
	response, err := r.program.Ask(ctx, protocol.AppendPrompt(nil, r.missed, r.state), r.clock)
	if err != nil {
		return game.Move{}, err
	}
	reply, err := protocol.ParseMove(response.Payload)
	if reply.State != nil {
		r.state, r.missed = append(r.state[:0], reply.State...), nil
	}
	if reply.Unusable != "" {
		err = errors.New(reply.Unusable)
	}
	return reply.Move, err
}
