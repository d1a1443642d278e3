package main

type gameCommands struct {
	Play     playCommand     `cmd:"" help:"Play one game of Lambda Punter."`
	Bot      botCommand      `cmd:"" help:"Act as a punter, on stdin and stdout or on a server."`
	Host     hostCommand     `cmd:"" help:"Host one online game, as the official server did."`
	Rehearse rehearseCommand `cmd:"" help:"Try a bot as the judges would."`
}
