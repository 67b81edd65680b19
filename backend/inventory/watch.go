package inventory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

// Topic announces that a Studio or a stub has come, gone or changed.
const Topic = "studios"

const (
	windowInterval     = time.Second
	ticksWithoutWindow = 5
	// failureRest keeps a stub command that fails from being run on every look.
	failureRest = time.Minute
	// StartUpTime is how long a Studio may take to attach without anything being wrong.
	StartUpTime = time.Minute
)

// Run announces changes for as long as anyone listens. It reads no table of connections and runs no Luau.
func (s *Service) Run(ctx context.Context) {
	w := watcher{link: s.Link}
	ticker := time.NewTicker(windowInterval)
	defer ticker.Stop()
	for tick := 0; ; tick++ {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		due := tick%ticksWithoutWindow == 0 || slices.ContainsFunc(s.Connections.List(), isWindow)
		if due && s.Bus.Followed(Topic) && w.changed(ctx) {
			s.Bus.Publish(Topic, nil)
		}
	}
}

func isWindow(c connections.Connection) bool { return c.Caller.Face == catalog.FaceWindow }

// watcher compares each look with the one before.
type watcher struct {
	link     *studio.Link
	last     string
	failedAt time.Time
}

func (w *watcher) changed(ctx context.Context) bool {
	var seen strings.Builder
	studios, stubs, _ := install.Running(ctx)
	for _, p := range studios {
		fmt.Fprintln(&seen, p.PID, time.Since(p.StartedAt) > StartUpTime)
	}
	for _, p := range stubs {
		fmt.Fprintln(&seen, p.PID, p.ParentPID)
	}
	mayStart := (len(studios) > 0 || w.link.Configured()) && time.Since(w.failedAt) > failureRest
	if mayStart || w.link.StubPID() != 0 {
		attached, err := w.link.Peek(ctx)
		if problem.Has(err, studio.CodeStubFailed) {
			w.failedAt = time.Now()
		}
		fmt.Fprintln(&seen, attached, err, w.link.StubPID())
	}
	changed := seen.String() != w.last
	w.last = seen.String()
	return changed
}
