package clients_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/backend/clients"
	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

const withBuiltIn = `{
  "mcpServers": {
    "Roblox_Studio": {"command": "/Applications/RobloxStudio.app/Contents/MacOS/StudioMCP"}
  }
}`

func TestClientsScreen(t *testing.T) {
	w := harness.New(t, "")
	cursor := write(t, cursorFile(w), withBuiltIn)
	write(t, filepath.Join(w.Home, ".codex", "config.toml"), "model = 'x'\ncwd = \"C:\\Users\"\n")
	write(t, filepath.Join(w.Home, ".claude.json"), `{"mcpServers": {"studio-sidecar": {"command": "/old <b>place/studio-sidecar", "args": ["mcp"]}}}`)
	write(t, filepath.Join(w.Home, ".gemini", "settings.json"), "")
	page := gui.OpenPage(w, "clients")
	page.See("line 2")
	page.See("/old <b>place/studio-sidecar, which is not there")
	page.See("Pause, approvals and undo do not cover Studio’s own entry in Cursor")
	page.Check("clients")

	page.Click("Details of Claude Code")
	page.See("What would change")
	page.Check("clients-details")
	project := t.TempDir()
	page.WillPick(project)
	page.Click("Register in a project…")
	page.See("keep it out of what you share")
	expect(t, read(t, filepath.Join(project, ".mcp.json")), "studio-sidecar")
	page.Click("Close")

	page.Click("Register Cursor")
	page.See("Restart Cursor")
	expect(t, read(t, cursor), "studio-sidecar", "Roblox_Studio")
	page.Check("clients-registered")
	page.Click("Undo the change to Cursor")
	page.See("is undone")
	if got := read(t, cursor); got != withBuiltIn {
		t.Fatalf("after undo: %s", got)
	}

	page.Click("Register all")
	page.See("Gemini CLI is registered")
	page.See("Correct that line")
	page.Click("Copy entry")
	page.See("Copied")
	expect(t, page.Clipboard(), `"studio-sidecar"`)

	page.Click("Home")
	page.See("Some calls can go round Sidecar")
	page.Check("clients-home")
	page.Click("Use Sidecar alone, so that pause covers every call")
	page.SeeNo("do not cover")
	if strings.Contains(read(t, cursor), "Roblox_Studio") {
		t.Fatal("Studio's own entry is still there")
	}

	write(t, cursor, "{}")
	page.See("The client may have dropped it")
}

func TestTheScreenWaitsForClaudeDesktopToQuit(t *testing.T) {
	w := harness.New(t, "")
	page := gui.OpenPage(w, "clients")
	claude := startClaudeDesktop(t, w)
	page.Click("Register Claude Desktop")
	page.Click("Stop waiting")
	page.See("would overwrite the change.")
	page.Click("Register Claude Desktop")
	page.See("Quit Claude Desktop to go on")
	claude.Kill()
	page.See("Claude Desktop is registered")
}

func TestTrayMenu(t *testing.T) {
	w := harness.New(t, "")
	cursor := write(t, cursorFile(w), withBuiltIn)
	desktop := gui.StartDesktop(t, w)
	w.StartHub()
	desktop.ClickTray("Cursor: not registered > Register")
	desktop.Notified("Cursor is registered. Restart Cursor")
	desktop.ClickTray("Pause does not cover Cursor > Use Sidecar alone")
	harness.Eventually(t, "the warning goes", func() bool {
		menu := desktop.TrayMenu()
		return strings.Contains(menu, "Quit") && !strings.Contains(menu, "does not cover")
	})
	write(t, cursor, "{}")
	desktop.ClickTray("Cursor: needs repair > Repair")
	desktop.Notified("Cursor is repaired.")
	desktop.ClickTray("Cursor: registered > Remove")
	desktop.Notified("removed from Cursor")
	if got := status(t, w, "cursor"); got.State != clients.NotRegistered || read(t, cursor) != "{}" {
		t.Fatalf("after removing: %+v", got)
	}
}

func TestOneClickInTheRealWindowRegisters(t *testing.T) {
	w := harness.New(t, "")
	cursor := write(t, cursorFile(w), "")
	desktop := gui.StartDesktop(t, w)
	w.StartHub()
	desktop.Launch("--screen", "clients")
	window := desktop.Window()
	window.Click("Register Cursor")
	window.See("Restart Cursor")
	window.Screenshot("clients-window")
	if entry := read(t, cursor); !strings.Contains(entry, `"mcp"`) || strings.Contains(entry, "studio-sidecar-window") {
		t.Fatalf("the entry does not start the light build: %s", entry)
	}
}

func TestTheOriginalsKeyMovesToTheRealKeychain(t *testing.T) {
	w := harness.New(t, "")
	gui.StartDesktop(t, w)
	useOriginal := func(key string) string {
		return write(t, cursorFile(w), `{"mcpServers": {"studio-sidecar": {
			"command": "npx", "args": ["-y", "@gjlmotea/studio-sidecar-mcp"], "env": {"ROBLOX_API_KEY": "`+key+`"}}}}`)
	}
	const first, second = "secret-one-0123456789", "secret-two-0123456789"
	cursor := useOriginal(first)
	said := w.MustCLI("clients", "add", "cursor")
	useOriginal(first)
	said += w.MustCLI("clients", "add", "cursor")

	useOriginal(second)
	conflict := w.CLI("clients", "add", "cursor", "--yes")
	expect(t, conflict.Stderr, "different API key", "--key replace")
	expect(t, read(t, cursor), second)
	page := gui.OpenPage(w, "clients")
	page.Click("Repair Cursor")
	page.See("different API key")
	page.Check("clients-key")
	page.Click("Use the old entry’s key")
	page.See("The API key is out of the file")

	// The same key is no conflict, which shows that it is the stored one now.
	useOriginal(second)
	said += conflict.Stdout + w.MustCLI("clients", "add", "cursor")
	hub := w.StartHub()
	w.MustCLI("quit")
	<-hub.Exited
	err := filepath.WalkDir(w.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(said+read(t, path), "secret-") {
			t.Errorf("a key is in the output or in %s", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
