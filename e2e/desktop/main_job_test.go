package desktop_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

// commandInEntry reads our entry as Cursor does, and passes on nothing of the test's environment but the home.
func commandInEntry(t *testing.T, w *harness.World, path string) *exec.Cmd {
	t.Helper()
	var file struct {
		McpServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	entry := file.McpServers["studio-sidecar"]
	command := exec.Command(entry.Command, entry.Args...)
	command.Env = []string{"HOME=" + w.Home}
	for name, value := range entry.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// The window's screenshot in the README is the one that this test saves.
func TestMainJobFromTheRealWindow(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	w.AutoStart = true
	desktop := gui.StartDesktop(t, w)
	studio := w.Studio(demoPlace, "--game", "demo", "--name", "Coin Rush")
	w.Studio(1357924680, "--name", "Lobby")
	cursor := filepath.Join(w.Home, ".cursor")
	if err := os.Mkdir(cursor, 0o700); err != nil {
		t.Fatal(err)
	}

	t.Log("opening the app brings up the window and the tray, which list the open Studios")
	w.MustCLI("config", "set", "checklist", "false")
	w.MustCLI("quit")
	desktop.Launch()
	window := desktop.Window()
	for _, name := range []string{"Coin Rush", "Lobby"} {
		window.See(name)
		desktop.TrayShows(name)
	}

	t.Log("one click registers a client")
	window.Click("Register Cursor")
	window.See("Restart Cursor")
	agent := w.Connect(commandInEntry(t, w, filepath.Join(cursor, "mcp.json")), harness.AgentOptions{Name: "Cursor"})
	window.Click("Dismiss the result for Cursor")

	t.Log("its Luau runs once the window allows it")
	reply := askToRun(t, agent, "workspace.Gravity = 120\nreturn `Gravity in {game.PlaceId} is {workspace.Gravity}`")
	window.See("Cursor asks: Run Luau")
	desktop.Notified("Cursor needs your approval")
	if gravity := studio.Luau("return tostring(workspace.Gravity)"); gravity == "120" {
		t.Fatal("it ran before it was allowed")
	}
	window.Find("Allow")
	window.Screenshot("window-home")
	window.Click("Allow")
	if text := reply().Text; !strings.Contains(text, "Gravity in 4815162342 is 120") {
		t.Fatalf("the agent was told %s", text)
	}
	window.See("2 places connected")

	t.Log("and its extraction once the tray does")
	const source = "-- héllo\r\nprint('\\0')\t\n"
	studio.Luau(`local s = Instance.new("Script"); s.Name = "Exact"; s.Source = "-- héllo\r\nprint('\\0')\t\n"; s.Parent = game:GetService("ServerScriptService")`)
	out := filepath.Join(w.Home, "snapshot")
	reply = ask(t, agent, "roblox_extract_place", harness.Args{"placeId": demoPlace, "outDir": out})
	desktop.ClickTray("> Allow")
	if extracted := reply(); extracted.IsError {
		t.Fatal(extracted.Text)
	}
	if got, err := os.ReadFile(filepath.Join(out, "src", "ServerScriptService", "Exact.server.luau")); string(got) != source {
		t.Errorf("extracted %q (%v)", got, err)
	}
}
