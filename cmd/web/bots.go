package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"towpath/solver/arena/roster"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/punter/bots"
)

type botsCommand struct {
	List   botsListCommand   `cmd:"" default:"withargs" help:"Explain the built-in bots, and list the roster."`
	Add    botsAddCommand    `cmd:"" help:"Keep a snapshot of a program or folder under a name."`
	Remove botsRemoveCommand `cmd:"" help:"Take a name off the roster."`
}

func (*botsCommand) Help() string {
	return "Examples:\n  towpath bots list\n  towpath bots add ./build/punter --name v13"
}

func openRoster(dataDir string) *roster.Roster { return roster.Open(dataDir, punter.ReservedNames()) }

type botsListCommand struct {
	dataFlags
	Name string `arg:"" optional:"" help:"Explain this bot in full."`
}

func (*botsListCommand) Help() string {
	return "Examples:\n  towpath bots list\n  towpath bots list mcts"
}

func (cmd *botsListCommand) Run(c *console) error {
	var own struct{ Roster []roster.Bot }
	server, err := cmd.remote()
	if server != nil {
		err = server.get(c.ctx, "/api/bots", &own)
	} else if err == nil {
		own.Roster, err = openRoster(cmd.Data).List()
	}
	if err != nil {
		return err
	}
	var names []string
	var listed []any
	var rows [][]string
	wanted := func(name string) bool {
		names = append(names, name)
		return cmd.Name == "" || strings.EqualFold(name, cmd.Name)
	}
	for _, kind := range bots.Kinds() {
		if wanted(kind.Name) {
			listed, rows = append(listed, listedKind{kind, true}), append(rows, explain(kind, cmd.Name != "")...)
		}
	}
	for _, bot := range own.Roster {
		if wanted(bot.Name) {
			listed, rows = append(listed, bot), append(rows, []string{bot.Name, "Yours: " + describeSnapshot(bot) + ", added " + humanize.Time(bot.Added)})
		}
	}
	if len(listed) == 0 {
		return input.Errorf(0, "there is no bot called %s%s", input.Quote(cmd.Name), input.Suggest(cmd.Name, names))
	}
	if !c.json {
		c.printColumns(rows)
		if cmd.Name == "" {
			c.sayf("\n`towpath bots list NAME` says more. Give parameters as NAME:key=value,key=value.")
		}
		return nil
	}
	for _, bot := range listed {
		if err := c.printJSON(bot); err != nil {
			return err
		}
	}
	return nil
}

type listedKind struct {
	bots.Kind
	BuiltIn bool `json:"built_in"`
}

func explain(kind bots.Kind, inFull bool) [][]string {
	const width = 88
	rows := [][]string{{kind.Name, kind.Summary}}
	say := func(text string) {
		line := ""
		for word := range strings.FieldsSeq(text) {
			if len(line)+len(word) > width {
				rows, line = append(rows, []string{"", line}), ""
			}
			line += word + " "
		}
		rows = append(rows, []string{"", line})
	}
	if inFull {
		say("")
		say(kind.About)
	}
	var defaults []string
	for _, param := range kind.Params {
		if defaults = append(defaults, param.Name+"="+param.Default); inFull {
			say("")
			say(fmt.Sprintf("%s=%s (%s): %s", param.Name, param.Default, param.Accepts, param.Help))
		}
	}
	if !inFull && len(defaults) > 0 {
		const shown = 5
		if len(defaults) > shown {
			defaults = append(defaults[:shown], "…")
		}
		say("(" + strings.Join(defaults, ", ") + ")")
	}
	return rows
}

func describeSnapshot(bot roster.Bot) string {
	text := bot.Program
	if bot.Files > 1 {
		text += " and " + english.Plural(bot.Files-1, "other file", "")
	}
	text += fmt.Sprintf(", %s, snapshot %.12s", humanize.Bytes(uint64(bot.Bytes)), bot.Hash)
	if bot.Persistent {
		text += ", persistent"
	}
	return text
}

