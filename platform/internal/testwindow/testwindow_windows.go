// Package testwindow opens a plain window, for tests that need one on the desktop.
package testwindow

import (
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

const visiblePopup = 0x90000000 // WS_POPUP | WS_VISIBLE

// Open shows a window until the test ends. It answers no messages, like the window of a frozen program.
func Open(t *testing.T, title string) windows.HWND {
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
