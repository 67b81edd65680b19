// Package studio is the hub's one connection to StudioMCP, and through it to every Studio.
package studio

import (
	"context"
	"net"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/settings"
	"studio-sidecar/platform/process"
)

// replaceGap keeps a StudioMCP that stays outdated from being restarted on every call.
const replaceGap = time.Minute

// Link starts the stub when it is first needed, and again whenever it has died.
type Link struct {
	// OnList is told of every whole list.
	OnList func([]place.Studio)
	// WhyNone names the cause when no Studio is attached. It may return nil.
	WhyNone func(context.Context) *problem.Problem
	// OnToolsChanged is told when StudioMCP says that its tools have changed.
	OnToolsChanged func()
	// Notes returns the notes that a guard brings along.
	Notes func(*catalog.Call) ([]place.Note, error)

	settings *settings.Service
	// replyLimit is where Studio cuts a reply. It is a flag of Roblox's, so a cut reply lowers it.
	replyLimit atomic.Int64

	starting sync.Mutex
	stub     atomic.Pointer[stub]
	closed   bool

	mu sync.Mutex
	// Until attachedBy a list may lack Studios; until warmBy it may be empty for no reason.
	attachedBy, warmBy time.Time
	roster             *roster
	windows            map[string]*window
	// replaced is the last stub that was ended for being outdated.
	replaced   *stub
	replacedAt time.Time
}

// NewLink returns a link that has not started anything yet.
func NewLink(values *settings.Service) *Link {
	l := &Link{
		OnList:         func([]place.Studio) {},
		WhyNone:        func(context.Context) *problem.Problem { return nil },
		OnToolsChanged: func() {},
		settings:       values, roster: &roster{}, windows: map[string]*window{},
	}
	l.replyLimit.Store(defaultReplyLimit)
	return l
}

// Run stops the stub for good when ctx ends.
func (l *Link) Run(ctx context.Context) {
	<-ctx.Done()
	l.starting.Lock()
	l.closed = true
	l.starting.Unlock()
	l.Restart()
}

// Restart ends our stub. The next call finds StudioMCP anew and starts another.
func (l *Link) Restart() {
	l.starting.Lock()
	defer l.starting.Unlock()
	if current := l.stub.Load(); current != nil {
		current.stop()
	}
}

// Start makes sure that our stub runs, so that a Studio which is about to start finds a broker.
func (l *Link) Start(ctx context.Context) error {
	_, err := l.connected(ctx)
	return err
}

// StubPID is our stub's process id, or 0 while it does not run.
func (l *Link) StubPID() int {
	if current := l.stub.Load(); current != nil && current.running() {
		return current.process.Pid
	}
	return 0
}

// Configured reports whether the person gave the stub's command. Studio may then run where we cannot see it.
func (l *Link) Configured() bool {
	command, err := l.configuredCommand()
	return err != nil || len(command) > 0
}

func (l *Link) connected(ctx context.Context) (*stub, error) {
	l.starting.Lock()
	defer l.starting.Unlock()
	configured, err := l.configuredCommand()
	switch {
	case err != nil:
		return nil, err
	case l.closed:
		return nil, problem.Refuse("cancelled", "Studio Sidecar is shutting down.")
	}
	previous := l.stub.Load()
	if previous != nil && previous.running() {
		if slices.Equal(configured, previous.configured) {
			return previous, nil
		}
		previous.stop()
	}
	command, err := install.StubCommand(configured)
	if err != nil {
		return nil, err
	}
	brokerIsNew := !brokerListens(ctx) || previous != nil && !l.knownBrokerRuns(ctx)
	// The stub serves everyone, so it must not die with the call that happened to start it.
	started, err := startStub(context.WithoutCancel(ctx), command, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { l.OnToolsChanged() },
	})
	if err != nil {
		return nil, err
	}
	started.configured = configured
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stub.Store(started)
	l.warmBy = time.Now().Add(warmUpTime)
	if brokerIsNew {
		l.attachedBy = time.Now().Add(attachTime)
	}
	return started, nil
}

func (l *Link) configuredCommand() ([]string, error) {
	configured, err := settings.ParseCommand(os.Getenv("STUDIO_SIDECAR_STUB"))
	if err != nil {
		return nil, problem.Refuse(CodeStubFailed, "STUDIO_SIDECAR_STUB is wrong: %v.", err).WithFix("Correct it, then restart Studio Sidecar.")
	}
	if len(configured) == 0 {
		configured = l.settings.Current().Stub
	}
	return configured, nil
}

func (l *Link) knownBrokerRuns(ctx context.Context) bool {
	l.mu.Lock()
	broker := l.roster.broker
	l.mu.Unlock()
	return process.Running(ctx, broker)
}

func brokerListens(ctx context.Context) bool {
	dialer := net.Dialer{Timeout: 200 * time.Millisecond}
	connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(install.BrokerPort())))
	if err == nil {
		_ = connection.Close()
	}
	return err == nil
}

// replaceOutdated ends a stub that is older than Studio, unless another like it has just been tried.
func (l *Link) replaceOutdated(outdated *stub) {
	command, _ := install.StubCommand(outdated.configured)
	l.mu.Lock()
	replace := l.replaced == outdated || time.Since(l.replacedAt) > replaceGap || !slices.Equal(command, outdated.command)
	if replace {
		l.replaced, l.replacedAt = outdated, time.Now()
	}
	l.mu.Unlock()
	if replace {
		outdated.stop()
	}
}

// Operations implements catalog.Service.
func (l *Link) Operations() []catalog.Operation {
	return []catalog.Operation{l.guardOperation()}
}
