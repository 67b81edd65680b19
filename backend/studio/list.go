package studio

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/delay"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

const (
	listLimit = 15 * time.Second
	retryGap  = 100 * time.Millisecond
	// mostRestarts is how many stubs one list may go through.
	mostRestarts = 4
	// ghostPatience is long enough for the broker to say that a Studio has gone.
	ghostPatience = 3 * time.Second
)

// List returns the attached Studios. It waits out a new stub, a broker that has moved and a connection that dropped.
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
	l.OnList(studios)
	return studios, ctx.Err()
}

// Peek returns the list as StudioMCP gives it now, without waiting for a Studio or running Luau in one.
func (l *Link) Peek(ctx context.Context) ([]place.Studio, error) {
	current, err := l.connected(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := l.rows(ctx, current)
	if problem.Has(err, CodeUnreachable) {
		err = nil
	}
	studios := make([]place.Studio, len(rows))
	for i, listed := range rows {
		studios[i] = listed.studio()
	}
	return studios, err
}

// AnyAttached waits as List does, but asks no Studio anything.
func (l *Link) AnyAttached(ctx context.Context) bool {
	rows, _ := l.settledRows(ctx)
	return len(rows) > 0
}

func (l *Link) settledRows(ctx context.Context) ([]row, error) {
	if l.StubPID() == 0 && l.accountsForEveryStudio(ctx, 0) {
		// No Studio runs, so there is no need for a stub. One that is not even installed is still worth saying.
		_, err := install.StubCommand(nil)
		return nil, err
	}
	for lost := 0; lost < mostRestarts; {
		current, err := l.connected(ctx)
		if err != nil {
			return nil, err
		}
		rows, err := l.rows(ctx, current)
		switch {
		case err != nil && !current.running():
			lost++
		case err != nil && !problem.Has(err, CodeUnreachable):
			return nil, err
		// Acting on half a list could pick one of two copies of a place.
		case l.settled(ctx, rows):
			return rows, nil
		}
		if err := delay.For(ctx, retryGap); err != nil {
			return nil, err
		}
	}
	return nil, problem.Refuse(CodeStubFailed, "StudioMCP keeps exiting.").WithFix(stubFix)
}

// isGap reports whether an error may be no more than a stub warming up or the broker moving.
func isGap(err error) bool {
	return problem.Has(err, CodeUnreachable) || problem.Has(err, CodeOutdated)
}

// cameBack reports whether a Studio that a call did not reach had only lost its connection for a moment.
func (l *Link) cameBack(ctx context.Context, studioID string, err error) bool {
	if !problem.Has(err, CodeGone) && !isGap(err) {
		return false
	}
	rows, _ := l.settledRows(ctx)
	return slices.ContainsFunc(rows, func(r row) bool { return r.ID == studioID })
}

func (l *Link) rows(ctx context.Context, current *stub) ([]row, error) {
	ctx, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	watchdog := time.AfterFunc(answerLimit, current.killUnlessItAnswers)
	result, err := l.send(ctx, current, "list_roblox_studios", struct{}{})
	watchdog.Stop()
	if err != nil {
		return nil, problem.From(err).WithOutcome(problem.Failed)
	}
	rows, err := parseRows(TextOf(result))
	if err == nil && len(rows) > 1 && rows[0].Active != nil {
		// Rows of this shape may come from a StudioMCP that sends every call to the one active Studio.
		err = l.CheckTargeting(ctx)
	}
	if err != nil {
		return nil, err
	}
	l.note(rows)
	return rows, nil
}

// CheckTargeting refuses a StudioMCP that is too old to take studio_id. Call it only while a Studio is attached.
func (l *Link) CheckTargeting(ctx context.Context) error {
	tools, err := l.Tools(ctx)
	for _, tool := range tools {
		if schema, _ := json.Marshal(tool.InputSchema); tool.Name == "execute_luau" && !strings.Contains(string(schema), `"studio_id"`) {
			return problem.Refuse(CodeTooOld, "This StudioMCP is too old to be told which Studio a call is for, so it can serve only one window.").
				WithFix("Update Studio. Until then, keep a single Studio open.")
		}
	}
	return err
}

// IsGhost reports whether a listed Studio has closed. The broker can go on listing one for minutes.
func (l *Link) IsGhost(ctx context.Context, studioID string) bool {
	ctx, cancel := context.WithTimeout(ctx, ghostPatience)
	defer cancel()
	_, err := l.DataModels(ctx, studioID)
	return ctx.Err() == nil && (problem.Has(err, CodeUnreachable) || problem.Has(err, CodeGone))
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
