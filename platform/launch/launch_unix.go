//go:build unix

package launch

import (
	"bytes"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
)

// Hidden keeps a child from opening a console window, which only Windows does.
func Hidden(*exec.Cmd) {}

// InKillingJob reports whether our children die with the program that started us, which only a Windows job enforces.
func InKillingJob() bool { return false }

func startDetached(c Command) (int, error) {
	if args, ok := bundleArgs(c); ok && runtime.GOOS == "darwin" {
		open := exec.Command("/usr/bin/open", args...)
		open.Env = c.Env // open passes its environment on to the app.
		if output, err := open.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%w: %s", err, bytes.TrimSpace(output))
		}
		return 0, nil
	}
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Env = c.Env
	cmd.Dir = c.Dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() { _ = cmd.Wait() }() // Leaves no zombie when it exits before us.
	return cmd.Process.Pid, nil
}
