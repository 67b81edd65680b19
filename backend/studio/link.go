// Package studio is the hub's one connection to StudioMCP, and through it to every Studio.
package studio

import (
	"cmp"
	"context"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
)

const (
	// attachTime is how long Studios need to find a new broker: each tries every three seconds.
	attachTime = 3500 * time.Millisecond
	// warmUpTime is how long a new stub may list nothing although Studios are there.
	warmUpTime = 6 * time.Second
)

// Link starts the stub when it is first needed, and again whenever it has died.
type Link struct {
	settings *settings.Service
	// replyLimit is where Studio cuts a reply. It is a flag of Roblox's, so a cut reply lowers it.
	replyLimit atomic.Int64

	starting sync.Mutex
	stub     *stub

	mu sync.Mutex
	// Until attachedBy a list may lack Studios; until warmBy it may be empty for no reason.
	attachedBy, warmBy time.Time
	windows            map[string]*window
}

// NewLink returns a link that has not started anything yet.
func NewLink(values *settings.Service) *Link {
	l := &Link{settings: values, windows: map[string]*window{}}
	l.replyLimit.Store(defaultReplyLimit)
	return l
}

// BrokerPort is where Studios and stubs meet.
func BrokerPort() string { return cmp.Or(os.Getenv("STUDIO_SIDECAR_BROKER_PORT"), "13469") }

// Run stops the stub when ctx ends.
func (l *Link) Run(ctx context.Context) {
	<-ctx.Done()
	l.Restart()
}

// Restart ends our stub. The next call finds StudioMCP anew and starts another.
func (l *Link) Restart() {
	l.starting.Lock()
	defer l.starting.Unlock()
	if l.stub != nil {
		l.stub.stop()
		l.stub = nil
	}
}

func (l *Link) connected(ctx context.Context) (*stub, error) {
	l.starting.Lock()
	defer l.starting.Unlock()
	if l.stub != nil && l.stub.running() {
		return l.stub, nil
	}
	command, err := l.stubCommand()
	if err != nil {
		return nil, err
	}
	brokerIsNew := l.stub != nil || !brokerListens(ctx)
	// The stub serves everyone, so it must not die with the call that happened to start it.
	if l.stub, err = startStub(context.WithoutCancel(ctx), command, nil); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.warmBy = time.Now().Add(warmUpTime)
	if brokerIsNew {
		l.attachedBy = time.Now().Add(attachTime)
	}
	return l.stub, nil
}

func (l *Link) stubCommand() ([]string, error) {
	configured, err := settings.ParseCommand(os.Getenv("STUDIO_SIDECAR_STUB"))
	if err != nil {
		return nil, problem.Refuse("stub_failed", "STUDIO_SIDECAR_STUB is wrong: %v.", err).WithFix("Correct it, then restart Studio Sidecar.")
	}
	if len(configured) == 0 {
		configured = l.settings.Current().Stub
	}
	return install.StubCommand(configured)
}

func brokerListens(ctx context.Context) bool {
	dialer := net.Dialer{Timeout: 200 * time.Millisecond}
	connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", BrokerPort()))
	if err == nil {
		_ = connection.Close()
	}
	return err == nil
}

// Operations implements catalog.Service.
func (l *Link) Operations() []catalog.Operation {
	return []catalog.Operation{l.listOperation(), l.guardOperation()}
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
