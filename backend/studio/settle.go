package studio

import (
	"context"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/install"
	"studio-sidecar/platform/process"
)

const (
	// attachTime is how long Studios need to find a broker: each tries every three seconds.
	attachTime = 3500 * time.Millisecond
	// warmUpTime is how long a new stub may list nothing although Studios are there.
	warmUpTime = 6 * time.Second
	// takeoverTime is how long a surviving stub may take to replace the broker.
	takeoverTime = 6 * time.Second
)

// roster is the last list that was taken to be whole, and the processes that were behind it.
// They tell a Studio that has closed, which is not worth waiting for, from one whose connection dropped.
type roster struct {
	ids []string
	// shortSince is when a list first had fewer Studios.
	shortSince time.Time
	// broker and peers are zero where the system does not say who uses the port.
	broker process.Info
	peers  []process.Info
}

// settled reports whether no more Studios are likely to turn up in a moment.
func (l *Link) settled(ctx context.Context, rows []row) bool {
	l.mu.Lock()
	now := time.Now()
	starting := now.Before(l.attachedBy) || len(rows) == 0 && now.Before(l.warmBy)
	if len(rows) < len(l.roster.ids) && l.roster.shortSince.IsZero() {
		l.roster.shortSince = now
	}
	last := *l.roster
	l.mu.Unlock()

	if (starting || last.awaits(ctx, len(rows))) && !l.accountsForEveryStudio(ctx, len(rows)) {
		return false
	}
	l.accept(ctx, rows)
	return true
}

func (r roster) awaits(ctx context.Context, listed int) bool {
	if listed >= len(r.ids) {
		return false
	}
	alive := slices.DeleteFunc(slices.Clone(r.peers), func(p process.Info) bool { return !process.Running(ctx, p) })
	// Fewer peers than Studios means that the system did not show them all.
	if len(r.peers) >= len(r.ids) && listed >= len(alive) {
		return false
	}
	patience := attachTime
	if !process.Running(ctx, r.broker) {
		patience += takeoverTime
	}
	return time.Since(r.shortSince) < patience
}

// accountsForEveryStudio reports whether the process list proves that the Studio list is whole.
func (l *Link) accountsForEveryStudio(ctx context.Context, listed int) bool {
	// A configured command may reach Studios that run out of our sight, unless it is StudioMCP itself.
	configured, _ := l.configuredCommand()
	if len(configured) > 0 && !slices.ContainsFunc(configured, namesStub) {
		return false
	}
	studios, _, err := install.Running(ctx)
	return err == nil && listed >= len(studios) && (len(studios) > 0 || len(configured) == 0)
}

func namesStub(word string) bool { return install.IsStub(word[strings.LastIndexAny(word, `/\`)+1:]) }

func (l *Link) accept(ctx context.Context, rows []row) {
	ids := make([]string, len(rows))
	for i, listed := range rows {
		ids[i] = listed.ID
	}
	slices.Sort(ids)
	l.mu.Lock()
	defer l.mu.Unlock()
	restarted := !l.attachedBy.IsZero()
	l.attachedBy = time.Time{}
	if len(rows) > 0 {
		l.warmBy = time.Time{}
	}
	if restarted || !l.roster.shortSince.IsZero() || !slices.Equal(ids, l.roster.ids) {
		l.roster = &roster{ids: ids}
		// Reading the system's connections is too slow to make a call wait for.
		go l.witness(context.WithoutCancel(ctx), l.roster)
	}
}

func (l *Link) witness(ctx context.Context, r *roster) {
	users, _ := process.UsersOfPort(ctx, install.BrokerPort())
	var broker process.Info
	var peers []process.Info
	for _, pid := range users.Listeners {
		broker, _ = process.Find(ctx, pid)
	}
	for _, pid := range users.Callers {
		if peer, found := process.Find(ctx, pid); found && pid != broker.PID && pid != l.StubPID() && !install.IsStub(peer.Name) {
			peers = append(peers, peer)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	r.broker, r.peers = broker, peers
}
