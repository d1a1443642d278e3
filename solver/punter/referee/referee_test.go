package referee

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"towpath/solver/punter/bots"
	"towpath/solver/punter/game"
	"towpath/solver/punter/internal/program"
	"towpath/solver/punter/protocol"
	"towpath/solver/punter/record"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// line is a game for two on sites 0, 1, 2… in a row, with a mine at 0.
func line(t *testing.T, rivers int, players ...Player) Game {
	sites, ends := []game.Site{{}}, [][2]int64{}
	for id := range int64(rivers) {
		sites, ends = append(sites, game.Site{ID: id + 1}), append(ends, [2]int64{id, id + 1})
	}
	board, err := game.NewMap(sites, ends, []int64{0})
	if err != nil {
		t.Fatal(err)
	}
	return Game{Map: board, Names: []string{"a", "b"}, Players: players, Notes: true}
}

// scripted is an in-process bot that bets, and does what move says.
type scripted struct {
	bets []game.Future
	move func(bots.Position) game.Move
}

func (s scripted) Setup(context.Context, bots.Position) []game.Future { return s.bets }

func (s scripted) Move(_ context.Context, at bots.Position) game.Move { return s.move(at) }

func (s scripted) player(timed bool) Player {
	return BuiltIn(func(uint64) bots.Bot { return s }, timed)
}

func passer() Player {
	return scripted{move: func(bots.Position) game.Move { return game.Move{} }}.player(false)
}

func TestTenTimeoutsInAllMakeAZombie(t *testing.T) {
	exchanges := 0
	flaky := Simulated("", func(context.Context, []byte) ([]byte, error) {
		if exchanges++; exchanges%2 == 0 {
			return nil, program.ErrLate
		}
		return []byte(`{"ready":0,"pass":{"punter":0}}`), nil
	})
	result, events := play(t, line(t, 60, flaky, passer()))
	if exchanges != 20 || result.Timeouts[0] != 10 || !events.steps[36].Zombie || events.steps[38].Fault != nil {
		t.Errorf("%d exchanges, %+v, tenth timeout %+v", exchanges, result, events.steps[36])
	}
}

func TestRepliesAreToldApart(t *testing.T) {
	for reply, want := range map[string]string{
		`{"pass":{"punter":7}}`: "",
		`{"claim":{"punter":0,"source":1,"target":0},"option":null}`: "",
		`{"claim":{"punter":0,"source":0,"target":2}}`:               "illegal: river 0-2 does not exist",
		`{"option":{"punter":0,"source":0,"target":1}}`:              "illegal: options are off",
		`{"claim":{"source":0,"target":1}}`:                          `illegal: the claim needs a whole number as "punter"`,
		`{"resign":true}`:                                            "illegal: the reply holds no claim, pass, splurge or option",
		`[]`:                                                         "crash: the reply is not a JSON object",
		`{"pass":}`:                                                  `crash: invalid JSON at byte 8: "}"`,
	} {
		player := Simulated("", func(_ context.Context, request []byte) ([]byte, error) {
			if bytes.Contains(request, []byte(`"map"`)) {
				return []byte(`{"ready":0}`), nil
			}
			return []byte(reply), nil
		})
		_, events := play(t, line(t, 2, player, passer()))
		step, got := events.steps[0], ""
		if step.Fault != nil {
			got = step.Fault.Kind + ": " + step.Fault.Detail
		}
		if got != want || step.Zombie != strings.HasPrefix(want, "crash") || strings.HasPrefix(want, "illegal") && step.Fault.Tried == "" {
			t.Errorf("%s: got %q and %+v, want %q", reply, got, step, want)
		}
	}
}

func TestBotsSeeOnlyTheirOwnFutures(t *testing.T) {
	spy := scripted{bets: []game.Future{{Source: 0, Target: 2}}, move: func(at bots.Position) game.Move {
		rival := 1 - at.Seat
		if len(at.State.Bets(at.Seat)) != 1 || len(at.State.Bets(rival)) != 0 || at.State.Score(rival) != at.State.MineScore(rival, 0) {
			t.Errorf("turn %d shows bets %v and a score of %d", at.State.Turn(), at.State.Bets(rival), at.State.Score(rival))
		}
		if slices.ContainsFunc(at.History, func(turn game.Turn) bool { return turn.Won != nil || turn.Gain != 0 || turn.Score != 0 }) {
			t.Errorf("the history gives a future away: %v", at.History)
		}
		if at.Seat == 1 {
			return game.Move{}
		}
		return at.State.Take(int32(at.State.Turn() / 2))
	}}
	g := line(t, 6, spy.player(false), spy.player(false))
	g.Rules.Futures = true
	if result, _ := play(t, g); !slices.Equal(result.Scores, []int64{1 + 4 + 9 + 8, -8}) {
		t.Errorf("scores %v", result.Scores)
	}
}

func TestOnlyTimedBotsTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := scripted{move: func(at bots.Position) game.Move {
			time.Sleep(time.Until(at.Deadline) + 1)
			return at.State.Take(int32(at.State.Turn()))
		}}
		_, events := play(t, line(t, 2, slow.player(true), slow.player(false)))
		if !isTimeout(events.steps[0].Conduct) || events.steps[0].Move != "pass" || events.steps[1].Move != "claim" {
			t.Errorf("steps %+v", events.steps)
		}
	})
}

// passOnline shakes hands, and passes until the server hangs up.
func passOnline(conn net.Conn, name string) {
	defer func() { _ = conn.Close() }()
	_, _ = conn.Write(protocol.AppendFrame(nil, protocol.AppendHello(nil, name)))
	for frames := protocol.NewReader(conn); ; {
		payload, err := frames.Next()
		if err != nil {
			return
		}
		if bytes.Contains(payload, []byte(`"map"`)) || bytes.Contains(payload, []byte(`"move"`)) {
			_, _ = io.WriteString(conn, `31:{"ready":0,"pass":{"punter":0}}`)
		}
	}
}

func TestFailedAndSilentCallersTakeNoSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := line(t, 4)
		listener := seatGuests(&g, 0)
		silent := listener.dial()
		_, _ = io.WriteString(listener.dial(), "GET / HTTP/1.1\r\n")
		first, second := listener.dial(), listener.dial()
		go passOnline(second, "second")
		synctest.Wait()
		go passOnline(first, "first")
		result, events := play(t, g)
		if !slices.Equal(result.Bots, []string{"first", "second"}) || events.setups[1].Name != "second" || slices.Contains(result.Zombies, true) {
			t.Errorf("result %+v", result)
		}
		if _, err := silent.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("the silent caller is still connected: %v", err)
		}
	})
}

func TestAGuestCostsOnlyItsOwnSeat(t *testing.T) {
	const hello, ready = `10:{"me":"x"}`, `11:{"ready":0}`
	for _, c := range []struct{ name, says, want string }{
		{"silent in setup", hello, "timeout: no reply within 10s"},
		{"silent in play", hello + ready, "timeout: no reply within 1s; that makes 10 timeouts"},
		{"hangs up", hello + ready + "\x04", "crash: closed the connection"},
		{"huge frame", hello + ready + "999999999:", "crash: bad frame: it announces 999999999 bytes, and the limit is 128 MB"},
		{"answers without reading", hello + ready + strings.Repeat(`21:{"pass":{"punter":0}}`, 100), "crash: stopped reading its messages"},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := line(t, 200)
				listener := seatGuests(&g, 0)
				conn := listener.dial()
				go func() {
					says, hangsUp := strings.CutSuffix(c.says, "\x04")
					if _, _ = io.WriteString(conn, says); hangsUp {
						_ = conn.Close()
					}
				}()
				go passOnline(listener.dial(), "good")
				result, events := play(t, g)
				if got := events.fatalFault(); got != c.want || result.Status != record.Finished || result.Zombies[1] || result.Timeouts[1] > 0 {
					t.Errorf("got %q, want %q; %+v", got, c.want, result)
				}
			})
		})
	}
}

// fatal returns the fault that made seat 0 a zombie.
func (h *heard) fatal() record.Fault {
	if h.setups[0].Zombie {
		return *h.setups[0].Fault
	}
	if at := slices.IndexFunc(h.steps, func(step record.Step) bool { return step.Zombie }); at >= 0 {
		return *h.steps[at].Fault
	}
	return record.Fault{}
}

func (h *heard) fatalFault() string { return fmt.Sprintf("%s: %s", h.fatal().Kind, h.fatal().Detail) }

func TestWaitingIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := line(t, 4)
		listener := seatGuests(&g, time.Hour)
		go passOnline(listener.dial(), "alone")
		if _, err := g.Play(t.Context(), &heard{}); err == nil || err.Error() != "the table did not fill within 1h0m0s" {
			t.Errorf("table: %v", err)
		}
		<-listener.closed

		desk := NewDesk(time.Hour)
		if _, err := line(t, 4, passer(), desk).Play(t.Context(), &heard{}); err == nil || err.Error() != "nobody moved for 1h0m0s" {
			t.Errorf("desk: %v", err)
		}
		if err := desk.Hand(1, nil); err == nil || err.Error() != "the game is over" {
			t.Errorf("late move: %v", err)
		}
	})
}

func TestALinkCanDropLateReplies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		l := newLink(protocol.NewReader(ours), io.Discard)
		l.dropsLate = true
		go func() {
			time.Sleep(1500 * time.Millisecond)
			_, _ = io.WriteString(theirs, "4:late6:timely")
		}()
		_, first := l.receive(t.Context(), time.Second)
		second, err := l.receive(t.Context(), time.Second)
		if first == nil || err != nil || string(second) != "timely" {
			t.Errorf("got %v, then %q and %v", first, second, err)
		}
		l.hangUp(0)
		_ = ours.Close()
	})
}
