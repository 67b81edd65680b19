package dispatch

import (
	"context"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/wire"
)

// job is a running call. It outlives its request only after that has been answered "pending".
type job struct {
	id         string
	connection string
	call       catalog.ToolCall
	cancel     context.CancelFunc
	done       chan struct{}
	reply      wire.Reply

	mu       sync.Mutex
	progress catalog.Progress
	// card waits for the caller to put it to the person.
	card    *gate.Card
	changed chan struct{}
}

func (j *job) report(progress catalog.Progress) { j.update(progress, nil) }

func (j *job) waitForCard(card gate.Card) {
	text := "Waiting for the person's approval"
	if card.Question != nil {
		text = "Waiting for the person's answer"
	}
	if card.ForCaller {
		j.update(catalog.Progress{Text: text}, &card)
	} else {
		j.report(catalog.Progress{Text: text + " in the Studio Sidecar tray or window", NeedsPerson: true})
	}
}

func (j *job) update(progress catalog.Progress, card *gate.Card) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress, j.card = progress, card
	close(j.changed)
	j.changed = make(chan struct{})
}

// answered keeps a card from being put to the person again.
func (j *job) answered(cardID string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.card != nil && j.card.ID == cardID {
		j.card = nil
	}
}

func (j *job) observe() (catalog.Progress, *gate.Card, <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.progress, j.card, j.changed
}

func (j *job) finished() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}
