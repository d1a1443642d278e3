package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"

	"towpath/solver"
)

// ErrRefused marks a failure to join that trying again will not mend.
var ErrRefused = errors.New("the dashboard refused this worker")

// WorkerOptions configure a worker on another machine.
type WorkerOptions struct {
	Name string
	// Slots is cut to the number of cores.
	Slots     int
	Catalogue solver.Catalogue
	Snapshots Snapshots
	// Invite asks the dashboard for what Queue.Invite returns. Work tries again
	// after any error but ErrRefused.
	Invite func(context.Context) (Invitation, error)
	// Host is the dashboard's host name, as this machine reaches it.
	Host string
}

// Work plays tournament games until ctx ends. It outlasts restarts of the
// dashboard and breaks in the network, by joining again for ever.
func Work(ctx context.Context, options WorkerOptions) error {
	options.Slots = withinCores(options.Slots)
	inputs := &inputCache{inputs: map[string][]byte{}}
	const shortestWait, longestPause = 100 * time.Millisecond, 3 * time.Second
	wait, lastTrouble := shortestWait, ""
	for ctx.Err() == nil {
		joined, err := workOnce(ctx, options, inputs)
		if errors.Is(err, ErrRefused) {
			return err
		}
		if joined {
			wait, lastTrouble = shortestWait, ""
		}
		if ctx.Err() == nil && err.Error() != lastTrouble {
			lastTrouble = err.Error()
			slog.Warn("waiting for the dashboard", "error", err)
		}
		pause(ctx, wait)
		wait = min(2*wait, longestPause)
	}
	return nil
}

// workOnce works for as long as one connection lasts, and says why it ended.
func workOnce(ctx context.Context, options WorkerOptions, inputs *inputCache) (joined bool, err error) {
	invitation, err := options.Invite(ctx)
	if err != nil {
		return false, err
	}
	if invitation.Protocol != protocol || invitation.Beat <= 0 {
		return false, fmt.Errorf("%w: it runs Towpath %s and this is %s; use the same release on both", ErrRefused, invitation.Build, solver.Build())
	}
	if invitation.Build != solver.Build() {
		slog.Warn("the dashboard is another build, so built-in bots may play differently", "dashboard", invitation.Build, "worker", solver.Build())
	}
	connected, disconnect := context.WithCancel(ctx)
	defer disconnect()
	w := &worker{
		id: invitation.Worker, name: options.Name, names: names(invitation.Names), every: invitation.Beat,
		catalogue: options.Catalogue, slots: map[lane]int{games: options.Slots},
	}
	w.supplies = &remoteSupplies{worker: w, snapshots: options.Snapshots, inputs: inputs}
	settings := []nats.Option{
		nats.Name(options.Name), nats.CustomInboxPrefix(w.names.inbox(w.id)), nats.ErrorHandler(logTrouble),
		// A dashboard that restarts may have another port, and has another password.
		nats.NoReconnect(), nats.ClosedHandler(func(*nats.Conn) { disconnect() }),
		nats.Timeout(10 * time.Second), nats.PingInterval(10 * time.Second),
	}
	if invitation.Password != "" {
		settings = append(settings, nats.UserInfo(w.id, invitation.Password))
	}
	if w.conn, err = nats.Connect(reachable(invitation.URL, options.Host), settings...); err != nil {
		return false, fmt.Errorf("cannot reach its queue: %w", err)
	}
	defer w.conn.Close()
	if err := w.join(connected); err != nil {
		return false, err
	}
	slog.Info("joined the dashboard", "host", options.Host, "slots", options.Slots)
	w.work(connected)

	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*w.every)
	defer cancel()
	_ = w.beat(farewell, true) // Otherwise its silence will tell.
	return true, errors.New("the connection was lost")
}

// reachable puts the dashboard's host in place of an address that means "all of mine".
func reachable(address, host string) string {
	parsed, err := url.Parse(address)
	if err != nil || !net.ParseIP(parsed.Hostname()).IsUnspecified() {
		return address
	}
	parsed.Host = net.JoinHostPort(host, parsed.Port())
	return parsed.String()
}
