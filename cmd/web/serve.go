package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"towpath/logs/store"
	"towpath/solver/arena"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/queue"
	"towpath/web"
)

type serveCommand struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Where to listen; port 0 picks a free one (default: 127.0.0.1:8080)."`
	Data   string `default:"./towpath-data" placeholder:"DIR" help:"The data folder (default: ./towpath-data)."`
	mapsFlag
	Slots *int `placeholder:"N" help:"How many tournament games to play here at once (default, and at most: one for each core)."`
	budgetFlag
	accessFlags
	WorkersListen string `placeholder:"ADDR" help:"Where to take workers from other machines."`
	NATS          string `name:"nats" placeholder:"URL" help:"Use this NATS cluster in place of the embedded one."`
	TablesListen  string `default:"127.0.0.1" placeholder:"HOST" help:"The address on which open tables take bots (default: 127.0.0.1)."`
	Verbose       bool   `help:"Log every request."`
}

func (serveCommand) Help() string {
	return `Prints the dashboard's address. Beyond loopback it needs a token, and makes
one unless --token gives it.

Examples:
  towpath serve --maps contest/maps
  towpath serve --listen 0.0.0.0:8080 --workers-listen 0.0.0.0:4222`
}

func (s serveCommand) Run(c *console) (err error) {
	s.startLogging(c)
	if s.Slots != nil && *s.Slots < 0 {
		return input.Errorf(0, "--slots cannot be negative")
	}
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		return input.Errorf(0, "--listen must be a host and a port, such as 127.0.0.1:8080, not %q", s.Listen)
	}
	data, err := store.Open(s.Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, data.Close()) }()

	listener, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer func() { _ = listener.Close() }()
	config, err := s.access(data, listener.Addr().(*net.TCPAddr), s.WorkersListen != "" || s.NATS != "")
	if err != nil {
		return err
	}
	closeAll, err := s.wire(&config, data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeAll()) }()

	s.announce(c, config, listener.Addr().(*net.TCPAddr))
	if address := config.Queue.WorkersURL(); address != "" {
		slog.Info("taking workers", "address", address)
	}
	return serveUntilDone(c.ctx, listener, web.New(config))
}

func (s serveCommand) startLogging(c *console) {
	options := &slog.HandlerOptions{}
	if s.Verbose {
		options.Level = slog.LevelDebug
	}
	var handler slog.Handler = slog.NewTextHandler(c.stderr, options)
	if c.json {
		handler = slog.NewJSONHandler(c.stderr, options)
	}
	slog.SetDefault(slog.New(handler))
}

// wire opens what the dashboard serves, and returns what closes it again.
func (s serveCommand) wire(config *web.Config, data *store.Store) (closeAll func() error, err error) {
	library, err := s.library(data.MapsDir())
	if err != nil {
		return nil, err
	}
	budget, err := s.budget()
	if err != nil {
		return nil, err
	}
	config.Store, config.Punter = data, punter.New(library)
	config.Punter.Listen = func() (net.Listener, error) { return net.Listen("tcp", net.JoinHostPort(s.TablesListen, "0")) }
	config.Problems = catalogue(config.Punter)
	config.Roster = openRoster(data.Dir())

	options := queue.Options{
		Catalogue: config.Problems, Snapshots: config.Roster, Slots: runtime.GOMAXPROCS(0),
		Listen: s.WorkersListen, ClusterURL: s.NATS,
	}
	if s.Slots != nil {
		options.Slots = *s.Slots
	}
	if config.Queue, err = queue.Open(data, options); err != nil {
		return nil, err
	}
	config.Arena, err = arena.Open(arena.Options{
		Store: data, Queue: config.Queue, Problem: config.Punter, Maps: library, Roster: config.Roster, Budget: budget,
	})
	if err != nil {
		return nil, errors.Join(err, config.Queue.Close())
	}
	config.Arena.CarryOn()
	return func() error {
		config.Arena.Close()
		return config.Queue.Close()
	}, nil
}

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		// Shutdown does not know of websockets; they end with this context.
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	slog.Info("shutting down")
	grace, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
