package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"towpath/solver/punter/protocol"
)

// Answerer decides what a punter says.
type Answerer interface {
	// Answer is given a setup, a prompt or the stop, parsed and as it came, and the time when it began to arrive.
	Answer(ctx context.Context, request protocol.Request, payload []byte, asked time.Time, withState bool) (reply []byte, err error)
}

// ErrHungUp reports a server that closed the stream before the stop.
var ErrHungUp = errors.New("the server hung up before the end of the game")

// Conversation is a punter's side of one stream.
type Conversation struct {
	Name   string
	Punter Answerer
	// Online says that the server keeps no state. Otherwise the stream may hold
	// one exchange of offline mode or a whole game, and only time will tell.
	Online bool
}

// Ending is how a conversation went.
type Ending struct {
	// Seat is -1 if no setup came.
	Seat     int
	Scores   []int64
	Timeouts int
}

// Hold shakes hands and answers until the stop or the end of the stream.
func (c Conversation) Hold(ctx context.Context, in io.Reader, out io.Writer) (Ending, error) {
	ending := Ending{Seat: -1}
	frames := protocol.NewReader(in)
	for reply := protocol.AppendHello(nil, c.Name); ; {
		if reply != nil {
			// A server that has hung up may still have sent the scores.
			_, _ = out.Write(protocol.AppendFrame(nil, reply))
		}
		payload, err := frames.Next()
		asked := time.Now()
		switch {
		case errors.Is(err, io.EOF) && c.Online:
			return ending, ErrHungUp
		case errors.Is(err, io.EOF):
			return ending, nil
		case err != nil:
			return ending, err
		}
		request, err := protocol.ParseRequest(payload)
		if err == nil {
			reply, err = c.respond(ctx, request, payload, asked, &ending)
		}
		if err != nil {
			return ending, fmt.Errorf("answering the server: %w", err)
		}
		if request.Kind == protocol.IsStop {
			return ending, nil
		}
	}
}

func (c Conversation) respond(ctx context.Context, request protocol.Request, payload []byte, asked time.Time, ending *Ending) ([]byte, error) {
	switch request.Kind {
	case protocol.IsGreeting:
		return nil, nil
	case protocol.IsTimeout:
		ending.Timeouts++
		if request.State == nil {
			return nil, nil
		}
		// lamduct hands this over like a prompt, and waits for the state.
		return protocol.AppendMove(nil, 0, protocol.Move{}.Move, request.State), nil
	case protocol.IsSetup:
		ending.Seat = request.Setup.Seat
	case protocol.IsStop:
		ending.Scores = request.Scores
	}
	withState := !c.Online && (request.Kind == protocol.IsSetup || request.State != nil)
	return c.Punter.Answer(ctx, request, payload, asked, withState)
}
