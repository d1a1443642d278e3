package arena

import (
	"cmp"
	"context"
	"fmt"
	gomaps "maps"
	"slices"
	"strings"
	"time"

	"towpath/solver"
	"towpath/solver/arena/internal/schedule"
	"towpath/solver/arena/internal/stored"
	"towpath/solver/arena/plan"
	"towpath/solver/arena/standings"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/punter/bots"
	"towpath/solver/punter/maps"
)

// Draft is a tournament that has been checked and not yet started.
type Draft struct {
	arena    *Arena
	manifest manifest
}

// Draft checks a plan. Its bots may also be among extra, whose snapshots must
// be in the roster. Whatever the user can mend is an *input.Error.
func (a *Arena) Draft(p plan.Plan, extra map[string]solver.Program) (*Draft, error) {
	if p.Test != nil {
		p.Test = new(*p.Test)
	}
	if err := p.Settle(); err != nil {
		return nil, err
	}
	programs, err := a.options.Roster.Programs()
	if err != nil {
		return nil, err
	}
	gomaps.Copy(programs, extra)
	m := manifest{Version: stored.Current(), State: Running}
	for i, text := range p.Bots {
		bot, err := findBot(text, programs)
		if err != nil {
			return nil, p.Blame(err, "bots", i)
		}
		m.enter(bot)
	}
	if m.Filler, err = findBot(p.Filler, programs); err != nil {
		return nil, p.Blame(err, "filler")
	}
	p.Maps = slices.Clone(p.Maps)
	for i := range p.Maps {
		at, err := a.findTable(&p, &p.Maps[i], m.Tables)
		if err == nil {
			_, err = at.prepare(&p, slices.Repeat(m.Bots[:1], at.Seats), 0)
		}
		if err != nil {
			return nil, p.Blame(err, "maps", i)
		}
		m.Tables = append(m.Tables, at)
	}
	m.Plan = p
	m.Plan.Lines = nil
	m.Name = cmp.Or(p.Name, m.title())
	if p.Games > 0 {
		m.Lineups, m.Games = schedule.Length(p.Games, m.seats(), len(m.Bots), len(m.always()))
	}
	return &Draft{arena: a, manifest: m}, nil
}

func findBot(text string, programs map[string]solver.Program) (Entrant, error) {
	text = strings.TrimSpace(text)
	if program, ok := programs[text]; ok {
		return Entrant{Name: text, Program: solver.Program{Hash: program.Hash, Persistent: program.Persistent}}, nil
	}
	if bots.Has(text) {
		spec, err := bots.Parse(text)
		if err != nil {
			return Entrant{}, err
		}
		return Entrant{Name: spec.String(), BuiltIn: spec.String()}, nil
	}
	if strings.HasPrefix(text, punter.OfflinePrefix) || strings.HasPrefix(text, punter.PersistentPrefix) {
		return Entrant{}, input.Errorf(0, "a dashboard runs no program by its path; add it to the roster with `towpath bots add PATH --name NAME`")
	}
	known := bots.Names()
	for name := range programs {
		if strings.EqualFold(name, text) {
			return findBot(name, programs)
		}
		known = append(known, name)
	}
	slices.Sort(known)
	name, _, _ := strings.Cut(text, ":")
	return Entrant{}, input.Errorf(0, "there is no bot called %s%s", input.Quote(text), input.Suggest(name, known))
}

// enter adds a bot under a name of its own.
func (m *manifest) enter(bot Entrant) {
	taken := func(other Entrant) bool {
		return other.Name == bot.Name || m.Filler.Name == bot.Name && m.Filler.Program.Hash != bot.Program.Hash
	}
	for given, entry := bot.Name, 2; slices.ContainsFunc(m.Bots, taken); entry++ {
		bot.Name = fmt.Sprintf("%s#%d", given, entry)
	}
	m.Bots = append(m.Bots, bot)
}

// findTable also settles the plan's entry, and takes the map's text out of it.
func (a *Arena) findTable(p *plan.Plan, entry *plan.Map, earlier []table) (table, error) {
	board, err := a.findMap(entry)
	if err != nil {
		return table{}, err
	}
	if board == maps.BuiltIn(entry.Name) {
		entry.Name = strings.ToLower(entry.Name)
	}
	if entry.Content = ""; entry.Seats == 0 {
		entry.Seats = board.Seats()
	}
	at := table{
		Table: standings.Table{Map: maps.NameOf(entry.Name), Rivers: len(board.Rivers), Seats: entry.Seats, Rules: p.Rules},
		Hash:  board.Hash(), board: board,
	}
	if entry.Rules != nil {
		at.Rules = *entry.Rules
	}
	if slices.ContainsFunc(earlier, func(other table) bool { return other.Map == at.Map && other.Hash != at.Hash }) {
		at.Map += "@" + at.Hash
	}
	return at, nil
}

