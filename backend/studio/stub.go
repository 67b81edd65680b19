package studio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/install"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/version"
	"studio-sidecar/platform/launch"
)

const (
	// StudioMCP exits on the discovery request with which newer protocol versions open.
	stubProtocol   = "2025-06-18"
	handshakeLimit = 20 * time.Second
	exitLimit      = 5 * time.Second
	stderrKept     = 1000
	// answerLimit is how long a stub may be silent before it is pinged, and then before it is killed.
	answerLimit = 4 * time.Second
	stubFix     = "Check the stub command in Settings, or open Studio so that it repairs its installation."
)

// stub is our StudioMCP process.
type stub struct {
	// command is what was run; configured is what the person asked for, if anything.
	command, configured []string

	session *mcp.ClientSession
	process *os.Process
	stdin   io.Closer
	exited  chan struct{}
}

func startStub(ctx context.Context, command []string, options *mcp.ClientOptions) (*stub, error) {
	child := exec.Command(command[0], command[1:]...)
	child.Env = install.Environment()
	launch.Hidden(child)
	// An undrained stderr freezes StudioMCP.
	var stderr tail
	stdout, stdoutSink := io.Pipe()
	child.Stdout, child.Stderr = stdoutSink, &stderr
	// Under Wine other processes inherit the pipes, so their end never comes.
	child.WaitDelay = 100 * time.Millisecond
	stdin, err := child.StdinPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, stubFailed(command, err.Error())
	}
	s := &stub{command: command, process: child.Process, stdin: stdin, exited: make(chan struct{})}
	go func() {
		_ = child.Wait()
		close(s.exited)
		_ = stdoutSink.Close()
	}()
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit)
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "studio-sidecar", Version: version.Current}, options)
	transport := &mcp.IOTransport{Reader: &messageLines{lines: bufio.NewReader(stdout), Closer: stdout}, Writer: stdin, MaxLineLength: -1}
	if s.session, err = client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: stubProtocol}); err != nil {
		s.stop()
		return nil, stubFailed(command, strings.TrimSpace(err.Error()+". "+stderr.String()))
	}
	return s, nil
}

func stubFailed(command []string, reason string) error {
	return problem.Refuse(CodeStubFailed, "StudioMCP (%s) did not start: %s", command[0], reason).WithFix(stubFix)
}

func (s *stub) running() bool {
	select {
	case <-s.exited:
		return false
	default:
		return true
	}
}

func (s *stub) stop() {
	_ = s.stdin.Close()
	select {
	case <-s.exited:
	case <-time.After(exitLimit):
		s.kill()
	}
}

func (s *stub) kill() {
	_ = s.stdin.Close()
	_ = s.process.Kill()
	<-s.exited
}

// killUnlessItAnswers tells a hung stub from one that waits for a slow Studio.
func (s *stub) killUnlessItAnswers() {
	// A timer and not a context, because writing to a full pipe ignores that.
	killer := time.AfterFunc(answerLimit, s.kill)
	defer killer.Stop()
	_ = s.session.Ping(context.Background(), nil)
}

// messageLines passes on only JSON-RPC lines: one stray line would fail the connection.
type messageLines struct {
	io.Closer
	lines   *bufio.Reader
	pending []byte
}

func (m *messageLines) Read(into []byte) (int, error) {
	for len(m.pending) == 0 {
		line, err := m.lines.ReadBytes('\n')
		if errors.Is(err, io.ErrClosedPipe) {
			err = io.EOF
		}
		if err != nil {
			return 0, err
		}
		if bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) && json.Valid(line) {
			m.pending = line
		}
	}
	count := copy(into, m.pending)
	m.pending = m.pending[count:]
	return count, nil
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data[max(0, len(data)-stderrKept):]...)
	t.text = t.text[max(0, len(t.text)-stderrKept):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
