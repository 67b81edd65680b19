//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func describeStart(found *report) {
	session, _ := unix.Getsid(0)
	found.OwnSession = session == os.Getpid()
}

func TestADetachedProgramOutlivesItsClientsProcessGroup(t *testing.T) {
	next := expectProgram(t)
	client := exec.Command(self(t))
	client.Env = append(os.Environ(), relayVariable+"=1")
	client.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, _ := client.StdinPipe()
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = stdin.Write([]byte{1})
	program := next()

	if err := syscall.Kill(-client.Process.Pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	_ = client.Wait()
	if !program.OwnSession || !program.answers() {
		t.Errorf("it died with the client, or shares its session: %+v", program.report)
	}
}
