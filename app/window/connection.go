package window

import (
	"context"
	"os"
	"time"

	"studio-sidecar/backend/events"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/wire"
	"studio-sidecar/platform/desktop"
)

const (
	retryEvery = 200 * time.Millisecond
	// graceTime hides the gap while one hub replaces another.
	graceTime = 1500 * time.Millisecond
	// batchTime is how long events gather before the page hears of them.
	batchTime = 30 * time.Millisecond
)

// Options say which hub the window shows.
type Options struct {
	hubclient.Options
	// Screen is where the window opens. Empty means Home.
	Screen string
}

// Connection is what the page knows of the hub.
type Connection struct {
	State   string           `json:"state"`
	Problem *problem.Problem `json:"problem,omitempty"`
}

// Connect starts the hub if need be, and keeps the page connected to it until ctx ends.
func Connect(ctx context.Context, shell Shell, options Options) *Bridge {
	b := &Bridge{
		ctx: ctx, shell: shell, options: options,
		client:     hubclient.New(hubclient.Options{Dir: options.Dir, Caller: options.Caller}),
		start:      make(chan struct{}, 1),
		connection: Connection{State: "connecting"},
	}
	go b.stayConnected()
	return b
}

// stayConnected restarts a hub that crashed. One that was asked to stop stays stopped until the person says otherwise.
func (b *Bridge) stayConnected() {
	defer b.client.Close()
	failure := b.startHub()
	lastSeen := time.Now()
	for {
		if b.relayEvents() {
			failure, lastSeen = nil, time.Now()
			if b.exists(wire.QuitFile) {
				b.shell.Close()
				return
			}
		} else if failure == nil && b.crashed() {
			failure = b.startHub()
			continue
		}
		if failure != nil || time.Since(lastSeen) > graceTime {
			b.announce(Connection{State: "gone", Problem: failure})
		}
		select {
		case <-b.ctx.Done():
			return
		case <-b.start:
			b.announce(Connection{State: "connecting"})
			failure, lastSeen = b.startHub(), time.Now()
		case <-time.After(retryEvery):
		}
	}
}

func (b *Bridge) startHub() *problem.Problem {
	starter := hubclient.New(b.options.Options)
	defer starter.Close()
	var err error
	// A hub that a client started without a desktop gives way to one with a tray.
	hub, running := hubclient.Running(b.options.Dir)
	if running && !hub.Tray && b.options.HubProgram != "" && desktop.CanShowTray() {
		err = starter.StartHub()
	}
	if err == nil {
		_, err = starter.Connect(b.ctx)
	}
	if err != nil {
		return problem.From(err)
	}
	return nil
}

// crashed tells by the address, which a hub that exits in good order removes.
func (b *Bridge) crashed() bool {
	_, running := hubclient.Running(b.options.Dir)
	return !running && b.ctx.Err() == nil && b.exists(wire.AddressFile)
}

func (b *Bridge) exists(stateFile string) bool {
	_, err := os.Stat(b.options.Dir.Path(stateFile))
	return err == nil
}

// relayEvents passes the hub's events to the page until the hub goes. It reports whether there was a hub.
func (b *Bridge) relayEvents() bool {
	stream, err := b.client.Follow(b.ctx)
	if err != nil {
		return false
	}
	b.announce(Connection{State: "connected"})
	for batch := range events.Batches(stream, batchTime) {
		b.shell.Emit("events", batch)
	}
	return true
}

// announce repeats "connected", because the page reads everything afresh when it hears that.
func (b *Bridge) announce(connection Connection) {
	b.mu.Lock()
	repeated := connection == b.connection && connection.State == "gone"
	b.connection = connection
	b.mu.Unlock()
	if !repeated {
		b.shell.Emit("connection", connection)
	}
}
