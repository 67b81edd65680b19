package cleanup

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/settings"
)

const sweepInterval = time.Minute

// Run ends orphans for as long as the cleanOrphans setting is on.
func (s *Service) Run(ctx context.Context) {
	changes := s.Bus.Follow(ctx, settings.Topic)
	ticker := time.NewTicker(sweepInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case _, following := <-changes:
			if !following {
				changes = nil
			}
		}
		if s.Settings.Current().CleanOrphans {
			s.sweep(ctx)
		}
	}
}

func (s *Service) sweep(ctx context.Context) {
	// Usually there is no stub but ours, and seeing that is much cheaper than a full look.
	if _, stubs, _ := install.Running(ctx); len(stubs) == 0 || len(stubs) == 1 && stubs[0].PID == s.Link.StubPID() {
		return
	}
	out, err := s.choose(ctx, Input{Orphans: true, Apply: true})
	if err != nil || len(out.Planned) == 0 {
		return
	}
	out = s.end(ctx, out)
	err = s.Activity.Append(activity.Record{
		ID: rand.Text(), Time: time.Now(), Client: "Automatic clean-up", Tool: "roblox_cleanup_stubs",
		Effect: catalog.Permanent, Summary: summary(len(out.Terminated)), Outcome: out.Outcome(),
	})
	if err != nil {
		slog.Error("clean-up not recorded", "error", err)
	}
}
