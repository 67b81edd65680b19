//go:build unix

package process

import (
	"context"
	"os"
	"runtime"
	"time"

	gops "github.com/shirou/gopsutil/v4/process"
)

// WatchParent returns a channel that is closed when our parent dies. It stays open if ctx ends first.
func WatchParent(ctx context.Context) <-chan struct{} {
	died := make(chan struct{})
	parent := os.Getppid()
	go func() {
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for os.Getppid() == parent {
			select {
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
		}
		close(died)
	}()
	return died
}

func arguments(ctx context.Context, p *gops.Process) ([]string, error) {
	return p.CmdlineSliceWithContext(ctx)
}

// exited recognises a process that is dead but not yet collected by its parent.
func exited(ctx context.Context, p *gops.Process) bool {
	if runtime.GOOS == "darwin" {
		// Asking for the status would run ps. A dead process no longer has an executable.
		_, err := p.ExeWithContext(ctx)
		return err != nil
	}
	// Linux frees the command line as soon as a process starts to exit.
	args, err := arguments(ctx, p)
	return err != nil || len(args) == 0
}

// WindowTitles knows none here: macOS shows them only to programs that may record the screen.
func WindowTitles() map[int][]string { return nil }
