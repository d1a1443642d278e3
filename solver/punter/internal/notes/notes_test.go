package notes

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"towpath/solver/punter/bots"
	"towpath/solver/punter/maps"
)

func TestNotesSurviveAnyCutOfTheStream(t *testing.T) {
	board := maps.BuiltIn("pond").Map
	want := &bots.Note{
		Text: "one\ntwo", Numbers: map[string]float64{"depth": 3}, Plan: []int32{4, 2},
		Rivers: []bots.Value{{Of: 3, Value: -1.5, Label: "bridge"}}, Sites: []bots.Value{{Of: 6, Value: 2}},
	}
	stream := "@tow\n" + string(AppendLine(nil, want, board)) + "\nnot at the start: " + Tag + "{}\n@"
	for size := 1; size <= len(stream); size++ {
		var stderr Listener
		for at := 0; at < len(stream); at += size {
			_, _ = stderr.Write([]byte(stream[at:min(at+size, len(stream))]))
		}
		if got, tail := stderr.Take(board); !cmp.Equal(got, want) || tail != "@tow\n\nnot at the start: "+Tag+"{}\n@" {
			t.Fatalf("in pieces of %d: %+v and %q", size, got, tail)
		}
		if got, tail := stderr.Take(board); got != nil || tail != "" {
			t.Fatalf("the next move got %+v and %q", got, tail)
		}
	}
}

func TestMistakesAreShownToTheAuthor(t *testing.T) {
	for line, want := range map[string]string{
		`{"text":"fine","unknown":1}` + "\r\n": "fine",
		`{"numbers":{"a":"b"}}`:                `[unreadable note: "numbers" cannot hold a JSON string]`,
		`[1]`:                                  "[unreadable note: it is not an object]",
		`{"numbers":{"a":NaN}}`:                "[unreadable note: invalid character 'N' looking for beginning of value]",
		`{"sites":[{"site":99}],"plan":[{"source":0,"target":6}]}`: "[not on the map: 2 of the note's rivers and sites]",
	} {
		var stderr Listener
		_, _ = stderr.Write([]byte(Tag + line))
		if note, _ := stderr.Take(maps.BuiltIn("pond").Map); note.Text != want {
			t.Errorf("%s: got %q", line, note.Text)
		}
	}
}

func TestFloodsAreBounded(t *testing.T) {
	var stderr Listener
	for i := range 100_000 {
		_, _ = fmt.Fprintf(&stderr, "line %d\n%s{\"text\":\"thought %[1]d\"}\n", i, Tag)
	}
	held := cap(stderr.tail) + cap(stderr.tagged)
	note, tail := stderr.Take(maps.BuiltIn("pond").Map)
	if held > 2*heardBytes || len(tail) > tailBytes || !strings.HasSuffix(tail, "line 99999") || !strings.Contains(note.Text, "dropped") {
		t.Errorf("held %d bytes; tail of %d; note %.80q", held, len(tail), note.Text)
	}
}

func TestABudgetLastsTheWholeGame(t *testing.T) {
	board, chance := maps.BuiltIn("riverside").Map, rand.New(rand.NewPCG(1, 1))
	note := &bots.Note{Text: strings.Repeat("é<", 5000)}
	for river := range board.Rivers {
		note.River(int32(river), chance.Float64(), "a label")
	}
	note.Rivers[200].Value = 2
	note.Number("depth", 1)
	const moves, whole = 40, 200_000
	budget, spent := Budget(whole), 0
	for move := range moves {
		event := budget.Spend(note, board, 0, move, moves-move)
		if spent += len(event); len(event) == 0 || len(event) > MoveBytes || spent > whole {
			t.Fatalf("move %d got %d bytes, and %d in all", move, len(event), spent)
		}
	}
	if event, _ := Fit(note, board, 0, 0, 1000); event.Rivers[0].River != 200 || event.Numbers["depth"] != 1 {
		t.Errorf("the best river or the number was dropped: %+v", event)
	}
}
