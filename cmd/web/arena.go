package main

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"towpath/solver/arena"
	"towpath/solver/arena/plan"
	"towpath/solver/arena/roster"
	"towpath/solver/input"
	"towpath/solver/punter"
)

type arenaCommand struct {
	File string   `arg:"" optional:"" help:"A tournament in TOML. Flags add to it or override it."`
	Bot  []string `sep:"none" help:"A bot: a name, name:key=value,…, exec:PATH or persistent:PATH. Repeat it." placeholder:"BOT"`
	Map  []string `sep:"none" help:"A map file or name, and its seats. Repeat it." placeholder:"MAP:SEATS"`

	Games      string `help:"Play at least this many games, in whole seat rotations (default 100)." placeholder:"N" xor:"length"`
	Continuous bool   `help:"Play until stopped." xor:"length"`
	ruleFlags
	Seed      string `help:"Fixes the schedule, and the games of repeatable bots." placeholder:"N"`
	MoveTime  string `help:"The limit for a move (default 1s)." placeholder:"D"`
	SetupTime string `help:"The limit for a setup (default 10s)." placeholder:"D"`
	Filler    string `help:"Takes spare seats, unrated (default fast-greedy)." placeholder:"BOT"`
	Name      string `help:"The tournament's name." placeholder:"TEXT"`

	Test   bool   `group:"Sequential test:" help:"Stop once the first bot is shown better than the second, worse, or no different."`
	Margin string `group:"Sequential test:" help:"The least difference that matters, in rating points (default 35, which is winning 55%)." placeholder:"N"`
	Alpha  string `group:"Sequential test:" help:"How often equal bots may be called different (default 0.05)." placeholder:"P"`
	Beta   string `group:"Sequential test:" help:"How often a difference of the margin may be missed (default 0.05)." placeholder:"P"`

	DryRun bool   `help:"Show the schedule and the time it would take, and play nothing." xor:"stored"`
	List   bool   `help:"List the stored tournaments and imported groups." xor:"stored"`
	Show   string `help:"Print the leaderboard of a stored tournament or an imported group." placeholder:"ID" xor:"stored"`
	Resume string `help:"Carry on with a stored tournament." placeholder:"ID" xor:"stored"`
	CSV    string `name:"csv" help:"Also write every game to this file." placeholder:"OUT"`

	Slots int `help:"How many games to play at once (default: one for each core)." placeholder:"N"`
	budgetFlag
	mapsFlag
	dataFlags
}

func (*arenaCommand) Help() string {
	return `Every line-up is played in every seat rotation. Results and logs go to the data folder, where the dashboard shows them. Ctrl-C pauses.

Examples:
  towpath arena --bot exec:./punter --bot greedy --bot chaos --map riverside:4 --map old-town:8 --games 200
  towpath arena --test --bot v13 --bot v12 --map old-town:2
  towpath arena nightly.toml --server http://127.0.0.1:8080`
}

// budgetFlag is shared with serve.
type budgetFlag struct {
	DiskBudget string `help:"Prune the oldest unpinned tournament logs past this size, such as 20GB. Results are always kept." placeholder:"SIZE"`
}

// budget returns 0 when there is none.
func (f budgetFlag) budget() (int64, error) {
	if f.DiskBudget == "" {
		return 0, nil
	}
	size, err := humanize.ParseBytes(f.DiskBudget)
	// A bare "20" is far more likely a forgotten unit than a wish to delete every log.
	if _, bare := strconv.ParseFloat(strings.TrimSpace(f.DiskBudget), 64); err != nil || bare == nil || size == 0 || size > 1<<62 {
		return 0, input.Errorf(0, "--disk-budget must be a size with its unit, such as 500MB or 20GB, not %q", f.DiskBudget)
	}
	return int64(size), nil
}

func (cmd *arenaCommand) Run(c *console) (err error) {
	var p plan.Plan
	reference := cmp.Or(cmd.Show, cmd.Resume)
	if reference == "" && !cmd.List {
		if p, err = cmd.readPlan(c); err != nil {
			return err
		}
	} else if cmd.File != "" || len(cmd.Bot)+len(cmd.Map) > 0 {
		return input.Errorf(0, "--list, --show and --resume are for stored tournaments, and take no file, bots or maps")
	}
	at, err := cmd.openVenue(c)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, at.close()) }()
	var id string
	switch {
	case cmd.List:
		return c.listTournaments(at)
	case reference != "":
		if id, err = findTournament(at, reference); err == nil && cmd.Resume != "" {
			err = at.resume(id)
		}
	default:
		id, err = cmd.start(c, at, p)
	}
	if err != nil || cmd.DryRun {
		return err
	}
	return cmd.conclude(c, at, id)
}

func (cmd *arenaCommand) readPlan(c *console) (p plan.Plan, err error) {
	if cmd.File != "" {
		doc, err := c.readDocument(cmd.File)
		if err != nil {
			return p, err
		}
		if p, err = plan.Parse(doc); err != nil {
			return p, inFile(cmd.File, err)
		}
		for _, skipped := range doc.Skipped {
			c.sayf("note: %s", skipped)
		}
	}
	test := cmd.Test || cmd.Margin+cmd.Alpha+cmd.Beta != ""
	options := url.Values{
		"bot": cmd.Bot, "map": cmd.Map, "games": {cmd.Games}, "name": {cmd.Name}, "seed": {cmd.Seed}, "filler": {cmd.Filler},
		"move-time": {cmd.MoveTime}, "setup-time": {cmd.SetupTime}, "continuous": {strconv.FormatBool(cmd.Continuous)},
		"test": {strconv.FormatBool(test)}, "margin": {cmd.Margin}, "alpha": {cmd.Alpha}, "beta": {cmd.Beta},
	}
	maps.Copy(options, cmd.options())
	if err := p.Apply(options); err != nil {
		return p, err
	}
	if err := cmp.Or(p.Settle(), cmd.readMaps(c, &p)); err != nil {
		return p, cmd.blameFile(err)
	}
	return p, nil
}

