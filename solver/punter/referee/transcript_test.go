package referee

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"towpath/solver/punter/internal/program"
	"towpath/solver/punter/protocol"
	"towpath/solver/punter/record"
)

// frame is one line of a transcript of the official server.
type frame struct {
	sent  bool
	bytes string
}

func (f frame) payload() []byte {
	_, payload, _ := strings.Cut(f.bytes, ":")
	return []byte(payload)
}

// readTranscript returns each seat's frames, and a game on the map in the order that the server sent it.
func readTranscript(t *testing.T, name string) ([][]frame, Game) {
	text, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var seats [][]frame
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(line, " ", 3)
		if line[0] != 'P' || len(fields) < 3 {
			continue
		}
		f, seat := frame{sent: fields[1] == "->"}, int(line[1]-'0')
		if err := json.Unmarshal([]byte(fields[2]), &f.bytes); err != nil {
			t.Fatal(err)
		}
		if seat == len(seats) {
			seats = append(seats, nil)
		}
		seats[seat] = append(seats[seat], f)
	}
	request, err := protocol.ParseRequest(seats[0][2].payload())
	if err != nil {
		t.Fatal(err)
	}
	return seats, Game{Map: request.Setup.Map, Rules: request.Setup.Rules, Names: []string{"s0", "s1", "s2"}[:len(seats)]}
}

func TestOfflineTranscripts(t *testing.T) {
	for name, want := range map[string][]int64{"offline": {83, 42}, "offline-faults": {3, 2, 0}} {
		t.Run(name, func(t *testing.T) {
			seats, g := readTranscript(t, name)
			for seat := range seats {
				g.Players = append(g.Players, Simulated("", func(_ context.Context, request []byte) ([]byte, error) {
					// The one difference: a move is relayed under its true mover's id.
					want := strings.ReplaceAll(seats[seat][2].bytes, `"punter":0,"source":1,"target":2`, `"punter":2,"source":1,"target":2`)
					if got := string(protocol.AppendFrame(nil, request)); got != want {
						t.Errorf("seat %d got\n%swant\n%s", seat, got, want)
					}
					rest := seats[seat][3:]
					if seats[seat] = rest; len(rest) == 0 {
						return nil, errors.New("exited")
					} else if strings.Contains(rest[0].bytes, `"me"`) {
						return nil, program.ErrLate
					}
					seats[seat] = rest[1:]
					return rest[0].payload(), nil
				}))
			}
			result, _ := play(t, g)
			if !slices.Equal(result.Scores, want) || len(slices.Concat(seats...)) > 0 {
				t.Errorf("scores %v, want %v; frames left: %v", result.Scores, want, seats)
			}
			if name == "offline-faults" && (!slices.Equal(result.Timeouts, []int{1, 0, 0}) || !slices.Equal(result.Zombies, []bool{false, true, false})) {
				t.Errorf("faults: %+v", result)
			}
		})
	}
}

// pipeListener is a network in memory, so that tests can run on a fake clock.
type pipeListener struct {
	net.Listener
	calls  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func newPipeListener() *pipeListener {
	return &pipeListener{calls: make(chan net.Conn), closed: make(chan struct{})}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.calls:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *pipeListener) dial() net.Conn {
	ours, theirs := net.Pipe()
	l.calls <- theirs
	return ours
}

func seatGuests(g *Game, patience time.Duration) *pipeListener {
	listener := newPipeListener()
	lobby := OpenLobby(listener, []int{0, 1}, patience, func(int, string) {})
	g.Players = []Player{lobby.Player(0), lobby.Player(1)}
	return listener
}

func TestOnlineTranscripts(t *testing.T) {
	for name, want := range map[string][]int64{"online": {83, 42}, "online-eager": {20, 50}, "online-late-reply": {3, 0}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				seats, g := readTranscript(t, name)
				listener := seatGuests(&g, 0)
				var clients sync.WaitGroup
				for _, frames := range seats {
					conn := listener.dial()
					clients.Go(func() { follow(t, conn, frames) })
				}
				result, _ := play(t, g)
				clients.Wait()
				if !slices.Equal(result.Scores, want) {
					t.Errorf("scores %v, want %v", result.Scores, want)
				}
			})
		})
	}
}

// follow acts out one seat of a transcript, and expects the very same bytes.
func follow(t *testing.T, conn net.Conn, frames []frame) {
	defer func() { _ = conn.Close() }()
	outbox := make(chan string, len(frames))
	defer close(outbox)
	go func() {
		for text := range outbox {
			_, _ = io.WriteString(conn, text)
		}
	}()
	for i, f := range frames {
		if f.sent {
			if i+1 < len(frames) && strings.Contains(frames[i+1].bytes, "timeout") {
				time.Sleep(1300 * time.Millisecond)
			}
			outbox <- f.bytes
			continue
		}
		got := make([]byte, len(f.bytes))
		if _, err := io.ReadFull(conn, got); err != nil || string(got) != f.bytes {
			t.Errorf("got %s(%v)\nwant %s", got, err, f.bytes)
			return
		}
	}
	if rest, _ := io.ReadAll(conn); len(rest) > 0 {
		t.Errorf("after the stop came %q", rest)
	}
}

// heard is a game's events.
type heard struct {
	setups []record.Setup
	steps  []record.Step
	notes  []record.Note
}

func (h *heard) Setup(data any) { h.setups = append(h.setups, *data.(*record.Setup)) }

func (h *heard) Step(data any) {
	step := *data.(*record.Step)
	step.Route = slices.Clone(step.Route)
	h.steps = append(h.steps, step)
}

func (h *heard) Note(data any) {
	var note record.Note
	if err := json.Unmarshal(data.(encoded), &note); err != nil {
		panic(err)
	}
	h.notes = append(h.notes, note)
}

func play(t *testing.T, g Game) (record.Result, *heard) {
	t.Helper()
	events := &heard{}
	result, err := g.Play(t.Context(), events)
	if err != nil {
		t.Fatal(err)
	}
	return result, events
}
