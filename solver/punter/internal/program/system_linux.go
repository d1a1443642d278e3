package program

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolation also ends the process if Towpath is killed.
func isolation() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// widen lets a large state cross in a few turns of the scheduler, not hundreds.
func widen(process *Process, size int) {
	const usual, widest = 64 << 10, 1 << 20
	if size <= usual {
		return
	}
	for _, pipe := range []*os.File{process.Stdin, process.Stdout} {
		if raw, err := pipe.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, min(size, widest)) })
		}
	}
}

// endStrays kills the processes that inherited the mark, which only one seat's descendants have.
func endStrays(mark string) {
	// A stray may fork while the list is read.
	const rounds = 5
	for range rounds {
		entries, _ := os.ReadDir("/proc")
		found := false
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			if err != nil {
				continue
			}
			if env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ"); bytes.Contains(env, []byte(mark)) {
				_, found = syscall.Kill(pid, syscall.SIGKILL), true
			}
		}
		if !found {
			return
		}
	}
}
