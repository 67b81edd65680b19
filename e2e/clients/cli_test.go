package clients_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/e2e/harness"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func status(t *testing.T, w *harness.World, id string) clients.Status {
	t.Helper()
	var overview clients.Overview
	if err := json.Unmarshal([]byte(w.MustCLI("clients", "list", id, "--json")), &overview); err != nil {
		t.Fatal(err)
	}
	return overview.Clients[0]
}

func cursorFile(w *harness.World) string { return filepath.Join(w.Home, ".cursor", "mcp.json") }

func TestAClientStartedFromTheEntryAloneReachesTheSameHub(t *testing.T) {
	t.Parallel()
	w := harness.New(t, "")
	const original = "{\n  \"mcpServers\": {}\n}\n"
	path := write(t, cursorFile(w), original)
	elsewhere := t.TempDir()
	w.Setenv("STUDIO_SIDECAR_HOME", elsewhere)
	w.State = statedir.Dir(elsewhere)
	expect(t, w.MustCLI("clients", "add", "cursor"), "Cursor is registered.", path+":\n"+`+"studio-sidecar": {`, "Backup: ", "started and listed", "Restart Cursor")

	var file struct {
		McpServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	if err := json.Unmarshal([]byte(read(t, path)), &file); err != nil {
		t.Fatal(err)
	}
	entry := file.McpServers["studio-sidecar"]
	command := exec.Command(entry.Command, entry.Args...)
	command.Env = []string{"HOME=" + w.Home}
	for name, value := range entry.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	agent := w.Connect(command, harness.AgentOptions{Name: "cursor-vscode"})
	if _, err := agent.Session.ListTools(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "Cursor shows as connected", func() bool { return status(t, w, "cursor").Connected })
	agent.Fails("unknown_tool", "roblox_call_tool", harness.Args{"name": "clients_remove"})

	w.MustCLI("clients", "remove")
	if got := read(t, path); got != original {
		t.Fatalf("adding and removing gave %q", got)
	}
	w.MustCLI("clients", "undo")
	expect(t, w.MustCLI("clients", "list", "cursor"), "registered, connected")
}

func TestFailuresNameTheCauseAndExitNonZero(t *testing.T) {
	t.Parallel()
	w := harness.New(t, "")
	fails := func(parts []string, args ...string) {
		t.Helper()
		result := w.CLI(append([]string{"clients"}, args...)...)
		if result.Code == 0 {
			t.Fatalf("%v succeeded: %s", args, result.Stdout)
		}
		expect(t, result.Stderr, parts...)
	}
	fails([]string{"cursor, vscode", "snippet"}, "add", "notepad")
	path := write(t, cursorFile(w), "{\n\n  oops")
	fails([]string{path, "line 3"}, "add", "cursor")
	fails([]string{path, "line 3"}, "remove", "cursor")
	write(t, path, `{"mcpServers": {"studio-sidecar": {"command": "/gone/studio-sidecar", "args": ["mcp", "--no-such-flag"]}}}`)
	fails([]string{"does not answer", "--no-such-flag"}, "add", "cursor")
}

func TestTheTerminalsVariablesAndProgramCountNotTheHubs(t *testing.T) {
	t.Parallel()
	w := harness.New(t, "")
	w.StartHub()
	w.Setenv("CODEX_HOME", "relative codex")
	w.MustCLI("clients", "add", "codex")

	moved := write(t, filepath.Join(w.Home, "moved", filepath.Base(w.Binaries.Sidecar)), read(t, w.Binaries.Sidecar))
	harness.Eventually(t, "the copy can be started", func() bool { return w.Command(moved, "--version").Run() == nil })
	result := w.Run(w.Command(moved, "clients", "repair", "codex"))
	expect(t, result.Stdout, "Codex is repaired.", "started and listed")
	expect(t, read(t, filepath.Join(w.Home, "relative codex", "config.toml")), "moved")
}

func TestTheCommandWaitsUntilClaudeDesktopHasQuit(t *testing.T) {
	w := harness.New(t, "")
	claude := startClaudeDesktop(t, w)
	adding := w.Start(w.Sidecar("clients", "add", "claude-desktop"))
	harness.Eventually(t, "it asks to quit", func() bool { return strings.Contains(adding.Stderr.String(), "Quit Claude Desktop") })
	if waiting := status(t, w, "claude-desktop"); !waiting.Waiting || waiting.State == clients.Registered {
		t.Fatalf("while it runs: %+v", waiting)
	}
	claude.Kill()
	<-adding.Exited
	expect(t, adding.Stdout.String(), "Claude Desktop is registered.")
}

// startClaudeDesktop runs a stand-in under Claude Desktop's name. Every hub on the machine sees it, so its tests are not parallel.
func startClaudeDesktop(t *testing.T, w *harness.World) *harness.Process {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in has no Windows name")
	}
	standIn := write(t, filepath.Join(w.Home, "claude-desktop"), read(t, w.Binaries.Simulator))
	return w.Start(w.Command(standIn, "cloud", "--port", strconv.Itoa(harness.FreePort(t))))
}
