package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"towpath/logs/store"
	"towpath/solver"
	"towpath/solver/arena"
	"towpath/solver/arena/plan"
	"towpath/solver/arena/roster"
	"towpath/solver/arena/standings"
	"towpath/solver/input"
	"towpath/solver/punter"
	"towpath/solver/queue"
)

const progressEvery = 250 * time.Millisecond

// venue is where tournaments are played: in this process, or by a dashboard.
type venue interface {
	// enter makes a program on this machine playable, and returns its name there.
	enter(given string, source roster.Source, persistent bool) (string, error)
	// preview checks a plan, and returns the way to start it.
	preview(p plan.Plan) (arena.Preview, func() (id string, err error), error)
	list() (stored, error)
	status(id string) (arena.Status, error)
	// wait returns after a while, or sooner if play stops.
	wait(id string)
	resume(id string) error
	// leave is the user's Ctrl-C.
	leave(id string) error
	report(id string) (*standings.Report, error)
	duel(id, a, b string) (*standings.Duel, error)
	writeCSV(id string, file *os.File) error
	// link is a tournament's page, if it has one.
	link(id string) string
	close() error
}

// stored is also the answer of GET /api/tournaments.
type stored struct {
	Tournaments []arena.Status `json:"tournaments"`
	Groups      []arena.Group  `json:"groups"`
}

func (cmd *arenaCommand) openVenue(c *console) (venue, error) {
	server, err := cmd.remote()
	switch {
	case err != nil:
		return nil, err
	case server == nil:
		return cmd.openHere(c)
	case cmd.Slots != 0 || cmd.DiskBudget != "":
		return nil, input.Errorf(0, "with --server, the slots and the disk budget are the dashboard's; give them to `towpath serve`")
	}
	return &dashboardVenue{c: c, server: server}, nil
}

// localVenue holds the data folder, and plays in this process.
type localVenue struct {
	c     *console
	store *store.Store
	queue *queue.Queue
	arena *arena.Arena
	extra map[string]solver.Program
}

func (cmd *arenaCommand) openHere(c *console) (venue, error) {
	budget, err := cmd.budget()
	if err != nil {
		return nil, err
	}
	if cmd.Slots < 0 {
		return nil, input.Errorf(0, "--slots must be at least 1")
	}
	v := &localVenue{c: c, extra: map[string]solver.Program{}}
	if v.store, err = openData(cmd.Data); err != nil {
		return nil, err
	}
	library, err := cmd.library(v.store.MapsDir())
	game, own := punter.New(library), openRoster(cmd.Data)
	if err == nil {
		v.queue, err = queue.Open(v.store, queue.Options{Catalogue: catalogue(game), Snapshots: own, Slots: cmp.Or(cmd.Slots, runtime.GOMAXPROCS(0))})
	}
	if err == nil {
		v.arena, err = arena.Open(arena.Options{Store: v.store, Queue: v.queue, Problem: game, Maps: library, Roster: own, Budget: budget})
	}
	if err != nil {
		return nil, errors.Join(err, v.close())
	}
	return v, nil
}

func (v *localVenue) close() (err error) {
	if v.arena != nil {
		v.arena.Close()
	}
	if v.queue != nil {
		err = v.queue.Close()
	}
	return errors.Join(err, v.store.Close())
}

func (v *localVenue) enter(given string, source roster.Source, persistent bool) (string, error) {
	snapshot, err := v.arena.Roster().Take(source)
	v.extra[given] = solver.Program{Hash: snapshot.Hash, Persistent: persistent}
	return given, err
}

func (v *localVenue) preview(p plan.Plan) (arena.Preview, func() (string, error), error) {
	draft, err := v.arena.Draft(p, v.extra)
	if err != nil {
		return arena.Preview{}, nil, err
	}
	return draft.Preview(v.c.ctx), func() (string, error) {
		t, err := draft.Start()
		if err != nil {
			return "", err
		}
		return t.Status().ID, nil
	}, nil
}

func (v *localVenue) list() (stored, error) {
	groups, err := v.arena.Groups()
	return stored{v.arena.List(), groups}, err
}

// ask finds a tournament and puts a question to it.
func ask[T any](v *localVenue, id string, question func(*arena.Tournament) (T, error)) (answer T, err error) {
	t, err := v.arena.Get(id)
	if err != nil {
		return answer, err
	}
	return question(t)
}

func (v *localVenue) tell(id string, order func(*arena.Tournament) error) error {
	_, err := ask(v, id, func(t *arena.Tournament) (any, error) { return nil, order(t) })
	return err
}

