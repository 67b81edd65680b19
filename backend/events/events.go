// Package events tells the window, the tray and terminals what has changed in the hub.
package events

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// backlog is how far a follower may fall behind before it is dropped. It then reconnects and reads afresh.
const backlog = 4096

// Event is one change. A topic with no data means "read this again".
type Event struct {
	Seq   uint64          `json:"seq"`
	Time  time.Time       `json:"time"`
	Topic string          `json:"topic"`
	Data  json.RawMessage `json:"data,omitempty"`
}

// Bus delivers events in order. The zero value is ready.
type Bus struct {
	mu        sync.Mutex
	seq       uint64
	followers map[chan Event][]string
}

// Publish sends an event and never blocks. Data may be nil; it must hold no secret.
func (b *Bus) Publish(topic string, data any) {
	event := Event{Time: time.Now(), Topic: topic}
	if data != nil {
		var err error
		if event.Data, err = json.Marshal(data); err != nil {
			slog.Error("event has no JSON form", "topic", topic, "error", err)
			return
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.seq++
	event.Seq = b.seq
	for follower, topics := range b.followers {
		if !wants(topics, topic) {
			continue
		}
		select {
		case follower <- event:
		default:
			b.drop(follower)
		}
	}
}

// Follow delivers the named topics, or all, until ctx ends or the follower falls too far behind.
func (b *Bus) Follow(ctx context.Context, topics ...string) <-chan Event {
	follower := make(chan Event, backlog)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.followers == nil {
		b.followers = map[chan Event][]string{}
	}
	b.followers[follower] = topics
	context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.drop(follower)
	})
	return follower
}

// Followed reports whether anyone would hear of the topic, so that polling can rest while nobody does.
func (b *Bus) Followed(topic string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, topics := range b.followers {
		if wants(topics, topic) {
			return true
		}
	}
	return false
}

func (b *Bus) drop(follower chan Event) {
	if _, following := b.followers[follower]; following {
		delete(b.followers, follower)
		close(follower)
	}
}

func wants(topics []string, topic string) bool {
	return len(topics) == 0 || slices.Contains(topics, topic)
}
