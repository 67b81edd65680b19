package clients

import (
	"context"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/process"
)

// waiter is a change that waits for the person to quit a client.
type waiter struct {
	client string
	cancel context.CancelFunc
}

// waitUntilQuit returns once the client would no longer overwrite an edit.
func (s *Service) waitUntilQuit(ctx context.Context, j job) error {
	if !s.wouldOverwrite(ctx, j.client) {
		return nil
	}
	quit := "Quit " + j.client.name + " from its tray or menu bar icon; closing its window is not enough."
	if j.request.WaitSeconds > 0 {
		ctx, cancel := context.WithTimeout(ctx, time.Duration(j.request.WaitSeconds)*time.Second)
		defer cancel()
		defer s.showWaiting(&waiter{j.client.id, cancel})()
		j.call.Report(catalog.Progress{Text: quit + " Waiting…", NeedsPerson: true})
		if until(ctx, 300*time.Millisecond, func() bool { return !s.wouldOverwrite(ctx, j.client) }) && ctx.Err() == nil {
			return nil
		}
	}
	return problem.Refuse(CodeRunning, "%s is running, and would overwrite the change.", j.client.name).WithFix("%s Then try again.", quit)
}

func (s *Service) wouldOverwrite(ctx context.Context, c client) bool {
	if c.overwrites == nil {
		return false
	}
	// When processes cannot be listed, the status shows a dropped entry later.
	running, _ := s.options.Processes(ctx, func(name string) bool { return strings.HasPrefix(programName(name), "claude") })
	return slices.ContainsFunc(running, func(p process.Info) bool { return c.overwrites(p.Path) })
}

func (s *Service) showWaiting(w *waiter) (done func()) {
	defer s.options.Bus.Publish(Topic, nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = append(s.waiting, w)
	return func() {
		defer s.options.Bus.Publish(Topic, nil)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.waiting = slices.DeleteFunc(s.waiting, func(other *waiter) bool { return other == w })
	}
}

// Cancel gives up every change that waits for a client to be quit.
func (s *Service) Cancel(context.Context, *catalog.Call, catalog.None) (catalog.None, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.waiting {
		w.cancel()
	}
	return catalog.None{}, nil
}
