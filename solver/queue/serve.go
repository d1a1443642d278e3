package queue

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"towpath/logs"
	"towpath/logs/store"
)

var errLeaseLost = errors.New("the job has been taken back")

// serve answers one report. Its subject, which NATS has checked, names the worker.
func (q *Queue) serve(message *nats.Msg) {
	worker := message.Subject[strings.LastIndexByte(message.Subject, '.')+1:]
	if worker == localWorker || !strings.HasPrefix(message.Reply, q.broker.names.inbox(worker)+".") {
		return
	}
	r, payload, err := decodeReport(message.Data)
	var reply answer
	if err == nil {
		reply, err = q.answer(worker, r, payload)
	}
	if err != nil {
		reply = answer{Error: store.Cause(err)}
	}
	encoded, err := json.Marshal(reply)
	if err == nil {
		err = message.Respond(encoded)
	}
	if err != nil {
		slog.Warn("cannot answer a worker", "error", err)
	}
}

func (q *Queue) answer(worker string, r report, payload []byte) (answer, error) {
	switch {
	case r.Beat != nil:
		return q.hear(worker, *r.Beat), nil
	case r.Claim != "":
		return q.claim(worker, r.Claim, r.Lease)
	case r.Need != "":
		return answer{}, q.share(r.Need)
	}
	q.mu.Lock()
	held := q.leases[r.Lease]
	q.mu.Unlock()
	if held == nil || held.worker != worker {
		return answer{}, errLeaseLost
	}
	j := held.job
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case j.holder != held:
		return answer{}, errLeaseLost
	case r.Piece != nil:
		err := q.takePiece(j, *r.Piece, payload)
		return answer{Watched: j.attempt != nil && j.attempt.Watched()}, err
	case r.Release != nil:
		q.lose(j, r.Release.Cause)
		return answer{}, nil
	default:
		return answer{}, q.takePlayed(j, r.Played, payload)
	}
}

// claim gives a worker the next runs of a job. It asks again until none is left.
func (q *Queue) claim(worker, jobID, leaseID string) (answer, error) {
	q.mu.Lock()
	j, member := q.jobs[jobID], q.members[worker]
	q.mu.Unlock()
	if j == nil {
		return answer{}, nil
	}
	if member == nil || (j.lane != games && worker != localWorker) {
		return answer{}, errors.New("this worker may not take that job yet")
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	q.expire(j)
	switch {
	case j.over:
		return answer{}, nil
	case j.holder == nil:
		j.holder = &lease{id: leaseID, job: j, worker: worker, member: member, seen: time.Now()}
		q.mu.Lock()
		q.leases[leaseID] = j.holder
		q.mu.Unlock()
	case j.holder.id != leaseID:
		return answer{Busy: true}, nil
	}
	const mostTasks = 256
	if j.suspect {
		return answer{Tasks: slices.Clone(j.left[:1])}, nil
	}
	return answer{Tasks: slices.Clone(j.left[:min(len(j.left), mostTasks)])}, nil
}

// takePiece appends to the live log of the job's next run.
func (q *Queue) takePiece(j *job, p piece, text []byte) (err error) {
	t := j.left[0]
	if t.Run != p.Run {
		return fmt.Errorf("run %s is not the next of its job", p.Run)
	}
	if j.attempt == nil {
		err = q.begin(j, t)
	}
	if err == nil {
		_, err = j.attempt.Write(text)
	}
	if err == nil && p.Last != nil {
		var run store.Run
		p.Last.Worker = j.holder.member.Name
		if run, err = j.attempt.Finish(*p.Last); err == nil {
			slog.Debug("run ended", "run", run.ID, "state", run.State, "worker", run.Worker, "took", run.Took)
			j.attempt = nil
			q.settle(j, run)
		}
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, store.ErrSuperseded):
		// The user has deleted it.
		j.attempt = nil
		q.settle(j, store.Run{ID: t.Run, State: logs.Cancelled, Origin: j.origin})
	case j.lane == games:
		// The game is not to blame, and can be played again when there is room.
		q.drop(j, fmt.Errorf("a game could not be stored: %s", store.Cause(err)))
	default:
		q.endNow(j, t, unstorable(err))
	}
	q.lose(j, "")
	return errLeaseLost
}

// takePlayed stores the job's next runs, which were too quick to go live.
func (q *Queue) takePlayed(j *job, results []played, packed []byte) error {
	batch := make([]store.Finished, len(results))
	for i, result := range results {
		if i >= len(j.left) || j.left[i].Run != result.Run || j.left[i].Spec == nil || result.Size < 0 || result.Size > len(packed) {
			return fmt.Errorf("run %s is not the next of its job", result.Run)
		}
		run, end := describe(result.Run, j.left[i].Spec, j.origin), result.End
		run.State, run.Summary, run.Faults, run.Error, run.Result = end.Status, end.Summary, end.Faults, end.Error, end.Result
		run.Steps, run.Host = result.Steps, result.Host
		run.Worker = j.holder.member.Name
		batch[i], packed = store.Finished{Run: run, Gzipped: packed[:result.Size]}, packed[result.Size:]
	}
	runs, err := q.store.Put(batch...)
	if err != nil {
		q.drop(j, fmt.Errorf("a game could not be stored: %s", store.Cause(err)))
		return errLeaseLost
	}
	q.settle(j, runs...)
	return nil
}
