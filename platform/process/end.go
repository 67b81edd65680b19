package process

import (
	"context"
	"errors"
	"os"
	"time"
)

// ErrGone means that the process had exited, or that its pid now belongs to another.
var ErrGone = errors.New("it is no longer running")

// End kills the process and waits until it has gone. It never ends a later process with the same pid.
func End(ctx context.Context, target Info) error {
	// On Windows and Linux this handle pins the pid, so the check below cannot go stale.
	handle, err := os.FindProcess(target.PID)
	if err == nil {
		defer func() { _ = handle.Release() }()
	}
	if !Running(ctx, target) {
		return ErrGone
	}
	if err != nil {
		return err
	}
	if err := handle.Kill(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for Running(ctx, target) {
		select {
		case <-ctx.Done():
			return errors.New("it did not exit")
		case <-time.After(10 * time.Millisecond):
		}
	}
	return nil
}

// Running reports whether this very process still runs.
func Running(ctx context.Context, p Info) bool {
	now, ok := Find(ctx, p.PID)
	return ok && now.Same(p)
}
