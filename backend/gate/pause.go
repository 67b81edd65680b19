package gate

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
)

// UntilPaused returns a context that ends when the person pauses all agents, so that a pause also
// stops a write that waits its turn, or an upload of many files. Call release when the call is over.
func (g *Gate) UntilPaused(ctx context.Context, caller catalog.Caller, effect catalog.Effect) (_ context.Context, release func()) {
	if caller.IsPerson() || effect == catalog.Configure || effect == catalog.Loosen {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	g.pausable.Store(&cancel, cancel)
	if g.settings.Current().Paused {
		cancel(errPaused())
	}
	return ctx, func() {
		g.pausable.Delete(&cancel)
		cancel(nil)
	}
}

// BlamePause says so when a pause is what cancelled a call.
func BlamePause(ctx context.Context, err error) error {
	if err == nil || !problem.Has(context.Cause(ctx), codePaused) || problem.From(err).Code != "cancelled" {
		return err
	}
	failure, pause := problem.From(err), errPaused()
	return problem.New(codePaused, "%s %s", pause.Cause, failure.Cause).WithFix("%s", pause.Fix).WithOutcome(failure.Outcome).WithDetails(failure.Details)
}

// Run cancels running calls on a pause, until ctx ends.
func (g *Gate) Run(ctx context.Context) {
	for ctx.Err() == nil {
		for range g.bus.Follow(ctx, settings.Topic) {
			if !g.settings.Current().Paused {
				continue
			}
			for _, cancel := range g.pausable.Range {
				cancel.(context.CancelCauseFunc)(errPaused()) //nolint:forcetypeassert // UntilPaused stored it.
			}
		}
	}
}
