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

	Serve serveCommand `cmd:"" default:"withargs" help:"Start the dashboard. A bare towpath does the same."`
	puzzleCommands
	gameCommands
	recordCommands
	queueCommands
	arenaCommands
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