func (v *localVenue) status(id string) (arena.Status, error) {
	return ask(v, id, func(t *arena.Tournament) (arena.Status, error) {
		_, err := t.Report() // It brings the status's leaders up to date.
		return t.Status(), err
	})
}

func (v *localVenue) wait(id string) {
	ctx, cancel := context.WithTimeout(v.c.ctx, progressEvery)
	defer cancel()
	if t, err := v.arena.Get(id); err == nil {
		t.Wait(ctx)
	}
}

func (v *localVenue) resume(id string) error { return v.tell(id, (*arena.Tournament).Resume) }

func (v *localVenue) leave(id string) error {
	// An input error says that the tournament has just ended by itself.
	if err := v.tell(id, (*arena.Tournament).Interrupt); !input.IsError(err) {
		return err
	}
	return nil
}

func (v *localVenue) report(id string) (*standings.Report, error) {
	return ask(v, id, (*arena.Tournament).Report)
}

func (v *localVenue) duel(id, a, b string) (*standings.Duel, error) {
	return ask(v, id, func(t *arena.Tournament) (*standings.Duel, error) { return t.Duel(a, b, plan.Test{}) })
}

func (v *localVenue) writeCSV(id string, file *os.File) error {
	return v.tell(id, func(t *arena.Tournament) error { return t.WriteCSV(file) })
}

func (*localVenue) link(string) string { return "" }

// dashboardVenue goes through a dashboard's API.
type dashboardVenue struct {
	c      *console
	server *remote
}

const tournamentsRoute = "/api/tournaments"

var unfitForNames = regexp.MustCompile(`[^\pL\pN]+`)

func (v *dashboardVenue) enter(given string, source roster.Source, persistent bool) (string, error) {
	added, err := v.c.sendBot(v.server, source, func(archive []byte) string {
		stem := unfitForNames.ReplaceAllString(filepath.Base(source.Path), "")
		return fmt.Sprintf("%.24s-%.4x", cmp.Or(stem, "bot"), sha256.Sum256(fmt.Append(archive, persistent)))
	}, persistent)
	if err == nil {
		v.c.sayf("Sent %s as %s: %s", given, added.Name, describeSnapshot(added.Bot))
	}
	return added.Name, err
}

func (v *dashboardVenue) preview(p plan.Plan) (preview arena.Preview, begin func() (string, error), err error) {
	err = v.server.send(v.c.ctx, http.MethodPost, tournamentsRoute+"/preview", p, &preview)
	return preview, func() (string, error) {
		var started struct{ ID string }
		err := v.server.send(v.c.ctx, http.MethodPost, tournamentsRoute, p, &started)
		return started.ID, err
	}, err
}

func (v *dashboardVenue) list() (all stored, err error) {
	err = v.server.get(v.c.ctx, tournamentsRoute, &all)
	return all, err
}

func (v *dashboardVenue) status(id string) (status arena.Status, err error) {
	err = v.server.get(v.c.ctx, tournamentsRoute+"/"+id, &status)
	return status, err
}

func (v *dashboardVenue) wait(string) {
	select {
	case <-time.After(progressEvery):
	case <-v.c.ctx.Done():
	}
}

func (v *dashboardVenue) resume(id string) error {
	return v.server.send(v.c.ctx, http.MethodPost, tournamentsRoute+"/"+id+"/resume", nil, nil)
}

// leave lets the dashboard play on: others may be watching.
func (*dashboardVenue) leave(string) error { return nil }

func (v *dashboardVenue) report(id string) (report *standings.Report, err error) {
	report = &standings.Report{}
	return report, v.server.get(v.c.ctx, tournamentsRoute+"/"+id+"/leaderboard", report)
}

func (v *dashboardVenue) duel(id, a, b string) (duel *standings.Duel, err error) {
	duel = &standings.Duel{}
	return duel, v.server.get(v.c.ctx, tournamentsRoute+"/"+id+"/duel?"+url.Values{"a": {a}, "b": {b}}.Encode(), duel)
}

func (v *dashboardVenue) writeCSV(id string, file *os.File) error {
	return v.server.get(v.c.ctx, tournamentsRoute+"/"+id+"/games.csv", file)
}

func (v *dashboardVenue) link(id string) string { return v.server.url("/arena/" + id) }

func (*dashboardVenue) close() error { return nil }

func isUnreachable(err error) bool { return errors.Is(err, errUnreachable) }
