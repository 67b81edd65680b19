// Package wintest gives tests the parts of a Windows desktop that they need: a window, a shell and a job.
package wintest

import (
	"os"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

const visiblePopup = 0x90000000 // WS_POPUP | WS_VISIBLE

// Window shows a window until the test ends. It answers no messages, like the window of a frozen program.
func Window(t *testing.T, title string) windows.HWND {
	t.Helper()
	runtime.LockOSThread() // A window belongs to the thread that made it.
	user32 := windows.NewLazySystemDLL("user32.dll")
	window, _, err := user32.NewProc("CreateWindowExW").Call(0,
		uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))),
		uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(title))),
		visiblePopup, 0, 0, 100, 100, 0, 0, 0, 0)
	if window == 0 {
		t.Fatalf("create a window: %v", err)
	}
	t.Cleanup(func() { _, _, _ = user32.NewProc("DestroyWindow").Call(window) })
	return windows.HWND(window)
}

// Shell stands in for Explorer until the test ends, if the desktop has no shell.
func Shell(t *testing.T) {
	t.Helper()
	if windows.GetShellWindow() != 0 {
		return
	}
	if done, _, err := windows.NewLazySystemDLL("user32.dll").NewProc("SetShellWindow").Call(uintptr(Window(t, "shell"))); done == 0 {
		t.Fatalf("stand in for the shell: %v", err)
	}
}

// Confine puts a process into a job with these limits, as some AI clients do.
func Confine(t *testing.T, child *os.Process, limits uint32) (closeJob func()) {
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
	must(child.WithHandle(func(handle uintptr) { must(windows.AssignProcessToJobObject(job, windows.Handle(handle))) }))
	return func() { must(windows.CloseHandle(job)) }
}
