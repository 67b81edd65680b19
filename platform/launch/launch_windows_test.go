package launch

import (
	"os"
	"os/exec"
	"testing"

	"golang.org/x/sys/windows"

	"studio-sidecar/e2e/wintest"
)

const killOnClose = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE

func describeStart(found *report) {
	var startup windows.StartupInfo
	_ = windows.GetStartupInfo(&startup)
	found.Unfocused = startup.Flags&windows.STARTF_USESHOWWINDOW != 0 && startup.ShowWindow == windows.SW_SHOWNOACTIVATE
}

func TestOnlyAForegroundProgramMayTakeFocus(t *testing.T) {
	next := expectProgram(t)
	for _, foreground := range []bool{false, true} {
		if _, err := Detached(Command{Path: self(t), Foreground: foreground}); err != nil {
			t.Fatal(err)
		}
		if got := next(); got.Unfocused == foreground {
			t.Errorf("foreground %v: unfocused is %v", foreground, got.Unfocused)
		}
	}
}

func TestADetachedProgramLeavesAJobThatAllowsIt(t *testing.T) {
	if !outlivesJob(t, killOnClose|windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK) {
		t.Error("it died with the job")
	}
}

func TestWithoutAShellAStrictJobTakesItsChildren(t *testing.T) {
	if windows.GetShellWindow() != 0 {
		t.Skip("this desktop has a shell")
	}
	if outlivesJob(t, killOnClose) {
		t.Error("it survived, so the job in these tests proves nothing")
	}
}

func TestTheShellCarriesAProgramOutOfAStrictJob(t *testing.T) {
	wintest.Shell(t)
	if !outlivesJob(t, killOnClose) {
		t.Error("it died with the job")
	}
}

func TestOnlyAJobThatKillsAndConfinesCounts(t *testing.T) {
	for limits, want := range map[uint32]bool{
		0:           false,
		killOnClose: true,
		killOnClose | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK:        false,
		killOnClose | windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK: false,
	} {
		if killsChildren(limits) != want {
			t.Errorf("limits %#x: want %v", limits, want)
		}
	}
}

// outlivesJob starts a detached program from inside a job, as a client's child would, and then closes the job.
func outlivesJob(t *testing.T, limits uint32) bool {
	t.Helper()
	next := expectProgram(t)
	client := exec.Command(self(t))
	client.Env = append(os.Environ(), relayVariable+"=1")
	stdin, _ := client.StdinPipe()
	if err := client.Start(); err != nil {
		t.Fatal(err)
	}
	closeJob := wintest.Confine(t, client.Process, limits)
	_, _ = stdin.Write([]byte{1})
	program := next()

	closeJob()
	_ = client.Wait()
	return program.answers()
}
