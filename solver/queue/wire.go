package queue

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"towpath/logs"
	"towpath/logs/store"
	"towpath/solver"
)

// protocol changes whenever a worker and a dashboard could misunderstand each other.
const protocol = 1

// The most that one report carries. NATS allows 1 MiB, heading included; the
// dashboard's own slots send more at once, to wait for the disk less often.
const (
	remotePayload = 896 << 10
	localPayload  = 8 << 20
)

// A lane is a line of jobs with slots of its own.
type lane string

const (
	searches lane = "searches" // uploaded puzzles
	matches  lane = "matches"  // uploaded games
	games    lane = "games"    // tournaments: the only lane of a remote worker
)

// names gives a dashboard's subjects and streams, so that several can share a cluster.
type names string

func (n names) stream() string               { return string(n) + "_jobs" }
func (n names) bucket() string               { return string(n) + "_files" }
func (n names) jobs(l lane) string           { return string(n) + ".jobs." + string(l) }
func (n names) reports(worker string) string { return string(n) + ".reports." + worker }
func (n names) inbox(worker string) string   { return string(n) + ".inbox." + worker }
func (n names) nudges(worker string) string  { return n.inbox(worker) + ".nudge" }

// report is a worker's request to the dashboard. One of its parts is set.
type report struct {
	// Lease names one worker's hold on one job. The dashboard ignores a lease
	// that it has taken back, which is what makes a game count once.
	Lease string `json:"lease,omitempty"`

	Beat *beat `json:"beat,omitempty"`
	// Claim is the id of a job that JetStream has delivered.
	Claim string `json:"claim,omitempty"`
	// Need asks for an input or a snapshot to be put in the object store.
	Need string `json:"need,omitempty"`
	// Piece says what the payload is the next part of.
	Piece *piece `json:"piece,omitempty"`
	// Played describes the gzipped logs that make up the payload.
	Played  []played `json:"played,omitempty"`
	Release *release `json:"release,omitempty"`
}

type beat struct {
	Name       string   `json:"name"`
	Build      string   `json:"build"`
	Slots      int      `json:"slots"`
	Cores      int      `json:"cores"`
	Load       float64  `json:"load"`
	Overloaded bool     `json:"overloaded"`
	Leases     []string `json:"leases"`
	Leaving    bool     `json:"leaving"`
}

type piece struct {
	Run string `json:"run"`
	// Last is set on the piece that completes the log.
	Last *store.Host `json:"last,omitempty"`
}

type played struct {
	Run   string     `json:"run"`
	End   logs.End   `json:"end"`
	Steps int        `json:"steps"`
	Size  int        `json:"size"`
	Host  store.Host `json:"host"`
}

type release struct {
	// Cause is empty if the job is not to blame.
	Cause string `json:"cause,omitempty"`
}

// answer is the dashboard's reply to a report.
type answer struct {
	Error string `json:"error,omitempty"`

	// Tasks answers a claim. With none, and not Busy, the job is over.
	Tasks []task `json:"tasks,omitempty"`
	// Busy says that another worker holds the job.
	Busy bool `json:"busy,omitempty"`

	// Watched answers a piece: somebody is following that run.
	Watched bool `json:"watched,omitempty"`

	// Stop and Cancel answer a beat, with leases to drop and runs to cancel.
	Stop   []string `json:"stop,omitempty"`
	Cancel []string `json:"cancel,omitempty"`
}

// task is one run of a job.
type task struct {
	Run string `json:"run"`
	// Spec is nil for an upload, which a local slot reads from the store.
	// Its input travels apart, once, under the hash Input.
	Spec  *solver.Spec `json:"spec,omitempty"`
	Input string       `json:"input,omitempty"`
}

func (r report) encode(payload []byte) ([]byte, error) {
	heading, err := json.Marshal(r)
	return slices.Concat(heading, []byte("\n"), payload), err
}

func decodeReport(message []byte) (r report, payload []byte, err error) {
	heading, payload, _ := bytes.Cut(message, []byte("\n"))
	err = json.Unmarshal(heading, &r)
	return r, payload, err
}

// Invitation is all that a worker needs to join. Whoever has it can take games.
type Invitation struct {
	Protocol int    `json:"protocol"`
	Build    string `json:"build"`
	// URL is that of NATS. A host such as 0.0.0.0 stands for the dashboard's own.
	URL   string `json:"url"`
	Names string `json:"names"`
	// Worker and Password are the sign-in. An external cluster has its own, in URL.
	Worker   string `json:"worker"`
	Password string `json:"password,omitempty"`
	// Beat is how often the dashboard wants to hear from the worker.
	Beat time.Duration `json:"beat"`
}
