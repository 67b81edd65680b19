package clients_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/problem"
)

func TestEveryClientsFileIsWhereItLooksOnEverySystem(t *testing.T) {
	for goos, folders := range map[string]struct{ app, zed string }{
		"windows": {"AppData/Roaming", "AppData/Roaming/Zed"},
		"darwin":  {"Library/Application Support", ".config/zed"},
		"linux":   {".config", ".config/zed"},
	} {
		want := map[string][2]string{
			"claude-desktop": {folders.app + "/Claude/claude_desktop_config.json", "mcpServers"},
			"claude-code":    {".claude.json", "mcpServers"},
			"cursor":         {".cursor/mcp.json", "mcpServers"},
			"vscode":         {folders.app + "/Code/User/mcp.json", "servers"},
			"codex":          {".codex/config.toml", "mcp_servers"},
			"gemini":         {".gemini/settings.json", "mcpServers"},
			"windsurf":       {".codeium/windsurf/mcp_config.json", "mcpServers"},
			"zed":            {folders.zed + "/settings.json", "context_servers"},
			"cline":          {".cline/data/settings/cline_mcp_settings.json", "mcpServers"},
			"opencode":       {".config/opencode/opencode.json", "mcp"},
			"antigravity":    {".gemini/config/mcp_config.json", "mcpServers"},
		}
		d := newDesk(t, goos)
		for _, id := range clients.IDs() {
			entry := map[string]any{"command": d.machine.Program, "args": []any{"mcp"}}
			switch id {
			case "claude-code", "vscode":
				entry["type"] = "stdio"
			case "opencode":
				entry = map[string]any{"type": "local", "command": []any{d.machine.Program, "mcp"}, "enabled": true}
			}
			d.add(id)
			d.is(id, clients.Registered)
			d.equal(d.value(want[id][0], want[id][1], "studio-sidecar"), entry)
			d.remove(id)
			left, err := os.ReadDir(d.machine.Home)
			d.must(err)
			d.equal(len(left), 0)
		}
	}
}

