package dispatch

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/wire"
)

const (
	// replyDeadline stays clear of the 45 s that we promise, and of clients' own timeouts.
	replyDeadline = 40 * time.Second
	resultKept    = time.Hour
)

// job is a running call. It outlives its request only after that has been answered "pending".
type job struct {
	id         string
	connection string
	request    wire.Request
	cancel     context.CancelFunc
	done       chan struct{}
	reply      wire.Reply

	mu       sync.Mutex
	progress catalog.Progress
	card     *gate.Card
	changed  chan struct{}
}

func (j *job) report(progress catalog.Progress) { j.update(progress, nil) }

func (j *job) waitForCard(card gate.Card) {
	if card.ForCaller {
		j.update(catalog.Progress{Text: "Waiting for the person's approval"}, &card)
	} else {
		j.report(catalog.Progress{Text: "Waiting for the person's approval in the Studio Sidecar tray or window", NeedsPerson: true})
	}
}

func (j *job) update(progress catalog.Progress, card *gate.Card) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress, j.card = progress, card
	close(j.changed)
	j.changed = make(chan struct{})
}

// observe hands a card out once, so that the person is asked once.
func (j *job) observe() (catalog.Progress, *gate.Card, <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	card := j.card
	j.card = nil
	return j.progress, card, j.changed
}

type jobs struct {
	mu      sync.Mutex
	running int
	byID    map[string]*job
	// undelivered holds the pending jobs that a repeat of the same call joins.
	undelivered map[string]*job
}

func repeatKey(connection string, request wire.Request) string {
	// Decoding and encoding again makes key order and spacing irrelevant.
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal(request.Arguments, &arguments)
	key, _ := json.Marshal([]any{connection, request.Name, arguments}) //nolint:errchkjson // All of it was JSON already.
	return string(key)
}

func (all *jobs) start(ctx context.Context, connection string, request wire.Request, work func(context.Context, *job) wire.Reply) *job {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.undelivered) > 0 {
		if earlier := all.undelivered[repeatKey(connection, request)]; earlier != nil {
			return earlier
		}
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j := &job{
		id: rand.Text(), connection: connection, request: request,
		cancel: cancel, done: make(chan struct{}), changed: make(chan struct{}),
	}
	all.running++
	go func() {
		defer cancel()
		j.reply = work(ctx, j)
		all.mu.Lock()
		all.running--
		all.mu.Unlock()
		close(j.done)
	}()
	return j
}

func (all *jobs) await(ctx context.Context, j *job, onProgress func(catalog.Progress)) wire.Reply {
	deadline := time.NewTimer(replyDeadline)
	defer deadline.Stop()
	for {
		progress, card, changed := j.observe()
		if card != nil {
			return all.pending(j, progress, card)
		}
		if progress.Text != "" {
			onProgress(progress)
		}
		select {
		case <-j.done:
			all.delivered(j)
			return j.reply
		case <-ctx.Done():
			j.cancel()
			all.delivered(j)
			return wire.Failure(ctx.Err())
		case <-deadline.C:
			return all.pending(j, progress, nil)
		case <-changed:
		}
	}
}

func (all *jobs) pending(j *job, progress catalog.Progress, card *gate.Card) wire.Reply {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID, all.undelivered = map[string]*job{}, map[string]*job{}
	}
	if all.byID[j.id] == nil {
		all.byID[j.id], all.undelivered[repeatKey(j.connection, j.request)] = j, j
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
	for key, waiting := range all.undelivered {
		if waiting == j {
			delete(all.undelivered, key)
		}
	}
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
