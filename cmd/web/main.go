// Command towpath is the dashboard and its command-line tools.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup a hang-up must stay ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	// After the first signal a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	status := run(&console{ctx: ctx, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}, os.Args[1:])
	stop()
	os.Exit(status)
}
