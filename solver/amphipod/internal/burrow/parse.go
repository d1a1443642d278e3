package burrow

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"towpath/solver/input"
)

const (
	// maxDrawingBytes is far more than any drawing needs, however it is padded.
	maxDrawingBytes = 1 << 20
	topWallLength   = HallLength + 2
	// roomRowLength is that of "A#B#C#D".
	roomRowLength = 2*Rooms - 1
)

// Recognises reports whether a document begins like a burrow, whole or damaged.
func Recognises(doc input.Document) bool {
	const linesToTry, longestLine = 6, 4096
	tried, alike := 0, 0
	for line := range bytes.Lines(doc.Text) {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		if len(line) <= longestLine && resembles(string(line)) {
			alike++
		}
		if tried++; tried == linesToTry {
			break
		}
	}
	return alike >= 2 || alike == 1 && tried == 1
}

// resembles tells a line of a drawing from a title, even a Markdown heading.
func resembles(line string) bool {
	line = strings.TrimSpace(line)
	if strings.Count(line, "#") < 2 || strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
		return false
	}
	drawn := 0
	for _, r := range line {
		if _, ok := pieceOf(r); ok || r == '#' || r == '…' {
			drawn++
		}
	}
	return 3*drawn >= 2*utf8.RuneCountInString(line)
}

func pieceOf(r rune) (Piece, bool) {
	switch {
	case r == '.', 'A' <= r && r <= 'D':
		return Piece(r), true
	case 'a' <= r && r <= 'd':
		return Piece(r - 'a' + 'A'), true
	}
	return 0, false
}

// Parse reads a drawing, and says what it skipped. Indentation and letter case
// do not matter.
func Parse(doc input.Document) (board Board, skipped []string, err error) {
	if len(doc.Text) > maxDrawingBytes {
		return Board{}, nil, input.Errorf(0, "a burrow is a drawing of a few lines, and this text is over 1 MB")
	}
	lines, skipped := doc.Body(resembles)
	if len(lines) == 0 {
		return Board{}, nil, input.Errorf(0, "the input is empty")
	}
	for i := range lines {
		// Word processors turn three full stops into an ellipsis.
		lines[i].Text = strings.ReplaceAll(strings.TrimSpace(lines[i].Text), "…", "...")
	}
	if err := board.read(lines); err != nil {
		return Board{}, nil, err
	}
	return board, skipped, board.checkCounts(lines[HallRow:])
}

func (b *Board) read(lines []input.Line) error {
	if top := lines[0]; !isWall(top.Text) || len(top.Text) != topWallLength {
		return input.Errorf(top.Number, "a burrow begins with a wall of %d #, not %s", topWallLength, input.Quote(top.Text))
	}
	if len(lines) == 1 {
		return input.Errorf(lines[0].Number, "the drawing ends before its hallway; is it cut off?")
	}
	if err := b.readHall(lines[HallRow]); err != nil {
		return err
	}
	rest := lines[HallRow+1:]
	for ; len(rest) > 0 && !isWall(rest[0].Text); rest = rest[1:] {
		if err := b.readRoomRow(rest[0]); err != nil {
			return err
		}
	}
	switch {
	case len(rest) == 0:
		return input.Errorf(lines[len(lines)-1].Number, "the drawing ends before its bottom wall; is it cut off?")
	case b.Depth == 0:
		return input.Errorf(rest[0].Number, "the burrow has no rooms: a row like ###B#C#B#D### must follow the hallway")
	case len(rest[0].Text) < roomRowLength+2 || len(rest[0].Text) > topWallLength:
		return input.Errorf(rest[0].Number, "the bottom wall has %d #, and needs %d", len(rest[0].Text), roomRowLength+2)
	}
	return checkNothingFollows(rest[1:])
}

func isWall(text string) bool { return strings.Trim(text, "#") == "" }

