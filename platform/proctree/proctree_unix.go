//go:build unix

// Package proctree starts a program so that it can be ended together with everything that it starts.
package proctree

import (
	"os/exec"
	"sync"
	"syscall"
)

// Start starts the command. Call end once it has exited too, to clear up after it.
func Start(cmd *exec.Cmd) (end func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() { EndOrphan(cmd.Process.Pid) }), nil
}

// EndOrphan ends a running tree whose starter has died.
func EndOrphan(pid int) { _ = syscall.Kill(-pid, syscall.SIGKILL) }