// blameFile names the file in an error that names one of its lines.
func (cmd *arenaCommand) blameFile(err error) error {
	if err != nil && cmd.File != "" && strings.HasPrefix(err.Error(), "line ") {
		return inFile(cmd.File, err)
	}
	return err
}

// beside finds a path that a tournament file gives: from the file's own folder, if it is there.
func (cmd *arenaCommand) beside(path string, fromFile bool) string {
	if joined := filepath.Join(filepath.Dir(cmd.File), path); fromFile && !filepath.IsAbs(path) {
		if _, err := os.Stat(joined); err == nil {
			return joined
		}
	}
	return path
}

// readMaps puts the text of each map file into the plan. Other names are left for the venue.
func (cmd *arenaCommand) readMaps(c *console, p *plan.Plan) error {
	library, err := cmd.library("")
	if err != nil {
		return err
	}
	for i := range p.Maps {
		entry := &p.Maps[i]
		arg := cmd.beside(entry.Name, i < len(p.Maps)-len(cmd.Map))
		board, _, err := c.readMap(arg, library)
		_, absent := os.Stat(arg)
		switch {
		case err == nil:
			entry.Content = string(board.JSON())
		case absent == nil || arg == "-" || strings.ContainsAny(arg, `/\.`):
			return p.Blame(err, "maps", i)
		}
	}
	return nil
}

func (cmd *arenaCommand) start(c *console, at venue, p plan.Plan) (string, error) {
	for i := range len(p.Bots) + 1 {
		bot, fromFile, setting := &p.Filler, cmd.Filler == "", []any{"filler"}
		if i < len(p.Bots) {
			bot, fromFile, setting = &p.Bots[i], i < len(p.Bots)-len(cmd.Bot), []any{"bots", i}
		}
		if err := cmd.enter(at, bot, fromFile); err != nil {
			return "", cmd.blameFile(p.Blame(err, setting...))
		}
	}
	preview, begin, err := at.preview(p)
	if err != nil {
		return "", cmd.blameFile(err)
	}
	if err := c.showPreview(&preview, cmd.DryRun); err != nil || cmd.DryRun {
		return "", err
	}
	if c.ctx.Err() != nil {
		return "", errInterrupted
	}
	return begin()
}

// enter takes a snapshot of a bot that is given by its path.
func (cmd *arenaCommand) enter(at venue, bot *string, fromFile bool) error {
	given := strings.TrimSpace(*bot)
	path, offline := strings.CutPrefix(given, punter.OfflinePrefix)
	persistent := false
	if !offline {
		if path, persistent = strings.CutPrefix(given, punter.PersistentPrefix); !persistent {
			return nil
		}
	}
	path = cmd.beside(path, fromFile)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		if path, err = findExecutable(path); err != nil {
			return input.Errorf(0, "%s: %v", given, err)
		}
	}
	name, err := at.enter(given, roster.Source{Path: path, Except: cmd.Data}, persistent)
	*bot = name
	return err
}

// conclude follows a tournament until it stops, unless it is only to be shown, and prints it.
func (cmd *arenaCommand) conclude(c *console, at venue, id string) error {
	status, err := at.status(id)
	if link := at.link(id); link != "" {
		c.sayf("%s", link)
	}
	if err == nil && cmd.Show == "" {
		status, err = c.follow(at, id)
	}
	if err != nil {
		return err
	}
	if err := c.showLeaderboard(at, &status); err != nil {
		return err
	}
	if cmd.CSV != "" {
		file, err := os.Create(filepath.Clean(cmd.CSV))
		if err != nil {
			return input.Errorf(0, "cannot write the games: %v", err)
		}
		if err := cmp.Or(at.writeCSV(id, file), file.Close()); err != nil {
			return err
		}
	}
	if cmd.Show != "" {
		return nil
	}
	return c.explainEnd(&status)
}

func (c *console) follow(at venue, id string) (arena.Status, error) {
	defer c.statusf("")
	progress := progressLine{c: c, said: time.Now()}
	for {
		if c.ctx.Err() != nil {
			c.ctx = context.WithoutCancel(c.ctx)
			if err := at.leave(id); err != nil {
				return arena.Status{}, err
			}
			return at.status(id)
		}
		status, err := at.status(id)
		switch {
		case isUnreachable(err) || err != nil && c.ctx.Err() != nil:
			progress.show("waiting for the dashboard to come back; the tournament will carry on")
		case err != nil, status.State != arena.Running && status.State != arena.Pausing:
			return status, err
		default:
			progress.show(describeProgress(&status))
		}
		at.wait(id)
	}
}

// findTournament takes an id, the start of one, or a name.
func findTournament(at venue, reference string) (string, error) {
	const shortestID = 4
	all, err := at.list()
	if err != nil {
		return "", err
	}
	var names []string
	for _, t := range all.Tournaments {
		if t.Name == reference || len(reference) >= shortestID && strings.HasPrefix(t.ID, reference) {
			return t.ID, nil
		}
		names = append(names, t.Name)
	}
	for _, group := range all.Groups {
		if group.Name == reference || group.ID == reference {
			return group.ID, nil
		}
		names = append(names, group.Name)
	}
	return "", input.Errorf(0, "`towpath arena --list` has nothing called %s%s", input.Quote(reference), input.Suggest(reference, names))
}
