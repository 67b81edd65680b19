package clients

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/version"
	"studio-sidecar/platform/launch"
)

// handshakeWait is as long as the most patient clients give a server to start.
const handshakeWait = 30 * time.Second

// checkerName is how the handshake introduces itself, so that it is not shown as a client.
const checkerName = "Registration check"

// Launch is a command as a client would start it.
type Launch struct {
	Line []string
	// Env holds the entry's NAME=value pairs.
	Env []string
}

func (d dialect) launch(entry textedit.Table) Launch {
	started := Launch{Line: commandLine(entry)}
	variables := d.variables(entry)
	for _, name := range textedit.Keys(variables) {
		if value := fmt.Sprint(variables[name]); name != keyVariable && !isPlaceholder(value) {
			started.Env = append(started.Env, name+"="+value)
		}
	}
	return started
}

// Handshake starts a server, speaks MCP with it and counts its tools.
func Handshake(ctx context.Context, started Launch) (tools int, err error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeWait)
	defer cancel()
	command := exec.CommandContext(ctx, started.Line[0], started.Line[1:]...)
	// A client has none of our variables unless the entry gives them.
	login := slices.DeleteFunc(launch.LoginEnv(os.Environ()), func(pair string) bool { return strings.HasPrefix(pair, "STUDIO_SIDECAR_") })
	command.Env = slices.Concat(login, started.Env)
	var complaints bytes.Buffer
	command.Stderr, command.WaitDelay = &complaints, time.Second
	launch.Hidden(command)

	if tools, err = countTools(ctx, command); err != nil {
		cause := err.Error()
		if command.ProcessState != nil && complaints.Len() > 0 {
			cause, _, _ = strings.Cut(strings.TrimSpace(complaints.String()), "\n")
		}
		return 0, problem.New("handshake_failed", "The entry is in place, but its command does not answer: %s.", strings.TrimSuffix(cause, ".")).
			WithFix("Check any arguments that you added to it, or remove the entry and register again.")
	}
	return tools, nil
}

func countTools(ctx context.Context, command *exec.Cmd) (int, error) {
	checker := mcp.NewClient(&mcp.Implementation{Name: checkerName, Version: version.Current}, nil)
	session, err := checker.Connect(ctx, &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		return 0, err
	}
	defer session.Close()
	listed, err := session.ListTools(ctx, nil)
	if err != nil {
		return 0, err
	}
	return len(listed.Tools), nil
}
