package queue

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"towpath/logs"
	"towpath/logs/store"
	"towpath/solver"
)

const loopback = "127.0.0.1:0"

// hire starts a worker that reaches the queue over TCP. Calling the result stops it.
func hire(t testing.TB, problem solver.Problem, invite func() (Invitation, error)) (dismiss func()) {
	ctx, stop := context.WithCancel(context.Background())
	options := WorkerOptions{
		Name: "shed", Slots: 1, Catalogue: solver.Catalogue{problem}, Snapshots: folderSnapshots(t.TempDir()),
		Invite: func(context.Context) (Invitation, error) { return invite() },
	}
	done := make(chan error, 1)
	go func() { done <- Work(ctx, options) }()
	dismiss = sync.OnceFunc(func() {
		stop()
		check(t, <-done)
	})
	t.Cleanup(dismiss)
	return dismiss
}

// puppet is a worker that says only what a test tells it to.
func puppet(t testing.TB, q *Queue, options ...nats.Option) *worker {
	invitation := must(q.Invite())
	w := &worker{id: invitation.Worker, name: "puppet", names: names(invitation.Names), every: invitation.Beat, slots: map[lane]int{games: 1}}
	w.conn = must(nats.Connect(invitation.URL, append(options, nats.UserInfo(w.id, invitation.Password), nats.CustomInboxPrefix(w.names.inbox(w.id)))...))
	t.Cleanup(w.conn.Close)
	check(t, w.join(t.Context()))
	return w
}

// claimNext pulls until it is given a job.
func (w *worker) claimNext(ctx context.Context) (lease string, tasks []task) {
	for lease = store.NewID(); len(tasks) == 0; {
		message := must(w.consumers[games].Next())
		reply := must(w.tell(ctx, report{Lease: lease, Claim: string(message.Data())}, nil))
		if tasks = reply.Tasks; len(tasks) == 0 && !reply.Busy {
			must(0, message.Ack())
		}
	}
	return lease, tasks
}

func TestARemoteWorkerFetchesWhatItNeedsOnce(t *testing.T) {
	snapshots := folderSnapshots(t.TempDir())
	program := strings.Repeat("p", 9<<20) // Large enough for flow control.
	check(t, os.WriteFile(string(snapshots)+"/abc", []byte(program), 0o600))
	r := newRig(t, t.TempDir(), Options{Listen: loopback, Snapshots: snapshots})
	var needs atomic.Int32
	must(r.conn.Subscribe(r.broker.names.reports("*"), func(message *nats.Msg) {
		if heard, _, _ := decodeReport(message.Data); heard.Need != "" {
			needs.Add(1)
		}
	}))
	dismiss := hire(t, newToy(), r.Invite)

	for _, group := range []string{"cup", "league"} {
		batch := toyBatch(group, toyParams{Steps: 1}, toyParams{Fault: true})
		for i := range batch.Games {
			batch.Games[i].Spec.Input = []byte(strings.Repeat("i", 2<<20))
		}
		batch.Games[0].Spec.Programs = map[string]solver.Program{"bot": {Hash: "abc"}}
		run := must(r.Play(t.Context(), batch))[0]
		var result toyResult
		check(t, json.Unmarshal(run.Result, &result))
		if want := (toyResult{run.ID, 2 << 20, hashOf([]byte(program))}); result != want || run.Worker != "shed" {
			t.Errorf("%s played %+v", run.Worker, result)
		}
		r.await(run.ID, logs.Done)
	}
	if needs.Load() != 2 {
		t.Errorf("one input and one snapshot were asked for %d times", needs.Load())
	}
	if w := r.Workers()[1]; w.Name != "shed" || w.Games != 4 || w.FaultRate() != 0.5 {
		t.Errorf("the worker is listed as %+v", w)
	}
	dismiss()
	eventually(t, "the worker is offline", func() bool { return r.Slots() == 0 })

	hire(t, newToy(), r.Invite)
	eventually(t, "the worker is back", func() bool { return r.Slots() == 1 })
	if w := r.Workers(); len(w) != 2 || w[1].Games != 4 {
		t.Errorf("after its return the workers are %+v", w)
	}
}

func TestASilentWorkerLosesItsJobAndIsNotBelievedAfterwards(t *testing.T) {
	r := newRig(t, t.TempDir(), Options{Listen: loopback, Patience: time.Second})
	batch := toyBatch("cup", toyParams{Steps: 2})
	id := batch.Games[0].ID
	playing := r.start(t.Context(), batch)
	frozen := puppet(t, r.Queue)
	lease, _ := frozen.claimNext(t.Context())
	eventually(t, "the lease has run out", func() bool { return r.Workers()[1].Busy == 0 })

	late := report{Lease: lease, Played: []played{{Run: id, End: logs.End{Status: logs.Done, Summary: "late"}}}}
	if _, err := frozen.tell(t.Context(), late, nil); !errors.Is(err, errLeaseLost) {
		t.Errorf("a late result gave %v", err)
	}
	hire(t, newToy(), r.Invite)
	if got := <-playing; got.err != nil || got.runs[0].Worker != "shed" || got.runs[0].Summary != "played" {
		t.Errorf("played %+v", got)
	}
}

func TestOnlyTheGameThatKeepsFailingIsMarkedFailed(t *testing.T) {
	r := newRig(t, t.TempDir(), Options{Listen: loopback, Snapshots: folderSnapshots(t.TempDir())})
	hire(t, newToy(), r.Invite)
	batch := toyBatch("cup", toyParams{}, toyParams{}, toyParams{})
	batch.Games[1].Spec.Programs = map[string]solver.Program{"bot": {Hash: "gone"}}
	runs := must(r.Play(t.Context(), batch))
	if runs[0].State != logs.Done || runs[2].State != logs.Done || runs[1].Error != "gave up after 3 tries: the snapshot of bot bot cannot be had: "+store.Cause(syscall.ENOENT) {
		t.Errorf("played %+v", runs)
	}
	r.await(runs[1].ID, logs.Failed)
}

