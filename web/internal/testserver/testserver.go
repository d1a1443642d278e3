// Package testserver runs a whole dashboard on loopback, for tests.
package testserver

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"testing"

	"towpath/logs/store"
	"towpath/solver"
	"towpath/solver/amphipod"
	"towpath/solver/arena"
	"towpath/solver/arena/roster"
	"towpath/solver/punter"
	"towpath/solver/punter/maps"
	"towpath/solver/queue"
	"towpath/solver/valves"
	"towpath/web"
)

// Options change the dashboard under test.
type Options struct {
	// Config gives the token and other access settings. The rest is filled in.
	Config web.Config
	// Maps is a folder of maps.
	Maps string
	// More are problems beside the usual three.
	More []solver.Problem
	// Wrap may put a handler in front of the dashboard.
	Wrap func(http.Handler) http.Handler
}

// Dashboard is a running dashboard, and a client of it that holds its token.
type Dashboard struct {
	web.Config
	URL string

	tb      testing.TB
	options Options
	dir     string
	stop    func()
}

// Start runs a dashboard on an empty data folder until the test ends.
func Start(tb testing.TB, options Options) *Dashboard {
	tb.Helper()
	slog.SetLogLoggerLevel(slog.LevelWarn)
	d := &Dashboard{tb: tb, options: options, dir: tb.TempDir()}
	d.open("127.0.0.1:0")
	tb.Cleanup(func() { d.stop() })
	return d
}

// Restart stops the dashboard, and starts it again on the same folder and port.
func (d *Dashboard) Restart() {
	d.tb.Helper()
	d.stop()
	d.open(d.URL[len("http://"):])
}

func (d *Dashboard) open(address string) {
	d.tb.Helper()
	config := d.options.Config
	listener, err := net.Listen("tcp", address)
	d.check(err)
	config.Store, err = store.Open(d.dir)
	d.check(err)
	config.Punter = punter.New(maps.NewLibrary(d.options.Maps, config.Store.MapsDir()))
	config.Problems = append(solver.Catalogue{valves.Problem{}, amphipod.Problem{}, config.Punter}, d.options.More...)
	config.Roster = roster.Open(d.dir, punter.ReservedNames())
	config.Queue, err = queue.Open(config.Store, queue.Options{Catalogue: config.Problems, Snapshots: config.Roster, Slots: 2})
	d.check(err)
	config.Arena, err = arena.Open(arena.Options{
		Store: config.Store, Queue: config.Queue, Problem: config.Punter, Maps: config.Punter.Maps, Roster: config.Roster,
	})
	d.check(err)
	config.Arena.CarryOn()

	handler := web.New(config)
	if d.options.Wrap != nil {
		handler = d.options.Wrap(handler)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var busy sync.RWMutex
	counted := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if busy.TryRLock() {
			defer busy.RUnlock()
			handler.ServeHTTP(w, r)
		}
	})
	server := &http.Server{Handler: counted, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = server.Serve(listener) }()
	d.Config, d.URL = config, "http://"+listener.Addr().String()
	d.stop = func() {
		cancel()
		_ = server.Close()
		// Handlers may be writing to the cache, so they must end before the folder is removed.
		busy.Lock()
		config.Arena.Close()
		d.check(config.Queue.Close())
		d.check(config.Store.Close())
		d.stop = func() {}
	}
}

func (d *Dashboard) check(err error) {
	d.tb.Helper()
	if err != nil {
		d.tb.Fatal(err)
	}
}
