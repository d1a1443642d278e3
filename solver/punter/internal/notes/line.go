// Package notes carries what a bot was thinking from its stderr to the log.
package notes

import (
	"encoding/json"
	"errors"
	"fmt"

	"towpath/solver/punter/bots"
	"towpath/solver/punter/game"
	"towpath/solver/punter/record"
)

// Tag begins a line of stderr that holds a note.
const Tag = "@towpath "

// line names rivers and sites by their ids, as the protocol does.
type line struct {
	Text    string             `json:"text,omitempty"`
	Numbers map[string]float64 `json:"numbers,omitempty"`
	Rivers  []riverMark        `json:"rivers,omitempty"`
	Sites   []record.SiteMark  `json:"sites,omitempty"`
	Plan    []ends             `json:"plan,omitempty"`
}

type ends struct {
	Source record.ID `json:"source"`
	Target record.ID `json:"target"`
}

type riverMark struct {
	ends
	Value float64 `json:"value"`
	Label string  `json:"label,omitempty"`
}

// AppendLine writes a note as a bot would, with its tag and newline.
func AppendLine(dst []byte, note *bots.Note, board *game.Map) []byte {
	endsOf := func(river int32) ends {
		route := board.Route(river)
		return ends{record.ID(route[0]), record.ID(route[1])}
	}
	out := line{Text: note.Text, Numbers: note.Numbers, Sites: siteMarks(note.Sites, board)}
	for _, mark := range note.Rivers {
		out.Rivers = append(out.Rivers, riverMark{endsOf(mark.Of), mark.Value, mark.Label})
	}
	for _, river := range note.Plan {
		out.Plan = append(out.Plan, endsOf(river))
	}
	encoded, _ := json.Marshal(out) // A Note holds only finite numbers.
	return append(append(append(dst, Tag...), encoded...), '\n')
}

func siteMarks(values []bots.Value, board *game.Map) (marks []record.SiteMark) {
	for _, value := range values {
		marks = append(marks, record.SiteMark{Site: record.ID(board.Sites[value.Of].ID), Value: value.Value, Label: value.Label})
	}
	return marks
}

// addLine adds what follows a tag to the note. What is wrong with it becomes
// part of the text, where the bot's author will see it.
func addLine(note *bots.Note, text []byte, board *game.Map) {
	var in line
	err := json.Unmarshal(text, &in)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		err = fmt.Errorf("%q cannot hold a JSON %s", mistyped.Field, mistyped.Value)
	} else if ok {
		err = errors.New("it is not an object")
	}
	if err != nil {
		note.Say("[unreadable note: %v]", err)
		return
	}
	if in.Text != "" {
		note.Say("%s", in.Text)
	}
	for name, value := range in.Numbers {
		note.Number(name, value)
	}
	placed := len(note.Rivers) + len(note.Sites) + len(note.Plan)
	for _, mark := range in.Rivers {
		if river, ok := board.RiverByIDs(int64(mark.Source), int64(mark.Target)); ok {
			note.River(river, mark.Value, mark.Label)
		}
	}
	for _, mark := range in.Sites {
		if site, ok := board.SiteByID(int64(mark.Site)); ok {
			note.Site(site, mark.Value, mark.Label)
		}
	}
	for _, step := range in.Plan {
		if river, ok := board.RiverByIDs(int64(step.Source), int64(step.Target)); ok {
			note.Intend(river)
		}
	}
	placed = len(note.Rivers) + len(note.Sites) + len(note.Plan) - placed
	if lost := len(in.Rivers) + len(in.Sites) + len(in.Plan) - placed; lost > 0 {
		note.Say("[not on the map: %d of the note's rivers and sites]", lost)
	}
}