func TestViewersStartOverWhenAWorkerLeavesMidGame(t *testing.T) {
	r := newRig(t, t.TempDir(), Options{Listen: loopback})
	batch := toyBatch("cup", toyParams{Steps: 2, Wait: true})
	id := batch.Games[0].ID
	playing := r.start(t.Context(), batch)
	// Leaving is not the game's fault, however often it happens.
	for range mostDeliveries {
		dismiss := hire(t, newToy(), r.Invite)
		r.awaitSteps(id, 2)
		var last error
		for _, last = range r.store.Follow(t.Context(), id, -1) {
			dismiss()
		}
		if !errors.Is(last, store.ErrRestarted) {
			t.Fatalf("the viewer got %v", last)
		}
	}
	finisher := newToy()
	close(finisher.gate)
	hire(t, finisher, r.Invite)
	check(t, (<-playing).err)
	r.await(id, logs.Done)
}

func TestAWorkerMayTouchOnlyItsOwnSubjects(t *testing.T) {
	r := newRig(t, t.TempDir(), Options{Listen: loopback})
	refusals := make(chan error, 1)
	w := puppet(t, r.Queue, nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { refusals <- err }))
	refused := func(subject string) {
		select {
		case err := <-refusals:
			if !errors.Is(err, nats.ErrPermissionViolation) {
				t.Errorf("%s gave %v", subject, err)
			}
		case <-time.After(time.Minute):
			t.Errorf("%s was allowed", subject)
		}
	}
	n := w.names
	for _, subject := range []string{
		n.reports(localWorker), n.jobs(games), n.nudges(localWorker), "$O." + n.bucket() + ".M.x",
		"$JS.API.STREAM.PURGE." + n.stream(), "$JS.API.CONSUMER.MSG.NEXT." + n.stream() + "." + string(searches),
	} {
		check(t, w.conn.Publish(subject, nil))
		refused(subject)
	}
	for _, subject := range []string{">", n.reports("*"), n.nudges(localWorker)} {
		must(w.conn.SubscribeSync(subject))
		refused(subject)
	}
	invitation := must(r.Invite())
	for _, user := range []string{"", insider, localWorker, w.id} {
		if _, err := nats.Connect(invitation.URL, nats.UserInfo(user, invitation.Password)); !errors.Is(err, nats.ErrAuthorization) {
			t.Errorf("user %q with another's password got %v", user, err)
		}
	}
}

func TestAWorkerOutlastsTheDashboard(t *testing.T) {
	dir := t.TempDir()
	var current atomic.Pointer[rig]
	current.Store(newRig(t, dir, Options{Listen: loopback}))
	hire(t, newToy(), func() (Invitation, error) { return current.Load().Invite() })
	must(current.Load().Play(t.Context(), toyBatch("cup", toyParams{})))
	current.Load().shutDown()
	current.Store(newRig(t, dir, Options{Listen: loopback}))
	must(current.Load().Play(t.Context(), toyBatch("league", toyParams{})))
}

func TestAnExternalClusterMayRestart(t *testing.T) {
	dir := t.TempDir()
	startCluster := func(port int) *server.Server {
		cluster := must(server.NewServer(&server.Options{Host: "127.0.0.1", Port: port, JetStream: true, StoreDir: dir, NoSigs: true, Authorization: "secret"}))
		cluster.Start()
		t.Cleanup(cluster.Shutdown)
		eventually(t, "the cluster is up", func() bool { return cluster.ReadyForConnections(time.Second) })
		return cluster
	}
	cluster := startCluster(server.RANDOM_PORT)
	address := cluster.Addr().(*net.TCPAddr)
	r := newRig(t, t.TempDir(), Options{ClusterURL: "nats://secret@" + address.String()})
	playing := r.start(t.Context(), toyBatch("cup", toyParams{}))

	cluster.Shutdown()
	cluster.WaitForShutdown()
	upload := r.submit(toySpec(toyParams{}))
	startCluster(address.Port)
	dismiss := hire(t, newToy(), r.Invite)
	if got := <-playing; got.err != nil || got.runs[0].Worker != "shed" {
		t.Errorf("played %+v", got)
	}
	r.await(upload, logs.Done)
	dismiss()
	r.shutDown()
}

func TestBadAddressesAndReleasesAreRefused(t *testing.T) {
	taken := must(net.Listen("tcp", loopback))
	defer taken.Close()
	s := must(store.Open(t.TempDir()))
	defer s.Close()
	for want, options := range map[string]Options{
		"an address such as": {Listen: "4222"},
		"cannot start":       {Listen: taken.Addr().String()},
		"not both":           {Listen: loopback, ClusterURL: "nats://" + taken.Addr().String()},
	} {
		if _, err := Open(s, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
	err := Work(t.Context(), WorkerOptions{Invite: func(context.Context) (Invitation, error) { return Invitation{Protocol: protocol + 1, Beat: 1}, nil }})
	if !errors.Is(err, ErrRefused) {
		t.Errorf("another protocol gave %v", err)
	}
}

func TestReachable(t *testing.T) {
	for address, want := range map[string]string{
		"nats://0.0.0.0:4222":  "nats://dash:4222",
		"nats://[::]:4222":     "nats://dash:4222",
		"nats://10.0.0.1:4222": "nats://10.0.0.1:4222",
		"nats://a,nats://b":    "nats://a,nats://b",
	} {
		if got := reachable(address, "dash"); got != want {
			t.Errorf("%s became %s", address, got)
		}
	}
}
