package harness

import (
	"context"
	"encoding/json"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/problem"
)

// Args are a tool's arguments.
type Args = map[string]any

// Agent is an MCP client of "studio-sidecar mcp".
type Agent struct {
	Session *mcp.ClientSession
	Command *exec.Cmd
	t       T
}

// AgentOptions describe a client other than the plain one.
type AgentOptions struct {
	Name string
	// Protocol is the MCP version to speak; empty is the newest.
	Protocol string
	Client   *mcp.ClientOptions
	// Roots are the URIs of its workspace folders.
	Roots []string
}

// Agent starts "studio-sidecar mcp" with these flags and connects to it.
func (w *World) Agent(flags ...string) *Agent {
	w.T.Helper()
	return w.Connect(w.Sidecar(append([]string{"mcp"}, flags...)...), AgentOptions{Name: "test-agent"})
}

// Connect starts an MCP server and connects to it.
func (w *World) Connect(command *exec.Cmd, options AgentOptions) *Agent {
	w.T.Helper()
	var stderr Output
	command.Stderr = &stderr
	client := mcp.NewClient(&mcp.Implementation{Name: options.Name, Version: "1"}, options.Client)
	for _, uri := range options.Roots {
		client.AddRoots(&mcp.Root{URI: uri}) //nolint:staticcheck // Clients still use them.
	}
	session, err := client.Connect(w.T.Context(), &mcp.CommandTransport{Command: command}, &mcp.ClientSessionOptions{ProtocolVersion: options.Protocol})
	if err != nil {
		w.T.Fatalf("connecting over MCP: %v\n%s", err, stderr.String())
	}
	w.T.Cleanup(func() {
		_ = session.Close()
		w.failOnCrash(stderr.String())
	})
	return &Agent{Session: session, Command: command, t: w.T}
}

// Reply is a tool's result.
type Reply struct {
	Text    string
	IsError bool
	Result  *mcp.CallToolResult
}

// Problem reads the reply as a failure. Its code is empty when it is none.
func (r Reply) Problem() (p problem.Problem) {
	_ = json.Unmarshal([]byte(r.Text), &p)
	return p
}

// Try calls a tool and follows it while it is pending. It may be used from any goroutine.
func (a *Agent) Try(ctx context.Context, name string, args any) (Reply, error) {
	for {
		result, err := a.Session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
		if err != nil {
			return Reply{}, err
		}
		// Studio's own capture answers with a picture alone.
		text, ok := result.Content[0].(*mcp.TextContent)
		if !ok {
			text = &mcp.TextContent{}
		}
		var pending struct{ Status, JobID string }
		if json.Unmarshal([]byte(text.Text), &pending) != nil || pending.Status != "pending" {
			return Reply{Text: text.Text, IsError: result.IsError, Result: result}, nil
		}
		name, args = "roblox_wait", Args{"jobId": pending.JobID}
	}
}

// Call is Try on the test's goroutine.
func (a *Agent) Call(name string, args any) Reply {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), 4*Patience)
	defer cancel()
	reply, err := a.Try(ctx, name, args)
	if err != nil {
		a.t.Fatalf("%s: %v", name, err)
	}
	return reply
}

// Must calls a tool, requires that it is no error, and decodes its result.
func Must[Out any](a *Agent, name string, args any) (out Out) {
	a.t.Helper()
	reply := a.Call(name, args)
	if err := json.Unmarshal([]byte(reply.Text), &out); reply.IsError || err != nil {
		a.t.Fatalf("%s: %.2000s (%v)", name, reply.Text, err)
	}
	return out
}

// Fails calls a tool and requires a failure with this code.
func (a *Agent) Fails(code, name string, args any) problem.Problem {
	a.t.Helper()
	reply := a.Call(name, args)
	if !reply.IsError || reply.Problem().Code != code {
		a.t.Fatalf("%s: want the problem %q, got %.2000s", name, code, reply.Text)
	}
	return reply.Problem()
}
