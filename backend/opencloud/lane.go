package opencloud

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// Parallel is how many requests to one endpoint may be on their way.
	Parallel = 8
	// reserve is the part of a rate limit that background requests leave alone.
	reserve     = 40
	longestWait = time.Hour
)

// A lane paces the requests to one endpoint by what its replies say of the rate limit.
type lane struct {
	foreground, background *semaphore.Weighted

	mu          sync.Mutex
	inFlight    int
	remaining   int
	windowEnds  time.Time
	closedUntil time.Time
	refusals    int
}

func (c *Client) lane(name string) *lane {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lanes[name] == nil {
		c.lanes[name] = &lane{foreground: semaphore.NewWeighted(Parallel), background: semaphore.NewWeighted(1)}
	}
	return c.lanes[name]
}

// enter waits until a request may be sent, and returns what to call when it has ended.
func (l *lane) enter(ctx context.Context, s Session) (leave func(), err error) {
	slots, keep := l.foreground, 0
	if s.Background {
		slots, keep = l.background, reserve
	}
	if err := slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	for wait, admitted := l.admit(keep); !admitted; wait, admitted = l.admit(keep) {
		if err := s.pause(ctx, wait); err != nil {
			slots.Release(1)
			return nil, err
		}
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.inFlight--
		slots.Release(1)
	}, nil
}

func (l *lane) admit(keep int) (Wait, bool) {
	const limited = "Roblox's rate limit has been reached."
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	switch {
	case now.Before(l.closedUntil):
		return Wait{l.closedUntil, limited}, false
	case now.Before(l.windowEnds) && l.remaining <= keep:
		return Wait{l.windowEnds, limited}, false
	case now.Before(l.windowEnds) && l.remaining <= l.inFlight:
		// The replies on their way will say whether any room is left.
		return Wait{Until: now.Add(20 * time.Millisecond)}, false
	}
	l.inFlight++
	return Wait{}, true
}

func (l *lane) observe(status int, header http.Header) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if status == http.StatusTooManyRequests {
		l.close(now, longest(header.Get("retry-after"), header.Get("x-ratelimit-reset")))
		return
	}
	l.refusals = 0
	remaining, err := strconv.Atoi(header.Get("x-ratelimit-remaining"))
	if err != nil {
		return
	}
	ends := now.Add(longest(header.Get("x-ratelimit-reset")))
	if !now.Before(l.windowEnds) {
		l.windowEnds, l.remaining = ends, remaining
	}
	// The reset is rounded up, so the earliest estimate is the best.
	if ends.Before(l.windowEnds) {
		l.windowEnds = ends
	}
	l.remaining = min(l.remaining, remaining)
}

func (l *lane) close(now time.Time, wait time.Duration) {
	if wait == 0 && !now.Before(l.closedUntil) {
		wait = min(time.Second<<min(l.refusals, 6), time.Minute)
		l.refusals++
	}
	if until := now.Add(wait); until.After(l.closedUntil) {
		l.closedUntil = until
	}
}

// longest returns the largest number of seconds in the headers. They can be lists, and can disagree.
func longest(headers ...string) time.Duration {
	var seconds float64
	for text := range strings.SplitSeq(strings.Join(headers, ","), ",") {
		if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && number > seconds {
			seconds = min(number, longestWait.Seconds())
		}
	}
	return time.Duration(seconds * float64(time.Second))
}
