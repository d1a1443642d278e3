package main

import (
	"cmp"
	"errors"

	"github.com/alecthomas/kong"

	"towpath/solver"
	"towpath/solver/input"
)

// commandLine is every command and global flag.
type commandLine struct {
	JSON    bool             `help:"Print results as JSON, one object a line."`
	Version kong.VersionFlag `help:"Print the version."`

	Serve    serveCommand    `cmd:"" default:"withargs" help:"Start the dashboard. A bare towpath does the same."`
	Solve    solveCommand    `cmd:"" help:"Solve a valves or amphipod input, or review your own plan for it."`
	Bench    benchCommand    `cmd:"" help:"Time parsing and solving both parts of a puzzle input."`
	Play     playCommand     `cmd:"" help:"Play one game of Lambda Punter."`
	Rehearse rehearseCommand `cmd:"" help:"Try a bot as the judges would."`
	Bot      botCommand      `cmd:"" help:"Act as a punter, on stdin and stdout or on a server."`
	Host     hostCommand     `cmd:"" help:"Host one online game, as the official server did."`
	Arena    arenaCommand    `cmd:"" help:"Play a tournament, and rank its bots."`
	Worker   workerCommand   `cmd:"" help:"Play tournament games for a dashboard on another machine."`
	Bots     botsCommand     `cmd:"" help:"List the bots, or add your own to the roster."`
	Maps     mapsCommand     `cmd:"" help:"List or generate Lambda Punter maps."`
	Verify   verifyCommand   `cmd:"" help:"Replay Towpath, PuntTV or pankdm logs and check their results."`
	Import   importCommand   `cmd:"" help:"Store such logs, or folders of them, as runs."`
	Export   exportCommand   `cmd:"" help:"Write a log as a PuntTV game, a one-file replay or a bot's prompt."`
}

// The exit statuses.
const (
	exitAnswer   = 0
	exitFailure  = 1
	exitBadInput = 2
)

// errCheckFailed ends a command that has already said which check failed.
var errCheckFailed = errors.New("a check failed")

func newParser(line *commandLine, c *console) *kong.Kong {
	return kong.Must(line,
		kong.Name("towpath"),
		kong.Description("Watch, replay and debug search solvers and Lambda Punter bots."),
		kong.Vars{"version": "towpath " + solver.Build()},
		kong.Writers(c.stdout, c.stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
}

func run(c *console, args []string) int {
	var line commandLine
	parser := newParser(&line, c)
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	command, err := parser.Parse(args)
	err = cmp.Or(mistypedCommand(parser.Model.Node, args), err)
	if err != nil {
		c.sayf("towpath: %v", err)
		c.sayf("Run `towpath --help` for usage.")
		return exitBadInput
	}
	c.json = line.JSON
	switch err := command.Run(c); {
	case err == nil:
		return exitAnswer
	case errors.Is(err, errCheckFailed):
		return exitFailure
	case input.IsError(err):
		c.sayf("towpath: %v", err)
		return exitBadInput
	default:
		c.sayf("towpath: %v", err)
		return exitFailure
	}
}
