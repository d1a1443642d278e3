package formats

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"towpath/logs"
	"towpath/solver"
	"towpath/solver/punter/game"
	"towpath/solver/punter/maps"
	"towpath/solver/punter/record"
)

// replayOnNamedMap takes the first map on which the moves earn the recorded
// scores. Failing that it takes a namesake that fits in all but a few scores,
// for then it is the record that is wrong, as verifying the log will show.
func (r *recording) replayOnNamedMap(find Finder) ([]byte, error) {
	missing := &MissingMapError{File: printableName(r.mapFile)}
	var nearly []byte
	var damage error
	for candidate, err := range find(r.mapFile) {
		if err != nil {
			damage = cmp.Or(damage, err)
			continue
		}
		misfit := r.misfit(candidate.Map)
		if misfit == "" {
			log, earned, err := r.replay(candidate.Map)
			if err != nil || slices.Equal(earned, r.scores()) {
				return log, err
			}
			if misfit = r.scoresMisfit(earned); misfit == "" && candidate.Namesake && nearly == nil {
				nearly = log
			}
		}
		if candidate.Namesake {
			missing.Misfit = cmp.Or(missing.Misfit, misfit)
		}
	}
	switch {
	case nearly != nil:
		return nearly, nil
	case damage != nil:
		return nil, damage
	}
	return nil, missing
}

// printableName is a map's file name without folders, cut to fit a message.
func printableName(file string) string {
	if file == "" {
		return ""
	}
	return fmt.Sprintf("%.100s", path.Base(strings.ReplaceAll(file, `\`, "/")))
}

// misfit says why the game cannot have been played on the map, or is empty.
func (r *recording) misfit(m *maps.Map) string {
	for _, t := range r.turns {
		for i := 1; i < len(t.move.Route); i++ {
			if _, exists := m.RiverByIDs(t.move.Route[i-1], t.move.Route[i]); !exists {
				return fmt.Sprintf("line %d takes river %d-%d, which the map lacks", r.Line(t.offset), t.move.Route[i-1], t.move.Route[i])
			}
		}
	}
	if turns := len(r.turnsOn(m)); turns != len(m.Rivers) {
		return fmt.Sprintf("the map has %d rivers, and the game %d turns (unless lines of it were lost or repeated)", len(m.Rivers), turns)
	}
	mines := slices.Clone(r.mines)
	for _, s := range r.seats {
		for _, future := range s.futures {
			mines = append(mines, future.Source)
		}
	}
	for _, id := range mines {
		if site, exists := m.SiteByID(id); !exists || m.MineAt(site) < 0 {
			return fmt.Sprintf("site %d is a mine in the game, but not on the map", id)
		}
	}
	return ""
}

// turnsOn leaves out the passes that an early server logged after the last turn, one for each zombie.
func (r *recording) turnsOn(m *maps.Map) []turn {
	surplus := r.turns[min(len(r.turns), len(m.Rivers)):]
	if !r.endsUnmarked || len(surplus) > len(r.seats) || slices.ContainsFunc(surplus, func(t turn) bool { return t.move.Kind != game.Pass }) {
		return r.turns
	}
	return r.turns[:len(r.turns)-len(surplus)]
}

// scoresMisfit blames the map when most scores are off, as other mines would make them.
func (r *recording) scoresMisfit(earned []int64) string {
	recorded := r.scores()
	var scorers, off int
	for seat, score := range recorded {
		if score != 0 || earned[seat] != 0 {
			scorers++
		}
		if score != earned[seat] {
			off++
		}
	}
	if off < 2 || 2*off <= scorers || slices.Equal(slices.Sorted(slices.Values(recorded)), slices.Sorted(slices.Values(earned))) {
		return ""
	}
	return fmt.Sprintf("on it %d of the %d scores come out differently, so its mines are probably elsewhere", off, len(recorded))
}

func (r *recording) scores() []int64 {
	scores := make([]int64, len(r.seats))
	for number, s := range r.seats {
		scores[number] = s.score
	}
	return scores
}

// replay writes the game's log, and returns what its moves earn on the map.
func (r *recording) replay(m *maps.Map) (log []byte, earned []int64, err error) {
	names := make([]string, len(r.seats))
	for number, s := range r.seats {
		names[number] = s.name
	}
	params, _ := json.Marshal(struct { // Switches and strings always encode.
		record.Params
		Source string `json:"source"`
	}{record.Params{Rules: r.rules, Bots: names}, r.source})

	const usualStep = 128
	w := &logWriter{text: make([]byte, 0, len(m.JSON())+usualStep*(len(r.turns)+8*len(r.seats)))}
	w.write(logs.TypeStart, logs.Start{
		Format: logs.Format, Problem: record.Problem, Title: r.title, Subject: maps.NameOf(r.mapFile), Params: params,
		Players: names, Build: solver.Build(), Remarks: slices.Concat(r.remarks, m.Remarks), Board: m.Board(), Input: m.JSON(),
	})
	scribe := record.NewScribe(game.New(m.Map, len(names), r.rules), names, w)
	for number, s := range r.seats {
		scribe.Setup(number, "", s.futures, s.setup)
	}
	for _, t := range r.turnsOn(m) {
		scribe.Play(t.move, t.conduct)
	}
	result := scribe.Result()
	outcome := r.asRecorded(scribe.Result()).Outcome()
	encoded, _ := json.Marshal(outcome.Result) // So do results.
	w.write(logs.TypeEnd, logs.End{Status: logs.Done, Summary: outcome.Summary, Faults: outcome.Faults, Result: encoded})
	return w.text, result.Scores, w.err
}

// asRecorded puts what the record says of the end in place of what the rules give.
func (r *recording) asRecorded(result record.Result) record.Result {
	result.Scores = r.scores()
	result.Points = game.Points(result.Scores)
	for number, s := range r.seats {
		if s.active != nil {
			result.Zombies[number] = !*s.active
		}
	}
	for number, futures := range result.Futures {
		for i, future := range futures {
			if worth, listed := r.seats[number].outcomes[int64(future.Source)]; listed {
				futures[i].Stake, futures[i].Won = max(worth, -worth), worth > 0
			}
		}
	}
	return result
}

// logWriter is a record.Sink that builds a log in memory. A record has no times, so all are 0.
type logWriter struct {
	text []byte
	seq  int
	err  error
}

func (w *logWriter) Setup(data any) { w.write(logs.TypeSetup, data) }
func (w *logWriter) Step(data any)  { w.write(logs.TypeStep, data) }

func (w *logWriter) write(eventType string, data any) {
	if w.err == nil {
		w.text, w.err = logs.AppendLine(w.text, w.seq, 0, eventType, data)
		w.seq++
	}
}
