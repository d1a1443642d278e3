package main

type puzzleCommands struct {
	Solve solveCommand `cmd:"" help:"Solve a valves or amphipod input, or review your own plan for it."`
	Bench benchCommand `cmd:"" help:"Time parsing and solving both parts of a puzzle input."`
}
