package studio

import (
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// showWindow opens an empty top-level window that follows title, and shows it as the launcher asked.
func showWindow(title func() string) {
	const (
		overlappedWindow = 0x00CF0000
		showDefault      = 10
		removeMessage    = 1
	)
	user32 := syscall.NewLazyDLL("user32.dll")
	created := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		class, _ := syscall.UTF16PtrFromString("STATIC")
		text, _ := syscall.UTF16PtrFromString(title())
		handle, _, _ := user32.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(class)), uintptr(unsafe.Pointer(text)),
			overlappedWindow, 0, 0, viewportWidth, viewportHeight, 0, 0, 0, 0)
		_, _, _ = user32.NewProc("ShowWindow").Call(handle, showDefault)
		close(created)
		peek, dispatch := user32.NewProc("PeekMessageW"), user32.NewProc("DispatchMessageW")
		setText := user32.NewProc("SetWindowTextW")
		var message [8]uint64
		for shown := title(); handle != 0; {
			if found, _, _ := peek.Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0, removeMessage); found != 0 {
				_, _, _ = dispatch.Call(uintptr(unsafe.Pointer(&message)))
				continue
			}
			if current := title(); current != shown {
				shown = current
				text, _ = syscall.UTF16PtrFromString(shown)
				_, _, _ = setText.Call(handle, uintptr(unsafe.Pointer(text)))
			}
			time.Sleep(50 * time.Millisecond)
		}
	}()
	<-created
}
