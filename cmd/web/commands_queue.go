package main

type queueCommands struct {
	Worker workerCommand `cmd:"" help:"Play tournament games for a dashboard on another machine."`
}