func TestVariablesMoveAClientsFileAndTheWindowRemembersWhere(t *testing.T) {
	for _, test := range []struct{ id, variable, file string }{
		{"codex", "CODEX_HOME", "moved/config.toml"},
		{"claude-code", "CLAUDE_CONFIG_DIR", "moved/.claude.json"},
		{"gemini", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"},
		{"opencode", "XDG_CONFIG_HOME", "moved/opencode/opencode.json"},
		{"cline", "CLINE_DIR", "moved/data/settings/cline_mcp_settings.json"},
		{"cline", "CLINE_DATA_DIR", "moved/settings/cline_mcp_settings.json"},
		{"cline", "CLINE_MCP_SETTINGS_PATH", "moved"},
	} {
		d, in := newDesk(t, "linux"), named(test.id)
		in.From = &clients.Surroundings{Program: d.machine.Program, Home: d.machine.Home, Env: map[string]string{test.variable: d.path("moved")}}
		d.succeeds(d.try(in), nil)
		d.equal(slices.Collect(maps.Keys(d.files(d.machine.Home))), []string{test.file})
		d.equal(d.is(test.id, clients.Registered).Files[0].Path, d.path(test.file))
	}
}

func TestEveryCopyOfAClientsFileIsWritten(t *testing.T) {
	for id, names := range map[string][]string{
		"vscode":      {vscodeFile, ".config/Code - Insiders/User/mcp.json"},
		"windsurf":    {".codeium/windsurf/mcp_config.json", ".config/devin/mcp_config.json"},
		"antigravity": {".gemini/config/mcp_config.json", ".gemini/antigravity/mcp_config.json"},
		"cline": {
			".cline/data/settings/cline_mcp_settings.json",
			".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
		},
	} {
		d := newDesk(t, "linux")
		d.write(names[0], "{}")
		d.add(id)
		d.write(names[1], "{}")
		d.contains(d.is(id, clients.NeedsRepair).Reason, d.path(names[1]))
		d.add(id)
		d.equal(len(d.remove(id).Files), 2)
	}
}

func TestThePackagedClaudeDesktopsOwnCopyIsWritten(t *testing.T) {
	const ordinary = "AppData/Roaming/Claude/claude_desktop_config.json"
	const packaged = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/"
	d := newDesk(t, "windows")
	d.write(ordinary, "{}")
	d.write(packaged+"Cookies", "")
	// A new copy in the package would hide the ordinary file from the app.
	d.equal(len(d.add("claude-desktop").Files), 1)
	d.remove("claude-desktop")

	d.write(packaged+"claude_desktop_config.json", "{}")
	written := d.add("claude-desktop").Files
	d.equal([]string{written[0].Path, written[1].Path}, []string{d.path(ordinary), d.path(packaged + "claude_desktop_config.json")})
}

func TestThePathIsOneStringAndWindowsSpellingsOfItAreEqual(t *testing.T) {
	d := newDesk(t, "windows")
	d.moveProgram("Program Files (x86)/Studio Sidecar.app")
	d.add("cursor")
	d.equal(d.started[0].Line, []string{d.machine.Program, "mcp"})
	respelt := strings.ToUpper(strings.NewReplacer("/", `\\`, `\`, "/").Replace(d.machine.Program))
	d.write(cursorFile, `{"mcpServers": {"studio-sidecar": {"command": "`+respelt+`", "args": ["mcp"]}}}`)
	d.is("cursor", clients.Registered)
}

func TestVSCodeProfilesAreOptInAndAMissingProgramIsFlagged(t *testing.T) {
	const profile = ".config/Code/User/profiles/-5a1/mcp.json"
	d := newDesk(t, "linux")
	d.write(profile, "{}")
	d.write(".config/Code/User/globalStorage/storage.json", `{"userDataProfiles": [{"location": "-5a1", "name": "Roblox"}]}`)
	d.add("vscode")
	d.equal(d.read(profile), "{}")
	d.equal(d.is("vscode", clients.Registered).Files[1].Label, "Profile Roblox")

	in := named("vscode")
	in.File = "roblox"
	d.succeeds(d.try(in), nil)
	d.equal(d.status("vscode").Files[1].State, clients.Registered)
	d.write(profile, `{"servers": {"studio-sidecar": {"command": "C:\\Synced\\studio-sidecar.exe", "args": ["mcp"]}}}`)
	d.contains(d.is("vscode", clients.NeedsRepair).Reason, `C:\Synced\studio-sidecar.exe, which is not there`)
	d.add("vscode")
	d.is("vscode", clients.Registered)
}

func TestATemporaryPathIsNeverRegistered(t *testing.T) {
	d := newDesk(t, "darwin")
	lasting := d.machine.Program
	refused := func(fix string) {
		t.Helper()
		_, err := d.service().Add(t.Context(), &d.call, clients.AddInput{Request: clients.Request{ID: "cursor", DryRun: true}})
		d.equal(problem.Has(err, "temporary_path"), true)
		d.contains(err.Error(), fix)
	}
	for program, fix := range map[string]string{
		"/private/var/folders/x/T/AppTranslocation/1F/d/Studio Sidecar.app/Contents/MacOS/studio-sidecar": "Applications",
		"/Volumes/Studio Sidecar/Studio Sidecar.app/Contents/MacOS/studio-sidecar":                        "Applications",
		"/tmp/go-build123/b001/exe/studio-sidecar":                                                        "go run ./build bin",
		"/home/x/.cache/go-build/3f/3f0a-d/studio-sidecar":                                                "go run ./build bin",
		`C:\Users\x\AppData\Local\Temp\Temp1_sidecar.zip\studio-sidecar.exe`:                              "Extract",
		`C:\Users\x\AppData\Local\Temp\Rar$EXa1.2\studio-sidecar.exe`:                                     "Extract",
	} {
		d.machine.Program = program
		refused(fix)
	}
	// The temporary folder will do for a home that is in it too, as in every other test, but not for a real one.
	d.machine.Program, d.machine.Home = lasting, "/no/such/home"
	refused("Move Studio Sidecar")
}

func TestAProjectsFileIsWrittenOnlyWhenAsked(t *testing.T) {
	d := newDesk(t, "linux")
	d.write("game/default.project.json", "{}")
	in := named("vscode")
	d.call.Caller.Dir, in.Project = d.path("game"), "."
	d.succeeds(d.try(in), nil)
	d.equal(d.value("game/.vscode/mcp.json", "servers", "studio-sidecar", "type"), "stdio")
	d.equal(d.remove("vscode").Action, clients.Unchanged)
	d.equal(d.status("vscode").Files[1].State, clients.Registered)
	d.succeeds(d.service().Remove(t.Context(), &d.call, in.Request))
	d.equal(d.files(d.machine.Home), map[string]string{"game/default.project.json": "{}"})
}

func TestOpencodeGetsOneEntryInItsTwoFiles(t *testing.T) {
	d := newDesk(t, "linux")
	d.write(".config/opencode/opencode.jsonc", "{}")
	d.add("opencode")
	d.write(".config/opencode/opencode.json", "{}")
	d.equal(d.add("opencode").Action, clients.Unchanged)
}

func TestConnectedClientsAreMatchedByTheNamesTheyGive(t *testing.T) {
	d := newDesk(t, "linux")
	for _, name := range []string{"cursor-vscode", "claude-ai", "my-script"} {
		d.callers = append(d.callers, catalog.Caller{Face: catalog.FaceMCP, Client: name})
	}
	overview, err := d.service().Overview()
	d.must(err)
	for _, client := range overview.Clients {
		d.equal(client.Connected, client.ID == "cursor" || client.ID == "claude-desktop")
	}
	d.equal(overview.Others, []string{"my-script"})
}
