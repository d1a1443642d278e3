package main

type arenaCommands struct {
	Arena arenaCommand `cmd:"" help:"Play a tournament, and rank its bots."`
	Bots  botsCommand  `cmd:"" help:"List the bots, or add your own to the roster."`
}