type botsAddCommand struct {
	dataFlags
	Path       string `arg:"" help:"A program that speaks the offline protocol, or a folder that holds one."`
	Name       string `help:"Its name in tournaments and pages; by default that of PATH." placeholder:"NAME"`
	Program    string `help:"The file to run in a folder; by default punter, or the only executable." placeholder:"FILE"`
	Persistent bool   `help:"Keep one process for a whole game. The bot must loop over its messages."`
}

func (*botsAddCommand) Help() string {
	return `The snapshot is a copy, so rebuilding changes nothing and an old version can meet a new one. This works while a dashboard holds the data folder. With --server, the dashboard must have been started with a token and --allow-bot-uploads.

Example:
  towpath bots add ./build/punter --name v13`
}

// addedBot is also the answer of POST /api/bots.
type addedBot struct {
	roster.Bot
	Replaced *roster.Bot `json:"replaced,omitempty"`
}

func (cmd *botsAddCommand) Run(c *console) error {
	source := roster.Source{Path: strings.TrimPrefix(cmd.Path, punter.OfflinePrefix), Program: cmd.Program, Except: cmd.Data}
	name := cmp.Or(cmd.Name, input.Document{Name: source.Path}.Stem())
	added, err := cmd.add(c, source, name)
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(added)
	}
	c.printf("Added %s: %s", added.Name, describeSnapshot(added.Bot))
	c.sayf("It is in the roster of %s.", cmp.Or(strings.SplitN(cmd.Server, "?", 2)[0], cmd.Data))
	if was := added.Replaced; was != nil && was.Hash != added.Hash {
		c.printf("It replaces snapshot %.12s, which the tournaments that began with it keep.", was.Hash)
	}
	return nil
}

func (cmd *botsAddCommand) add(c *console, source roster.Source, name string) (added addedBot, err error) {
	own := openRoster(cmd.Data)
	server, err := cmd.remote()
	if err = cmp.Or(err, own.CheckName(name)); err != nil {
		return added, err
	}
	if server != nil {
		return c.sendBot(server, source, func([]byte) string { return name }, cmd.Persistent)
	}
	snapshot, err := own.Take(source)
	if err == nil {
		added.Bot, added.Replaced, err = own.Add(name, snapshot, cmd.Persistent)
	}
	return added, err
}

// sendBot adds a bot to a dashboard's roster, under a name that may depend on its archive.
func (c *console) sendBot(server *remote, source roster.Source, name func(archive []byte) string, persistent bool) (added addedBot, err error) {
	var plain, archive bytes.Buffer
	if err := source.Pack(&plain); err != nil {
		return added, err
	}
	if plain.Len() > input.MaxBytes {
		return added, input.Errorf(0, "%s takes %s, past the limit of 64 MB for an upload; add it on the dashboard's own machine", source.Path, humanize.Bytes(uint64(plain.Len())))
	}
	packed := gzip.NewWriter(&archive)
	_, _ = packed.Write(plain.Bytes()) // A buffer takes every write.
	_ = packed.Close()
	fields := url.Values{"name": {name(plain.Bytes())}, "persistent": {strconv.FormatBool(persistent)}}
	err = server.postForm(c.ctx, "/api/bots", fields, []upload{{"file", "snapshot.tar.gz", archive.Bytes()}}, &added)
	return added, err
}

type botsRemoveCommand struct {
	Data string `help:"The data folder." default:"./towpath-data" placeholder:"DIR"`
	Name string `arg:"" help:"A name from the roster."`
}

func (*botsRemoveCommand) Help() string {
	return "Tournaments keep their snapshots and results.\n\nExample:\n  towpath bots remove v12"
}

func (cmd *botsRemoveCommand) Run(c *console) error {
	if err := openRoster(cmd.Data).Remove(cmd.Name); err != nil {
		return err
	}
	c.sayf("Removed %s.", cmd.Name)
	return nil
}
