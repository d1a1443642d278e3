//go:build unix && !linux

package program

import "syscall"

func isolation() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func widen(*Process, int) {}

func (family) endStrays() {}
