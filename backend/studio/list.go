package studio

import (
	"context"
	"slices"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

const (
	listLimit = 10 * time.Second
	retryGap  = 100 * time.Millisecond
)

// Listing is the Studios that are attached.
type Listing struct {
	Studios []place.Studio `json:"studios"`
}

func (l *Link) listOperation() catalog.Operation {
	return catalog.Define(catalog.About{
		Name: "roblox_list_studios", Title: "List the open Studios", Reach: catalog.Listed, Effect: catalog.Read,
		Description: "List the open Studios and their places. Call this first, and name the place in later calls.",
	}, func(ctx context.Context, _ *catalog.Call, _ catalog.None) (Listing, error) {
		studios, err := l.List(ctx)
		return Listing{studios}, err
	})
}

// List returns the attached Studios. After a stub has started, it waits for them to attach.
func (l *Link) List(ctx context.Context) ([]place.Studio, error) {
	rows, err := l.settledRows(ctx)
	if err != nil {
		return nil, err
	}
	studios := make([]place.Studio, len(rows))
	var describing sync.WaitGroup
	for i, listed := range rows {
		describing.Go(func() { studios[i] = l.describe(ctx, listed) })
	}
	describing.Wait()
	return studios, ctx.Err()
}

func (l *Link) settledRows(ctx context.Context) ([]row, error) {
	for giveUp := time.Now().Add(2 * warmUpTime); ; {
		rows, err := l.rows(ctx)
		if err != nil && !isGap(err) {
			return nil, err
		}
		// Acting on half a list could pick one of two copies of a place.
		if l.settled(len(rows) > 0) || time.Now().After(giveUp) {
			return rows, nil
		}
		if err := pause(ctx, retryGap); err != nil {
			return nil, err
		}
	}
}

// isGap reports whether an error may be no more than a stub warming up or the broker moving.
func isGap(err error) bool {
	return problem.Has(err, CodeUnreachable) || problem.Has(err, CodeOutdated)
}

func (l *Link) settled(listsAny bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	return now.After(l.attachedBy) && (listsAny || now.After(l.warmBy))
}

func (l *Link) rows(ctx context.Context) ([]row, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit+listLimit)
	defer cancel()
	result, err := l.Send(ctx, "list_roblox_studios", struct{}{})
	if err != nil {
		return nil, problem.From(err).WithOutcome(problem.Failed)
	}
	rows, err := parseRows(TextOf(result))
	if err == nil {
		l.note(rows)
	}
	return rows, err
}

// note brings what we know of each window in line with a fresh list.
func (l *Link) note(rows []row) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	for _, listed := range rows {
		l.windowLocked(listed.ID).see(listed, now)
	}
	for id, known := range l.windows {
		if now.Sub(known.listedAt) > time.Hour && !slices.ContainsFunc(rows, func(r row) bool { return r.ID == id }) {
			delete(l.windows, id)
		}
	}
}
