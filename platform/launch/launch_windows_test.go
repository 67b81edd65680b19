package launch

import (
	"os"
	"os/exec"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"studio-sidecar/platform/internal/testwindow"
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
	if windows.GetShellWindow() == 0 {
		window := testwindow.Open(t, "shell")
		if done, _, err := windows.NewLazySystemDLL("user32.dll").NewProc("SetShellWindow").Call(uintptr(window)); done == 0 {
			t.Fatalf("stand in for the shell: %v", err)
		}
	}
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
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	job, err := windows.CreateJobObject(nil, nil)
	must(err)
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = limits
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	must(err)

	next := expectProgram(t)
	client := exec.Command(self(t))
	client.Env = append(os.Environ(), relayVariable+"=1")
	stdin, _ := client.StdinPipe()
	must(client.Start())
	must(client.Process.WithHandle(func(handle uintptr) { must(windows.AssignProcessToJobObject(job, windows.Handle(handle))) }))
	_, _ = stdin.Write([]byte{1})
	program := next()

	must(windows.CloseHandle(job))
	_ = client.Wait()
	return program.answers()
}
