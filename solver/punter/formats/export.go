package formats

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"towpath/logs"
	"towpath/solver/input"
	"towpath/solver/punter/game"
	"towpath/solver/punter/maps"
	"towpath/solver/punter/record"
)

// mapFileOf is the name under which a log's PuntTV form asks for its map.
func mapFileOf(log *logs.Log) string { return maps.NameOf(log.Start.Subject) + ".json" }

// ExportPuntTV writes a finished game in the contest's format, which names its
// map and has no place for times, notes or refused moves.
func ExportPuntTV(dst io.Writer, log *logs.Log) error {
	g, err := record.Read(log)
	if err != nil {
		return err
	}
	if len(g.Steps) < len(g.Map.Rivers) {
		return input.Errorf(0, "PuntTV takes only finished games, and this one stops after %d of its %d turns", len(g.Steps), len(g.Map.Rivers))
	}
	w := &tvWriter{Game: g, zombies: make([]bool, len(g.Players))}
	w.text.WriteString("{\"game\":\n" + `[{"start":{}}`)
	w.writeHeader(mapFileOf(log))
	w.record(`{"gameplay":"start"}`)
	for turn := range g.Steps {
		w.writeTurn(turn%len(g.Players), &g.Steps[turn])
	}
	w.record(`{"gameplay":"stop"}`)
	w.writeEnd(g.StateAt(len(g.Steps)))
	w.record("{\"stop\":{}}]}\n")
	_, err = w.text.WriteTo(dst)
	return err
}

type tvWriter struct {
	*record.Game
	text    bytes.Buffer
	zombies []bool
}

func (w *tvWriter) record(format string, args ...any) {
	fmt.Fprintf(&w.text, ",\n"+format, args...)
}

func (w *tvWriter) writeHeader(mapFile string) {
	var settings []string
	for i, on := range []bool{w.Rules.Splurges, w.Rules.Options, w.Rules.Futures} {
		if on {
			settings = append(settings, []string{`"splurges":true`, `"options":true`, `"futures":true`}[i])
		}
	}
	w.record(`{"settings":{%s}}`, strings.Join(settings, ","))
	w.record(`{"map":%s}`, asJSON(mapFile))
	for seat := range w.Players {
		w.record(`{"punter":%d,"team":%s}`, seat, w.team(seat))
	}
	for seat, setup := range w.Setups {
		w.writeTimeout(seat, setup.Conduct)
		if w.Rules.Futures && (!setup.Zombie || len(setup.Futures) > 0) {
			w.record(`{"punter":%d,"futures":%s}`, seat, asJSON(setup.Bets()))
		}
		w.writeZombie(seat, setup.Conduct)
	}
}

func (w *tvWriter) writeTurn(seat int, step *record.Step) {
	w.writeTimeout(seat, step.Conduct)
	switch move := step.Played(); {
	case move.Kind == game.Splurge:
		w.record(`{"splurge":{"punter":%d,"route":%s}}`, seat, asJSON(move.Route))
	case move.Kind != game.Pass && len(move.Route) == 2:
		w.record(`{"%s":{"punter":%d,"source":%d,"target":%d}}`, move.Kind, seat, move.Route[0], move.Route[1])
	case !step.Zombie || w.zombies[seat]:
		// A new zombie's record stands for its pass.
		w.record(`{"pass":{"punter":%d}}`, seat)
	}
	w.writeZombie(seat, step.Conduct)
}

func (w *tvWriter) writeTimeout(seat int, conduct record.Conduct) {
	if conduct.Fault != nil && conduct.Fault.Kind == record.Timeout {
		w.record(`{"timeout":{"punter":%d}}`, seat)
	}
}

func (w *tvWriter) writeZombie(seat int, conduct record.Conduct) {
	if conduct.Zombie && !w.zombies[seat] {
		w.zombies[seat] = true
		w.record(`{"zombie":{"punter":%d}}`, seat)
	}
}

func (w *tvWriter) writeEnd(state *game.State) {
	var scores, futures, statuses []string
	for seat, isZombie := range w.zombies {
		scores = append(scores, fmt.Sprintf(`{"punter":%d,"score":%d,"team":%s}`, seat, state.Score(seat), w.team(seat)))
		futures = append(futures, fmt.Sprintf(`{"punter":%d,"scores":[%s]}`, seat, outcomes(state, seat)))
		status := fmt.Sprintf(`{"punter":%d,"active":%t`, seat, !isZombie)
		if w.Rules.Splurges && !isZombie {
			status += fmt.Sprintf(`,"credit":%d`, state.Credit(seat))
		}
		if w.Rules.Options && !isZombie {
			status += fmt.Sprintf(`,"options":%d`, state.OptionsLeft(seat))
		}
		statuses = append(statuses, status+"}")
	}
	w.record(`{"scores":[%s]}`, strings.Join(scores, ","))
	if w.Rules.Futures {
		w.record(`{"futures":[%s]}`, strings.Join(futures, ","))
	}
	w.record(`{"statuses":[%s]}`, strings.Join(statuses, ","))
}

func outcomes(state *game.State, seat int) string {
	var entries []string
	var mines []int64
	for _, mine := range state.Map().Mines {
		mines = append(mines, state.Map().Sites[mine].ID)
	}
	slices.Sort(mines)
	bets := state.Bets(seat)
	for _, mine := range slices.Compact(mines) {
		var worth int64
		if i := slices.IndexFunc(bets, func(bet game.Bet) bool { return bet.Source == mine }); i >= 0 {
			if worth = bets[i].Stake; !bets[i].Won {
				worth = -worth
			}
		}
		entries = append(entries, fmt.Sprintf(`{"mine":%d,"score":%d}`, mine, worth))
	}
	return strings.Join(entries, ",")
}

// team is a name in quotes. PuntTV shows it as HTML, so it may not open a tag or an entity.
func (w *tvWriter) team(seat int) []byte {
	name := w.Players[seat]
	if w.Result != nil && len(w.Result.Bots) == len(w.Players) {
		name = w.Result.Bots[seat]
	}
	return asJSON(strings.NewReplacer("&#", "&#38;#", "<", "&#60;").Replace(name))
}

func asJSON(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Strings and numbers always encode.
	return bytes.TrimSpace(text.Bytes())
}
