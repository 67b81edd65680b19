package process

import (
	"context"
	"os"

	gops "github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

// WatchParent returns a channel that is closed when our parent dies. It stays open if ctx ends first,
// or if the parent cannot be opened.
func WatchParent(ctx context.Context) <-chan struct{} {
	died := make(chan struct{})
	parent, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(os.Getppid()))
	if err != nil {
		return died
	}
	go func() {
		defer func() { _ = windows.CloseHandle(parent) }()
		for ctx.Err() == nil {
			event, err := windows.WaitForSingleObject(parent, 1000)
			if err != nil {
				return
			}
			if event == windows.WAIT_OBJECT_0 {
				close(died)
				return
			}
		}
	}()
	return died
}

func arguments(ctx context.Context, p *gops.Process) ([]string, error) {
	line, err := p.CmdlineWithContext(ctx)
	if err != nil {
		return nil, err
	}
	return windows.DecomposeCommandLine(line)
}

// exited recognises a process that is dead while someone still holds a handle to it.
func exited(_ context.Context, p *gops.Process) bool {
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(p.Pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	event, _ := windows.WaitForSingleObject(handle, 0)
	return event == windows.WAIT_OBJECT_0
}
