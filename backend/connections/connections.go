// Package connections knows who is connected to the hub.
package connections

import (
	"context"
	"slices"
	"sync"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
)

// Topic announces that someone connected or left.
const Topic = "connections"

// Connection is one connected process.
type Connection struct {
	Caller catalog.Caller
	Since  time.Time
	// Gone is closed when it leaves.
	Gone <-chan struct{}
}

// Registry is the set of open connections.
type Registry struct {
	bus *events.Bus

	mu   sync.Mutex
	open []*Connection
}

// NewRegistry returns an empty registry.
func NewRegistry(bus *events.Bus) *Registry { return &Registry{bus: bus} }

// Join adds a caller until ctx ends.
func (r *Registry) Join(ctx context.Context, caller catalog.Caller) {
	joined := &Connection{Caller: caller, Since: time.Now(), Gone: ctx.Done()}
	r.change(func() { r.open = append(r.open, joined) })
	context.AfterFunc(ctx, func() {
		r.change(func() { r.open = slices.DeleteFunc(r.open, func(c *Connection) bool { return c == joined }) })
	})
}

func (r *Registry) change(edit func()) {
	r.mu.Lock()
	edit()
	r.mu.Unlock()
	r.bus.Publish(Topic, nil)
}

// List returns the connections, oldest first.
func (r *Registry) List() []Connection {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := make([]Connection, len(r.open))
	for i, connection := range r.open {
		list[i] = *connection
	}
	return list
}

// Find returns the newest connection with this id.
func (r *Registry) Find(id string) (Connection, bool) {
	for _, connection := range slices.Backward(r.List()) {
		if connection.Caller.Connection == id {
			return connection, true
		}
	}
	return Connection{}, false
}

// DesktopRuns reports whether a tray or window is there to show a card.
func (r *Registry) DesktopRuns() bool {
	return slices.ContainsFunc(r.List(), func(c Connection) bool { return c.Caller.IsPerson() })
}
