package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"towpath/solver/punter/game"
)

func readAll(src io.Reader) (payloads []string, err error) {
	for frames := NewReader(src); ; {
		payload, err := frames.Next()
		if err != nil {
			return payloads, err
		}
		payloads = append(payloads, string(payload))
	}
}

func TestFrames(t *testing.T) {
	for _, c := range []struct {
		stream string
		want   []string
		err    string
	}{
		{"2:{}3:[]\n", []string{"{}", "[]\n"}, "EOF"},
		{" \r\n\t\f02:{}\n0:\n", []string{"{}", ""}, "EOF"},
		{"4:\"é\"", []string{`"é"`}, "EOF"},
		{"3:\"é\"", []string{`"é`}, `bad frame: expected a length and a colon, found "\""`},
		{":{}", nil, `bad frame: expected a length and a colon, found ":{}"`},
		{"2 :{}", nil, `bad frame: expected a length and a colon, found " :{}"`},
		{"12", nil, "bad frame: it ends inside its length"},
		{"128000000:{}", nil, "bad frame: it ends after 2 of its 128000000 bytes"},
		{"128000001:", nil, "bad frame: it announces 128000001 bytes, and the limit is 128 MB"},
		{"0000000002:{}", nil, "bad frame: its length has more than 9 digits"},
	} {
		if got, err := readAll(strings.NewReader(c.stream)); !slices.Equal(got, c.want) || err.Error() != c.err {
			t.Errorf("%q: got %q and %v", c.stream, got, err)
		}
	}
}

// FuzzFrames holds that cutting a stream changes nothing, that a false length
// costs no memory, and that whatever is read survives being written.
func FuzzFrames(f *testing.F) {
	for _, seed := range []string{"2:{}3:[]\n", "\n 1:a0:", "99999999:x", "1234567890:", "5:ab"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole, err := readAll(bytes.NewReader(stream))
		if _, bad := errors.AsType[*FrameError](err); !bad && !errors.Is(err, io.EOF) {
			t.Fatalf("unexpected error %v", err)
		}
		if cut, _ := readAll(iotest.OneByteReader(bytes.NewReader(stream))); !slices.Equal(whole, cut) {
			t.Fatalf("whole %q, cut %q", whole, cut)
		}
		frames := NewReader(bytes.NewReader(stream))
		if _, _ = frames.Next(); cap(frames.payload) > 2*firstChunk+8*len(stream) {
			t.Fatalf("%d bytes cost %d", len(stream), cap(frames.payload))
		}
		for _, payload := range whole {
			if again, _ := readAll(bytes.NewReader(AppendFrame(nil, []byte(payload)))); !slices.Equal(again, []string{payload + "\n"}) {
				t.Fatalf("%q came back as %q", payload, again)
			}
		}
	})
}

// FuzzMessages holds the scanner to encoding/json, but for what it means to allow.
func FuzzMessages(f *testing.F) {
	for _, seed := range []string{
		`{"claim":{"punter":0,"source":1,"target":2},"option":null,"state":[1.5e-3,"\u00e9\n",{"a":{}},[]]}`,
		`{"splurge":{"punter":0,"route":[1,2,3]}}`, `{"ready":1,"futures":[{"source":0,"target":1}]}`, `{"me":"\ud800"}`,
		`{"punter":0,"punters":2,"map":{"sites":[{"id":0},{"id":1}],"rivers":[{"source":0,"target":1}],"mines":[0]}}`,
		`{"stop":{"moves":[{"pass":{"punter":0}}],"scores":[{"punter":1,"score":-3}]}}`, `[01]`, `{"a":1,}`, `"\u12"`, `-`, `1.e2`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		members, err := parseObject(payload)
		lenient := bytes.Contains(payload, []byte("NaN")) || bytes.Contains(payload, []byte("Infinity")) ||
			bytes.ContainsFunc(payload, func(r rune) bool { return r < ' ' }) || len(payload) > 20_000
		if valid := json.Valid(payload); valid && err != nil || !valid && err == nil && !lenient {
			t.Fatalf("json.Valid says %v, the scanner %v", valid, err)
		}
		if state := members["state"]; state != nil && !lenient && !json.Valid(state) {
			t.Fatalf("the state was cut out as %q", state)
		}
		_, _, _ = Greet(payload)
		_, _ = ParseReady(payload, game.Rules{Futures: true})
		_, _ = ParseRequest(payload)
		reply, _ := ParseMove(payload)
		if again, err := ParseMove(AppendMove(nil, 0, reply.Move, nil)); err != nil || !cmp.Equal(again.Move, reply.Move) {
			t.Fatalf("%v came back as %v, %v", reply.Move, again.Move, err)
		}
	})
}

