// Package program runs external punters, and sees that they leave nothing behind.
package program

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"towpath/solver/punter/protocol"
)

// The environment in which a program learns what the protocol does not tell it.
const (
	SeedVariable       = "TOWPATH_SEED"
	MoveTimeVariable   = "TOWPATH_MOVE_TIME"
	NotesVariable      = "TOWPATH_NOTES"
	PersistentVariable = "TOWPATH_PERSISTENT"
)

// Grace is how long a process that is done may take to leave by itself.
const Grace = 250 * time.Millisecond

// Program is an executable that plays one seat. It is not safe for concurrent use.
type Program struct {
	path   string
	args   []string
	env    []string
	stderr io.Writer
	family family
	frames *protocol.Reader
	out    []byte
	// dying is the last process, while the system tears it down.
	dying sync.WaitGroup
}

// New prepares to run the executable at an absolute path, in its own folder as
// the judges did. Env is added to ours.
func New(path string, args, env []string, stderr io.Writer) *Program {
	mark := "TOWPATH_SEAT_" + rand.Text() + "=1"
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "TOWPATH_TOKEN" || slices.ContainsFunc(env, func(own string) bool { return strings.HasPrefix(own, name+"=") })
	})
	return &Program{path: path, args: args, env: slices.Concat(inherited, env, []string{mark}), stderr: stderr, family: family{mark: mark}, frames: protocol.NewReader(nil)}
}

// Close ends the descendants that left their process group, where the system can find them.
func (p *Program) Close() {
	p.dying.Wait()
	if p.family.firstPID != 0 {
		p.family.endStrays()
	}
}

// family tells a program's descendants from other processes.
type family struct {
	// mark is an entry of their environment.
	mark     string
	firstPID int
	began    time.Time
}

// Process is one run of a program.
type Process struct {
	Stdin, Stdout *os.File

	child  *os.Process
	group  group
	stderr *drain
	kill   sync.Once
}

// Start runs the program. The caller must call End.
func (p *Program) Start() (*Process, error) {
	p.dying.Wait()
	var ours, theirs [3]*os.File
	defer closeAll(theirs[:])
	for i := range ours {
		read, write, err := os.Pipe()
		if err != nil {
			closeAll(ours[:])
			return nil, err
		}
		if ours[i], theirs[i] = read, write; i == 0 {
			ours[i], theirs[i] = write, read
		}
	}
	child, group, err := spawn(append([]string{p.path}, p.args...), &os.ProcAttr{Dir: filepath.Dir(p.path), Env: p.env, Files: theirs[:]})
	if err != nil {
		closeAll(ours[:])
		return nil, p.explain(err)
	}
	if p.family.firstPID == 0 {
		p.family.firstPID, p.family.began = child.Pid, time.Now()
	}
	return &Process{Stdin: ours[0], Stdout: ours[1], child: child, group: group, stderr: newDrain(ours[2], p.stderr)}, nil
}

// explain leaves the path out, because a log may be shared.
func (p *Program) explain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if _, statErr := os.Stat(p.path); statErr == nil && errors.Is(err, fs.ErrNotExist) {
		return errors.New("cannot be started: the interpreter on its #! line is missing, or that line ends in a carriage return")
	}
	return fmt.Errorf("cannot be started: %w", err)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Kill ends the whole process group and releases whoever waits on its pipes.
// It may be called at any time, from any goroutine.
func (p *Process) Kill() {
	p.kill.Do(func() {
		p.group.kill()
		_, _ = p.Stdin.Close(), p.Stdout.Close()
	})
}

// Flush passes on all that the process has written to stderr so far.
func (p *Process) Flush() { p.stderr.flush() }

// dismiss kills a process that has answered, and lets the next seat start without waiting for its end.
func (p *Program) dismiss(process *Process) {
	process.Kill()
	process.stderr.close()
	p.dying.Go(func() { _, _ = process.child.Wait() })
}

// End gives the process some time to exit, kills its group, and says how it
// ended. That is empty if it had to be killed.
func (p *Process) End(grace time.Duration) (how string) {
	exitedInTime := func() bool { return false }
	if grace > 0 {
		exitedInTime = time.AfterFunc(grace, p.Kill).Stop
	} else {
		p.Kill()
	}
	state, err := p.child.Wait()
	if exitedInTime() && err == nil {
		how = state.String()
	}
	p.Kill()
	p.stderr.close()
	return how
}
