package studio

import (
	"context"
	"time"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

// listFreshFor is how long a list is taken to be the truth, without asking again.
const listFreshFor = 250 * time.Millisecond

// Exclusive waits for this Studio's earlier writes, then checks that it can take another. Call release when done.
func (l *Link) Exclusive(ctx context.Context, studio place.Studio) (release func(), err error) {
	var writing chan struct{}
	l.withWindow(studio.StudioID, func(w *window) { writing = w.writing })
	select {
	case writing <- struct{}{}:
	case <-ctx.Done():
		return nil, problem.Refuse("cancelled", "The call was cancelled while it waited for an earlier write.")
	}
	if err := l.readyForWrite(ctx, studio); err != nil {
		<-writing
		return nil, problem.From(err).WithOutcome(problem.Refused)
	}
	return func() { <-writing }, nil
}

// Doubt records that a write to this Studio may still be running, so that the next one waits for a probe.
func (l *Link) Doubt(studioID string) { l.withWindow(studioID, func(w *window) { w.inDoubt = true }) }

func (l *Link) readyForWrite(ctx context.Context, studio place.Studio) error {
	var inDoubt, stale bool
	l.withWindow(studio.StudioID, func(w *window) { inDoubt, stale = w.inDoubt, time.Since(w.listedAt) > listFreshFor })
	// A write sent to a Studio that closed while the person decided would have to count as indeterminate.
	if stale {
		if err := l.stillOpen(ctx, studio); err != nil {
			return err
		}
	}
	if !inDoubt {
		return nil
	}
	if _, err := l.Verify(ctx, studio); err != nil {
		return err
	}
	l.withWindow(studio.StudioID, func(w *window) { w.inDoubt = false })
	return nil
}