func (a *Arena) findMap(entry *plan.Map) (*maps.Map, error) {
	if entry.Content == "" {
		return a.options.Maps.Named(entry.Name)
	}
	doc, err := input.Text(entry.Name, []byte(entry.Content))
	var board *maps.Map
	if err == nil {
		board, err = a.options.Maps.Parse(doc)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Name, err)
	}
	return board, nil
}

func (m *manifest) title() string {
	players := m.Bots[0].Name
	switch {
	case len(m.Bots) == 2 || m.Plan.Test != nil:
		players += " against " + m.Bots[1].Name
	case len(m.Bots) > 2:
		players += fmt.Sprintf(" and %d others", len(m.Bots)-1)
	}
	names := map[string]bool{}
	for _, table := range m.Tables {
		names[table.Map] = true
	}
	if len(names) == 1 {
		return players + " on " + m.Tables[0].Map
	}
	return fmt.Sprintf("%s on %d maps", players, len(names))
}

// Start stores the tournament and begins to play it.
func (d *Draft) Start() (*Tournament, error) {
	a := d.arena
	d.manifest.Created = time.Now().UTC()
	t, err := a.create(&d.manifest)
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	a.tournaments[t.id] = t
	a.mu.Unlock()
	return t, t.Resume()
}

// Preview is the schedule of a draft, with an estimate of its length.
type Preview struct {
	Name string   `json:"name"`
	Seed string   `json:"seed"`
	Bots []string `json:"bots"`
	// Games and Lineups are 0 for a tournament with no fixed end.
	Games   int            `json:"games"`
	Lineups int            `json:"lineups"`
	Tables  []PreviewTable `json:"tables"`
	// First lists the first few line-ups.
	First []PreviewLineup `json:"first"`
	// Slots is how many games can be played at once now. The estimates take it as at least 1.
	Slots          int     `json:"slots"`
	Seconds        float64 `json:"seconds"`
	GamesPerMinute float64 `json:"games_per_minute"`
	// TOML is the plan as a file.
	TOML string `json:"toml"`
}

// PreviewTable is one map of a preview.
type PreviewTable struct {
	standings.Table
	Games   int `json:"games"`
	Fillers int `json:"fillers"`
	// Seconds estimates one game.
	Seconds float64 `json:"seconds"`
}

// PreviewLineup is a line-up in its first seating, by place in Bots. A filler is -1.
type PreviewLineup struct {
	Table int   `json:"table"`
	Bots  []int `json:"bots"`
}

// Preview times a few moves of each bot, which may take some seconds when they are new to it.
func (d *Draft) Preview(ctx context.Context) Preview {
	const shown = 6
	m := &d.manifest
	d.arena.estimate(ctx, m)
	preview := Preview{Name: m.Name, Seed: m.Plan.Seed, Games: m.Games, Lineups: m.Lineups, Slots: d.arena.options.Queue.Slots(), TOML: m.Plan.TOML()}
	for _, bot := range m.Bots {
		preview.Bots = append(preview.Bots, bot.Name)
	}
	rounds, roundGames, roundSeconds := m.Lineups/len(m.Tables), 0, 0.0
	for _, table := range m.Tables {
		preview.Tables = append(preview.Tables, PreviewTable{table.Table, rounds * table.Seats, max(0, table.Seats-len(m.Bots)), table.Estimate})
		roundGames, roundSeconds = roundGames+table.Seats, roundSeconds+float64(table.Seats)*table.Estimate
	}
	slots := max(1, preview.Slots)
	preview.Seconds = float64(rounds) * roundSeconds / float64(max(1, min(slots, m.Games)))
	preview.GamesPerMinute = 60 * float64(slots*roundGames) / roundSeconds
	for s := m.schedule(); s.Dealt() < shown && (m.Lineups == 0 || s.Dealt() < m.Lineups); {
		lineup := s.Next()
		preview.First = append(preview.First, PreviewLineup{lineup.Table, lineup.Bots})
	}
	return preview
}
