package process

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Windows allows a process only so many callbacks, and never frees one, so there is a single one.
var (
	collecting sync.Mutex
	collected  []windows.HWND
	collect    = sync.OnceValue(func() uintptr {
		return windows.NewCallback(func(window windows.HWND, _ uintptr) uintptr {
			collected = append(collected, window)
			return 1
		})
	})
)

// WindowTitles returns the titles of each process's visible windows, frontmost first.
func WindowTitles() map[int][]string {
	collecting.Lock()
	defer collecting.Unlock()
	collected = nil
	_ = windows.EnumWindows(collect(), nil)

	// Unlike GetWindowText, this never waits for a frozen window.
	getText := windows.NewLazySystemDLL("user32.dll").NewProc("InternalGetWindowText")
	titles := map[int][]string{}
	text := make([]uint16, 1024)
	for _, window := range collected {
		var pid uint32
		if _, err := windows.GetWindowThreadProcessId(window, &pid); err != nil || !windows.IsWindowVisible(window) {
			continue
		}
		length, _, _ := getText.Call(uintptr(window), uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)))
		if length > 0 {
			titles[int(pid)] = append(titles[int(pid)], windows.UTF16ToString(text[:length]))
		}
	}
	return titles
}
