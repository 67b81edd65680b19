//go:build unix

package gate_test

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"studio-sidecar/e2e/harness"
)

// atTerminal runs a command in a real terminal, and types once the prompt shows.
func atTerminal(t *testing.T, w *harness.World, prompt, typed string, arguments ...string) (screen string, exitCode int) {
	t.Helper()
	command := w.Sidecar(arguments...)
	terminal, err := pty.Start(command)
	harness.Check(t, err)
	defer terminal.Close()
	var shown harness.Output
	read := make(chan struct{})
	go func() {
		defer close(read)
		_, _ = io.Copy(&shown, terminal)
	}()
	harness.Eventually(t, "the prompt shows", func() bool { return strings.Contains(shown.String(), prompt) })
	_, err = terminal.WriteString(typed)
	harness.Check(t, err)
	_ = command.Wait()
	<-read
	return shown.String(), command.ProcessState.ExitCode()
}

func TestTheTerminalPrompt(t *testing.T) {
	t.Parallel()
	w, studio, _ := developing(t)
	call := []string{"call", "roblox_luau_safe", `{"placeId":1001,"code":"workspace:SetAttribute('Runs', 1) -- \u001b[8m"}`}
	for name, typed := range map[string]string{"Enter": "\n", "no": "n\n", "a stray word": "yeah\n", "Ctrl+D": "\x04", "Ctrl+C": "\x03"} {
		screen, code := atTerminal(t, w, "Allow? [y/N]", typed, call...)
		holds(t, screen, "workspace:SetAttribute('Runs', 1)", "place 1001")
		equal(t, "the code steers the terminal", strings.Contains(screen, "\x1b[8m"), false)
		equal(t, "it succeeds after "+name, code == 0, false)
	}
	equal(t, "runs", runs(studio), "0")

	t.Log("the person at a terminal is asked there, even with the window open")
	w.Person()
	_, code := atTerminal(t, w, "Allow? [y/N]", " Y\n", call...)
	equal(t, "exit code", code, 0)
	equal(t, "runs", runs(studio), "1")
	screen, _ := atTerminal(t, w, "Answer:", "Dark Green\n", "call", "roblox_ask_person", `{"question":"Which?","suggestions":["Red"]}`)
	holds(t, screen, "1. Red", `"answer": "Dark Green"`)
}
