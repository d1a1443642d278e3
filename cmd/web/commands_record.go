package main

type recordCommands struct {
	Verify verifyCommand `cmd:"" help:"Replay Towpath, PuntTV or pankdm logs and check their results."`
	Import importCommand `cmd:"" help:"Store such logs, or folders of them, as runs."`
	Export exportCommand `cmd:"" help:"Write a log as a PuntTV game, a one-file replay or a bot's prompt."`
	Maps   mapsCommand   `cmd:"" help:"List or generate Lambda Punter maps."`
}
