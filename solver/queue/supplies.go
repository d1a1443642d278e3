package queue

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"towpath/solver"
)

// supplies gives a worker what is too large for a message.
type supplies interface {
	// spec returns a task's whole spec.
	spec(ctx context.Context, t task) (solver.Spec, error)
	// program returns the path of a snapshot's executable on this machine.
	program(ctx context.Context, hash string) (string, error)
}

// equip finds a spec's problem and fills in the paths of its programs.
func equip(ctx context.Context, catalogue solver.Catalogue, from supplies, spec *solver.Spec) (solver.Problem, error) {
	spec.Programs = maps.Clone(spec.Programs)
	for name, program := range spec.Programs {
		var err error
		if program.Path, err = from.program(ctx, program.Hash); err != nil {
			return nil, fmt.Errorf("the snapshot of bot %s cannot be had: %w", name, err)
		}
		spec.Programs[name] = program
	}
	return catalogue.Named(spec.Problem)
}

var errNoSnapshots = errors.New("no external bots are kept here")

// localSupplies spares the dashboard's own slots a copy of what it has already.
type localSupplies struct{ q *Queue }

func (s localSupplies) spec(_ context.Context, t task) (spec solver.Spec, err error) {
	if t.Spec == nil {
		err = s.q.store.Job(t.Run, &spec)
		return spec, err
	}
	s.q.mu.Lock()
	defer s.q.mu.Unlock()
	j := s.q.byRun[t.Run]
	if j == nil {
		return spec, errLeaseLost
	}
	spec = *t.Spec
	spec.Input = j.inputs[t.Input]
	return spec, nil
}

func (s localSupplies) program(_ context.Context, hash string) (string, error) {
	if s.q.options.Snapshots == nil {
		return "", errNoSnapshots
	}
	return s.q.options.Snapshots.Program(hash)
}

// share puts an input or a snapshot in the object store for a while.
func (q *Queue) share(hash string) error {
	_, err, _ := q.sharing.Do(hash, func() (any, error) {
		files, err := q.js.CreateOrUpdateObjectStore(q.ctx, jetstream.ObjectStoreConfig{Bucket: q.broker.names.bucket(), TTL: time.Hour})
		if err != nil {
			return nil, err
		}
		if info, err := files.GetInfo(q.ctx, hash); err == nil && time.Since(info.ModTime) < time.Hour/2 {
			return nil, nil
		}
		content, err := q.openSupply(hash)
		if err != nil {
			return nil, err
		}
		defer content.Close()
		ctx, cancel := context.WithTimeout(q.ctx, longestTransfer)
		defer cancel()
		return files.Put(ctx, jetstream.ObjectMeta{Name: hash}, content)
	})
	return err
}

func (q *Queue) openSupply(hash string) (io.ReadCloser, error) {
	for _, j := range q.allJobs() {
		if input, ok := j.inputs[hash]; ok {
			return io.NopCloser(bytes.NewReader(input)), nil
		}
	}
	if q.options.Snapshots == nil {
		return nil, errNoSnapshots
	}
	return q.options.Snapshots.Open(hash)
}

const longestTransfer = 10 * time.Minute

// remoteSupplies fetches from the object store whatever it does not have.
type remoteSupplies struct {
	worker    *worker
	snapshots Snapshots
	inputs    *inputCache
	// fetching lets one slot fetch what several want.
	fetching sync.Mutex
}

func (s *remoteSupplies) spec(ctx context.Context, t task) (solver.Spec, error) {
	if t.Spec == nil {
		return solver.Spec{}, errors.New("the job has no spec")
	}
	spec := *t.Spec
	var ok bool
	if spec.Input, ok = s.inputs.get(t.Input); ok {
		return spec, nil
	}
	s.fetching.Lock()
	defer s.fetching.Unlock()
	if spec.Input, ok = s.inputs.get(t.Input); ok {
		return spec, nil
	}
	err := s.fetch(ctx, t.Input, func(content io.Reader) (err error) {
		// The object store checks the digest.
		if spec.Input, err = io.ReadAll(content); err == nil {
			s.inputs.put(t.Input, spec.Input)
		}
		return err
	})
	return spec, err
}

func (s *remoteSupplies) program(ctx context.Context, hash string) (string, error) {
	if s.snapshots == nil {
		return "", errNoSnapshots
	}
	path, err := s.snapshots.Program(hash)
	if !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	s.fetching.Lock()
	defer s.fetching.Unlock()
	if path, err = s.snapshots.Program(hash); err != nil {
		err = s.fetch(ctx, hash, func(content io.Reader) (err error) {
			path, err = s.snapshots.Install(hash, content)
			return err
		})
	}
	return path, err
}

func (s *remoteSupplies) fetch(ctx context.Context, hash string, take func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, longestTransfer)
	defer cancel()
	if _, err := s.worker.tell(ctx, report{Need: hash}, nil); err != nil {
		return err
	}
	files, err := s.worker.js.ObjectStore(ctx, s.worker.names.bucket())
	if err != nil {
		return err
	}
	content, err := files.Get(ctx, hash)
	if err != nil {
		return err
	}
	defer content.Close()
	return take(content)
}

// inputCache keeps inputs by hash, and forgets some when it is full.
type inputCache struct {
	mu     sync.Mutex
	inputs map[string][]byte
	size   int
}

func (c *inputCache) get(hash string) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	input, ok := c.inputs[hash]
	return input, ok
}

func (c *inputCache) put(hash string, input []byte) {
	const mostBytes = 256 << 20
	c.mu.Lock()
	defer c.mu.Unlock()
	for old, content := range c.inputs {
		if c.size+len(input) <= mostBytes {
			break
		}
		c.size -= len(content)
		delete(c.inputs, old)
	}
	c.inputs[hash] = input
	c.size += len(input)
}