func TestParseMove(t *testing.T) {
	for payload, want := range map[string]string{
		`{"option":{"punter":0,"source":1,"target":2},"pass":{"punter":0},"claim":{"punter":0,"source":3,"target":4}}`: "claim 3-4",
		`{"splurge":{"punter":0,"route":[1,2]},"pass":{"punter":0}}`:                                                   "pass",
		`{"claim":null,"option":{"punter":0,"source":9693090581,"target":2}}`:                                          "option 9693090581-2",
		`{"state":[NaN,-Infinity],"\u0063laim":{"punter":0,"source":1,"target":2}}`:                                    "claim 1-2",
		`{"Claim":{"punter":0,"source":1,"target":2}}`:                                                                 "unusable",
		`{"claim":{"punter":0,"source":1.0,"target":2}}`:                                                               "unusable",
		`{"claim":{"punter":0,"source":"1","target":2}}`:                                                               "unusable",
		`{"splurge":{"punter":0,"route":7}}`:                                                                           "unusable",
		`3`:                                                                                                            "unusable",
		`{"pass":{"punter":0}} {}`:                                                                                     "error",
		strings.Repeat("[", 10*maxDepth):                                                                               "error",
	} {
		reply, err := ParseMove([]byte(payload))
		got := reply.Move.String()
		if err != nil {
			got = "error"
		} else if reply.Unusable != "" {
			got = "unusable"
		}
		if got != want {
			t.Errorf("%.80s: got %s, want %s", payload, got, want)
		}
	}
}

func TestParseReady(t *testing.T) {
	for _, c := range []struct {
		payload         string
		futures, zombie bool
	}{
		{`{"ready":99,"futures":null}`, true, false},
		{`{"ready":0,"futures":[{"source":0}]}`, false, false},
		{`{"ready":0,"futures":[{"source":0}]}`, true, true},
		{`{"ready":0,"futures":{}}`, true, true},
		{`{"ready":true}`, false, true},
		{`{}`, false, true},
	} {
		if _, err := ParseReady([]byte(c.payload), game.Rules{Futures: c.futures}); (err != nil) != c.zombie {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// Whatever prompts a seat misses, and however ids are garbled or entries rotated, it learns the moves in order.
func TestListsRetellTheGame(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		seats := 2 + chance.IntN(5)
		seat, opening := chance.IntN(seats), true
		var history, known []game.Move
		var pending []Move
		for turn := range 40 {
			if turn%seats == seat {
				list := Listed(history, seats)
				switch trial % 3 {
				case 1:
					list[chance.IntN(seats)].Punter = chance.IntN(seats + 1)
				case 2:
					list = append(list[seat:], list[:seat]...)
				}
				if pending = append(pending, list...); chance.IntN(3) > 0 {
					request, _ := ParseRequest(AppendPrompt(nil, pending, nil))
					known, pending, opening = append(known, InTurnOrder(request.Moves, seats, seat, opening)...), nil, false
					if !cmp.Equal(known, history) {
						t.Fatalf("seat %d of %d knows %v, not %v", seat, seats, known, history)
					}
				}
			}
			history = append(history, game.Move{Kind: game.Claim, Route: []int64{int64(turn), 0}})
		}
	}
}

func BenchmarkLargeState(b *testing.B) {
	payload := []byte(`{"pass":{"punter":0},"state":[` + strings.Repeat(`{"source":1234,"target":567,"d":[1,22,333]},`, 400_000) + `0]}`)
	b.SetBytes(int64(len(payload)))
	for b.Loop() {
		if _, err := ParseMove(payload); err != nil {
			b.Fatal(err)
		}
	}
}
