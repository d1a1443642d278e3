package burrow

import (
	"fmt"
	"slices"
	"testing"
)

func move(fromRow, fromColumn, toRow, toColumn int) Move {
	return Move{Cell{fromRow, fromColumn}, Cell{toRow, toColumn}}
}

func TestRules(t *testing.T) {
	board, _, err := parse(`
		#############
		#.A.....B..D#
		###.#.#C#D###
		  #.#A#C#B#
		  #########`)
	if err != nil {
		t.Fatal(err)
	}
	for m, want := range map[Move]string{
		move(1, 2, 3, 3):  "costs 3",
		move(1, 2, 2, 3):  "costs 2",
		move(3, 5, 3, 3):  "costs 6",
		move(3, 5, 2, 5):  "costs 1",
		move(2, 7, 1, 4):  "costs 400",
		move(2, 9, 1, 10): "costs 2000",
		move(1, 2, 1, 1):  "A has stopped in the hallway, so its next move must take it into its room",
		move(2, 7, 1, 5):  "C may not stop at 1,5, directly above a room",
		move(2, 7, 3, 3):  "C may enter only its own room, and this is room A",
		move(1, 8, 2, 5):  "B may not enter its room while the A at 3,5 is still in it",
		move(2, 9, 1, 6):  "the B at 1,8 is in the way",
		move(3, 9, 1, 10): "the D at 2,9 is in the way",
		move(2, 9, 1, 11): "the D at 1,11 is in the way",
		move(2, 3, 1, 4):  "there is no amphipod at 2,3",
		move(2, 7, 2, 7):  "a move must go somewhere",
		move(2, 7, 2, 8):  "2,8 is not a cell of the hallway or of a room",
		move(4, 7, 1, 4):  "4,7 is not a cell of the hallway or of a room",
		move(2, 7, 1, 12): "1,12 is not a cell of the hallway or of a room",
		move(2, 7, -1, 3): "-1,3 is not a cell of the hallway or of a room",
	} {
		replay := Replay{Board: board}
		err := replay.Play(m)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint("costs ", replay.Spent)
		}
		if got != want {
			t.Errorf("%v: got %q, want %q", m, got, want)
		}
	}
}

func TestPathGoesUpAlongAndDown(t *testing.T) {
	want := []Cell{{3, 5}, {2, 5}, {1, 5}, {1, 4}, {1, 3}, {2, 3}}
	if got := move(3, 5, 2, 3).Path(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUnfoldingInsertsUnderTheTopRow(t *testing.T) {
	board := Sorted(2)
	if unfolded, ok := board.Unfolded(); !ok || unfolded.Cells() != "...........ABCDDCBADBACABCD" {
		t.Errorf("got\n%s", unfolded.Drawing())
	}
	for depth, want := range map[int]bool{1: true, MaxDepth - 2: true, MaxDepth - 1: false} {
		board := Sorted(depth)
		if _, ok := board.Unfolded(); ok != want {
			t.Errorf("depth %d unfolds: got %t", depth, ok)
		}
	}
}
