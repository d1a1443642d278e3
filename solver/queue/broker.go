package queue

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"towpath/logs/store"
)

// broker is NATS, embedded or external. Nothing in it outlives the dashboard:
// the data folder says what is left to do, so the broker starts empty.
type broker struct {
	names names
	// url is where workers connect, or empty if they cannot.
	url string
	// server is nil for an external cluster.
	server *server.Server
	dir    string
	secret string
}

// insider is the user of connections within this process.
const insider = "dashboard"

func startBroker(dataDir string, options Options) (*broker, error) {
	host, _ := os.Hostname()
	b := &broker{names: names("towpath_" + store.DeriveID(host+dataDir, 0)[:12]), url: options.ClusterURL, secret: store.NewID()}
	if options.ClusterURL != "" {
		if options.Listen != "" {
			return nil, errors.New("workers meet either at the dashboard's own address or at an external cluster, not both")
		}
		return b, nil
	}
	b.dir = filepath.Join(dataDir, "queue")
	_ = os.RemoveAll(b.dir)
	if os.MkdirAll(filepath.Join(b.dir, "jetstream", "$G", "streams"), 0o700) != nil {
		// On a full disk the dashboard must still start, so that runs can be deleted.
		var err error
		if b.dir, err = os.MkdirTemp("", "towpath-queue-"); err != nil {
			return nil, err
		}
	}
	settings := &server.Options{
		ServerName: "towpath", DontListen: options.Listen == "", NoSigs: true, NoSystemAccount: true,
		JetStream: true, StoreDir: b.dir, JetStreamMaxMemory: 1 << 30, JetStreamMaxStore: 1 << 40, DisableJetStreamBanner: true,
		CustomClientAuthentication: b,
	}
	if options.Listen != "" {
		var err error
		if settings.Host, settings.Port, err = splitAddress(options.Listen); err != nil {
			return nil, err
		}
	}
	var err error
	if b.server, err = server.NewServer(settings); err != nil {
		return nil, err
	}
	logger := &brokerLog{}
	b.server.SetLogger(logger, false, false)
	b.server.Start()
	for deadline := time.Now().Add(time.Minute); !b.server.ReadyForConnections(50 * time.Millisecond); {
		if logger.fatal.Load() != nil || time.Now().After(deadline) {
			break
		}
	}
	if cause := logger.fatal.Load(); cause != nil {
		b.stop()
		return nil, fmt.Errorf("cannot start the queue: %s", *cause)
	}
	if address, ok := b.server.Addr().(*net.TCPAddr); ok {
		b.url = "nats://" + net.JoinHostPort(settings.Host, strconv.Itoa(address.Port))
	}
	return b, nil
}

func splitAddress(address string) (string, int, error) {
	host, digits, err := net.SplitHostPort(address)
	port, notPort := strconv.ParseUint(digits, 10, 16)
	if err != nil || notPort != nil {
		return "", 0, fmt.Errorf("workers need an address such as 0.0.0.0:4222, not %q", address)
	}
	if host == "" {
		host = "0.0.0.0"
	}
	if port == 0 {
		return host, server.RANDOM_PORT, nil
	}
	return host, int(port), nil
}

func (b *broker) stop() {
	if b.server != nil {
		b.server.Shutdown()
		b.server.WaitForShutdown()
		_ = os.RemoveAll(b.dir)
	}
}

// connect opens a connection with the dashboard's full rights.
func (b *broker) connect(reconnected nats.ConnHandler) (*nats.Conn, error) {
	options := []nats.Option{
		nats.CustomInboxPrefix(b.names.inbox(localWorker)), nats.MaxReconnects(-1), nats.ReconnectHandler(reconnected), nats.ErrorHandler(logTrouble),
	}
	if b.server != nil {
		return nats.Connect("", append(options, nats.InProcessServer(b.server), nats.UserInfo(insider, b.password(insider)), nats.Timeout(time.Minute))...)
	}
	conn, err := nats.Connect(b.url, options...)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the NATS cluster: %w", err)
	}
	return conn, nil
}

func logTrouble(_ *nats.Conn, _ *nats.Subscription, err error) {
	slog.Warn("trouble with the queue's connection", "error", err)
}

// prepare makes the stream of jobs and its consumers, if they are missing.
func (b *broker) prepare(ctx context.Context, js jetstream.JetStream, patience time.Duration) error {
	stream, err := js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: b.names.stream(), Subjects: []string{b.names.jobs("*")},
		Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage,
	})
	for _, l := range []lane{searches, matches, games} {
		if err == nil {
			// The dashboard counts deliveries itself, because it knows which were the job's fault.
			_, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
				Durable: string(l), FilterSubject: b.names.jobs(l), AckPolicy: jetstream.AckExplicitPolicy,
				AckWait: patience, MaxDeliver: -1, MaxAckPending: -1, MaxWaiting: 1 << 16,
			})
		}
	}
	if err != nil {
		return fmt.Errorf("cannot set up JetStream: %w", err)
	}
	return nil
}

func (b *broker) password(user string) string {
	mac := hmac.New(sha256.New, []byte(b.secret))
	mac.Write([]byte(user))
	return hex.EncodeToString(mac.Sum(nil))
}

// Check signs a connection in. A worker may pull tournament jobs, read the
// object store, report under its own name and hear its own answers.
func (b *broker) Check(client server.ClientAuthentication) bool {
	user := client.GetOpts().Username
	if !hmac.Equal([]byte(client.GetOpts().Password), []byte(b.password(user))) {
		return false
	}
	if user == insider {
		client.RegisterUser(&server.User{Username: user})
		return true
	}
	consumer, files := b.names.stream()+"."+string(games), "OBJ_"+b.names.bucket()
	client.RegisterUser(&server.User{Username: user, Permissions: &server.Permissions{
		Publish: &server.SubjectPermission{Allow: []string{
			b.names.reports(user),
			"$JS.API.CONSUMER.INFO." + consumer, "$JS.API.CONSUMER.MSG.NEXT." + consumer,
			"$JS.ACK." + consumer + ".>", "$JS.ACK.*.*." + consumer + ".>",
			"$JS.API.STREAM.INFO." + files, "$JS.API.DIRECT.GET." + files + ".>", "$JS.API.STREAM.MSG.GET." + files,
			"$JS.API.CONSUMER.CREATE." + files + ".>", "$JS.API.CONSUMER.DELETE." + files + ".*",
			"$JS.API.CONSUMER.INFO." + files + ".*", "$JS.API.CONSUMER.MSG.NEXT." + files + ".*",
			"$JS.FC." + files + ".>", "$JS.FC.*.*." + files + ".>",
		}},
		Subscribe: &server.SubjectPermission{Allow: []string{b.names.inbox(user) + ".>"}},
	}})
	return true
}

// brokerLog passes on the server's warnings, and keeps it from ending the process.
type brokerLog struct{ fatal atomic.Pointer[string] }

func (l *brokerLog) Fatalf(format string, v ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, v...)))
}
func (*brokerLog) Errorf(format string, v ...any) { slog.Warn("nats: " + fmt.Sprintf(format, v...)) }
func (*brokerLog) Warnf(format string, v ...any)  { slog.Debug("nats: " + fmt.Sprintf(format, v...)) }
func (*brokerLog) Noticef(string, ...any)         {}
func (*brokerLog) Debugf(string, ...any)          {}
func (*brokerLog) Tracef(string, ...any)          {}
