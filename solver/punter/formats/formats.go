// Package formats converts between Towpath's logs and other programs' records
// of a game: PuntTV, the contest's own, and the battle logs of pankdm's arena.
package formats

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"

	"towpath/solver/input"
	"towpath/solver/punter/internal/scan"
	"towpath/solver/punter/maps"
)

type format int

const (
	unknown format = iota
	puntTV
	serverLog
	battleLog
	// The rest are found among games, and hold none.
	puntTVIndex
	arenaResults
)

var (
	quotedResults = regexp.MustCompile(`^\s*"\{\s*\\"`)
	gameKey       = regexp.MustCompile(`(?i)"(game|moves)"\s*:`)
)

func formatOf(doc input.Document) format {
	s := scan.New(doc.Text)
	switch {
	case s.Peek() == '"' && quotedResults.Match(doc.Text) && bytes.Contains(doc.Text, []byte(`\"results\"`)):
		return arenaResults
	case s.Peek() != '{' && bytes.Contains(doc.Text, []byte("JSON:")) && serverRecord.Match(doc.Text):
		return serverLog
	case s.Peek() != '{':
		return unknown
	}
	for s.Object(""); s.Member(); s.Skip() {
		switch string(s.Key()) {
		case "game":
			if s.Peek() == '[' && !maps.Recognises(doc) || s.Peek() == 0 {
				return gameOrIndex(s)
			}
		case "rounds":
			if s.Peek() == '[' && !gameKey.Match(doc.Text) && !maps.Recognises(doc) {
				return puntTVIndex
			}
		case "moves":
			if !maps.Recognises(doc) {
				return battleLog
			}
		case "results":
			if !gameKey.Match(doc.Text) && !maps.Recognises(doc) {
				return arenaResults
			}
		case "sites", "rivers":
			if s.Peek() == '[' {
				return unknown
			}
		case "seq":
			return unknown
		}
	}
	// The damage may lie before the key that tells.
	if key := gameKey.FindSubmatch(doc.Text); s.Err() != nil && key != nil {
		if bytes.EqualFold(key[1], []byte("game")) {
			return puntTV
		}
		return battleLog
	}
	return unknown
}

// gameOrIndex looks at the first entry under "game". Only an index has a team without a seat.
func gameOrIndex(s *scan.Scanner) format {
	var hasTeam, hasSeat bool
	if s.List(""); s.Entry() {
		for s.Object(""); s.Member(); s.Skip() {
			hasTeam, hasSeat = hasTeam || string(s.Key()) == "team", hasSeat || string(s.Key()) == "punter"
		}
	}
	if hasTeam && !hasSeat {
		return puntTVIndex
	}
	return puntTV
}

// Recognises reports whether the document is another program's record of a
// game, even a damaged one, or one of the other files that lie among such records.
func Recognises(doc input.Document) bool { return formatOf(doc) != unknown }

// Finder yields the maps that a file name may mean, the likeliest first.
// The name is empty if the game gives none.
type Finder func(fileName string) iter.Seq2[Candidate, error]

// Candidate is a map on which a game may have been played.
type Candidate struct {
	Map *maps.Map
	// Namesake is false for a map that is worth a try, though it has another name.
	Namesake bool
}

// Import converts a record to a whole log, whose end holds the recorded result.
func Import(doc input.Document, find Finder) ([]byte, error) {
	r := &recording{Scanner: scan.New(doc.Text)}
	switch formatOf(doc) {
	case puntTV:
		r.readPuntTV()
	case serverLog:
		r.Scanner = scan.New(unwrapServerLog(doc.Text))
		r.readPuntTV()
	case battleLog:
		r.readBattleLog()
	case puntTVIndex:
		return nil, noGame("this is a PuntTV index, which only lists games", "give the files that it names, under games/")
	case arenaResults:
		return nil, noGame("this is a pankdm results file", "give the file of the same name in arena/battle_logs")
	default:
		return nil, input.Errorf(doc.FirstLine(), "this is not a recorded game")
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	r.title, r.remarks = cmp.Or(doc.Stem(), "Recorded game"), doc.Skipped
	if r.board == nil {
		return r.replayOnNamedMap(find)
	}
	log, _, err := r.replay(r.board)
	return log, err
}
