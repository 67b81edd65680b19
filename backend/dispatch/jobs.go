package dispatch

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/wire"
)

const (
	resultKept    = time.Hour
	progressAfter = 50 * time.Millisecond
)

type jobs struct {
	mu      sync.Mutex
	running int
	byID    map[string]*job
	// undelivered holds the pending jobs that a repeat of the same call joins.
	undelivered map[string]*job
}

func repeatKey(connection string, call catalog.ToolCall) string {
	// Decoding and encoding again makes key order and spacing irrelevant.
	arguments := map[string]any{}
	decoder := json.NewDecoder(bytes.NewReader(call.Arguments))
	decoder.UseNumber()
	_ = decoder.Decode(&arguments)
	key, _ := json.Marshal([]any{connection, call.Name, arguments}) //nolint:errchkjson // All of it was JSON already.
	return string(key)
}

func (all *jobs) start(ctx context.Context, from connections.Connection, call catalog.ToolCall, work func(context.Context, *job) wire.Reply) *job {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.undelivered) > 0 {
		if earlier := all.undelivered[repeatKey(from.Caller.Connection, call)]; earlier != nil {
			return earlier
		}
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j := &job{
		id: rand.Text(), connection: from.Caller.Connection, call: call,
		cancel: cancel, done: make(chan struct{}), changed: make(chan struct{}),
	}
	all.running++
	go func() {
		j.reply = work(ctx, j)
		all.mu.Lock()
		all.running--
		all.mu.Unlock()
		close(j.done)
	}()
	go func() {
		defer cancel()
		select {
		case <-from.Gone:
		case <-j.done:
		}
	}()
	return j
}

func (all *jobs) await(ctx context.Context, j *job, waiter catalog.Caller, deadline <-chan time.Time, onProgress func(catalog.Progress)) wire.Reply {
	// Another connection that knows the job's id may watch, but neither answers for its caller nor cancels it.
	owns := waiter.Connection == j.connection
	// Most calls are over before anyone could read their progress.
	quiet := time.After(progressAfter)
	for !j.finished() {
		progress, card, changed := j.observe()
		if card != nil && owns {
			return all.pending(j, progress, card)
		}
		if progress.Text != "" && (quiet == nil || progress.NeedsPerson) {
			onProgress(progress)
		}
		select {
		case <-ctx.Done():
			if owns {
				j.cancel()
				all.delivered(j)
			}
			return wire.Failure(ctx.Err())
		case <-deadline:
			return all.pending(j, progress, nil)
		case <-quiet:
			quiet = nil
		case <-j.done:
		case <-changed:
		}
	}
	all.delivered(j)
	return j.reply
}

func (all *jobs) pending(j *job, progress catalog.Progress, card *gate.Card) wire.Reply {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID, all.undelivered = map[string]*job{}, map[string]*job{}
	}
	if all.byID[j.id] == nil {
		all.byID[j.id], all.undelivered[repeatKey(j.connection, j.call)] = j, j
		go all.expire(j)
	}
	if progress.Text == "" {
		progress.Text = "Waiting for Studio or Roblox to answer"
	}
	return wire.Reply{Pending: &wire.Pending{JobID: j.id, WaitingFor: progress.Text, Card: card}}
}

func (all *jobs) expire(j *job) {
	<-j.done
	time.AfterFunc(resultKept, func() {
		all.delivered(j)
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.byID, j.id)
	})
}

func (all *jobs) delivered(j *job) {
	all.mu.Lock()
	defer all.mu.Unlock()
	maps.DeleteFunc(all.undelivered, func(_ string, waiting *job) bool { return waiting == j })
}

func (all *jobs) find(id string) *job {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.byID[id]
}

func (all *jobs) busy() bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.running > 0
}