func checkNothingFollows(lines []input.Line) error {
	for _, line := range lines {
		if isWall(line.Text) && len(line.Text) == topWallLength {
			return input.Errorf(line.Number, "a second burrow begins here; give one at a time")
		}
	}
	if len(lines) > 0 {
		return input.Errorf(lines[0].Number, "%s follows the burrow's bottom wall", input.Quote(lines[0].Text))
	}
	return nil
}

// inside returns what lies between the walls at each end of a line.
func inside(line input.Line, what string) (string, error) {
	for _, r := range line.Text {
		if _, ok := pieceOf(r); ok || r == '#' {
			continue
		}
		if unicode.IsLetter(r) {
			return "", input.Errorf(line.Number, "%q in %s is not an amphipod; the kinds are A, B, C and D", r, input.Quote(line.Text))
		}
		return "", input.Errorf(line.Number, "%q in %s is not part of a burrow, which is drawn with #, . and A to D", r, input.Quote(line.Text))
	}
	if !strings.HasPrefix(line.Text, "#") || !strings.HasSuffix(line.Text, "#") {
		return "", input.Errorf(line.Number, "%s needs a wall at each end: %s", what, input.Quote(line.Text))
	}
	return strings.Trim(line.Text, "#"), nil
}

func (b *Board) readHall(line input.Line) error {
	cells, err := inside(line, "the hallway")
	switch {
	case err != nil:
		return err
	case cells == "" || strings.Contains(cells, "#"):
		return input.Errorf(line.Number, "expected the hallway, like #...........#, not %s", input.Quote(line.Text))
	case len(cells) != HallLength:
		return input.Errorf(line.Number, "the hallway has %d cells, and needs %d", len(cells), HallLength)
	}
	for position, r := range cells {
		piece, _ := pieceOf(r)
		if piece != Empty && isDoor(position) {
			return input.Errorf(line.Number, "the %v in column %d stands directly above a room, where no amphipod may stop", piece, HallCell(position).Column())
		}
		b.Hall[position] = piece
	}
	return nil
}

func (b *Board) readRoomRow(line input.Line) error {
	cells, err := inside(line, "a row of the rooms")
	if err != nil {
		return err
	}
	if b.Depth == MaxDepth {
		return input.Errorf(line.Number, "the rooms are more than %d deep, which is the limit", MaxDepth)
	}
	wellFormed := len(cells) == roomRowLength
	for i := 0; wellFormed && i < len(cells); i++ {
		wellFormed = (cells[i] == '#') == (i%2 == 1)
	}
	if !wellFormed {
		return input.Errorf(line.Number, "expected a row of four rooms, like #A#B#C#D#, not %s", input.Quote(line.Text))
	}
	for room := range Rooms {
		b.Rooms[room][b.Depth], _ = pieceOf(rune(cells[2*room]))
	}
	b.Depth++
	return nil
}

// checkCounts blames the line of the first amphipod too many or, if some are
// only missing, of the first empty cell of a room. Lines begin at the hallway.
func (b *Board) checkCounts(lines []input.Line) error {
	var counts [Rooms]int
	surplus, vacancy := 0, 0
	for i, line := range lines[:1+b.Depth] {
		for _, r := range line.Text {
			switch piece, ok := pieceOf(r); {
			case piece == Empty && i > 0 && vacancy == 0:
				vacancy = line.Number
			case ok && piece != Empty:
				if counts[piece.Home()]++; counts[piece.Home()] > b.Depth && surplus == 0 {
					surplus = line.Number
				}
			}
		}
	}
	var wrong []string
	for room, count := range counts {
		if count != b.Depth {
			wrong = append(wrong, fmt.Sprintf("%d of %v", count, Native(room)))
		}
	}
	if len(wrong) == 0 {
		return nil
	}
	return input.Errorf(cmp.Or(surplus, vacancy), "rooms %d deep need %d amphipods of each kind, but the burrow has %s", b.Depth, b.Depth, strings.Join(wrong, " and "))
}
