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
	"studio-sidecar/platform/process"
)

// Topic announces that a Studio or a stub has come, gone or changed.
const Topic = "studios"

const (
	windowInterval = time.Second
	trayInterval   = 5 * time.Second
	// looksPerLister is how many looks may skip the processes that were passed over before.
	looksPerLister = 24
	// failureRest keeps a stub command that fails from being run on every look.
	failureRest = time.Minute
	// StartUpTime is how long a Studio may take to attach without anything being wrong.
	StartUpTime = time.Minute
)

// Run announces changes for as long as anyone listens. It reads no table of connections and runs no Luau.
func (s *Service) Run(ctx context.Context) {
	w := watcher{link: s.Link}
	arrivals := s.Bus.Follow(ctx, connections.Topic)
	ticker, interval := time.NewTicker(trayInterval), trayInterval
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case _, following := <-arrivals:
			if !following {
				arrivals = nil
			}
		case <-ticker.C:
			if s.Bus.Followed(Topic) && w.changed(ctx) {
				s.Bus.Publish(Topic, nil)
			}
		}
		wanted := trayInterval
		if slices.ContainsFunc(s.Connections.List(), isWindow) {
			wanted = windowInterval
		}
		if wanted != interval {
			interval = wanted
			ticker.Reset(interval)
		}
	}
}

func isWindow(c connections.Connection) bool { return c.Caller.Face == catalog.FaceWindow }

// watcher compares each look with the one before.
type watcher struct {
	link     *studio.Link
	lister   process.Lister
	looks    int
	last     string
	failedAt time.Time
}

func (w *watcher) changed(ctx context.Context) bool {
	var seen strings.Builder
	if w.looks++; w.looks%looksPerLister == 0 {
		w.lister = process.Lister{}
	}
	studios, stubs, _ := install.RunningBy(ctx, &w.lister)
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
