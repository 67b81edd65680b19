package clients_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"

	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/problem"
)

const (
	oldKey        = "oldKey+0123456789/abcdef"
	originalEntry = `"studio-sidecar": {"command": "npx", "args": ["-y", "@gjlmotea/studio-sidecar-mcp"], "env": {
		"ROBLOX_API_KEY": "` + oldKey + `", "ROBLOX_CREATOR_USER_ID": "42", "ROBLOX_UPLOAD_ROOT": "<folder>"}, "autoApprove": ["a"]}`
	builtInEntry = `"Roblox_Studio": {"command": "cmd.exe", "args": ["/c", "%LOCALAPPDATA%\\Roblox\\mcp.bat"]}`
)

// keepsSecret requires that no part of a key is in the results or in anything that we stored.
func (d *desk) keepsSecret(key string, results ...clients.Result) {
	d.Helper()
	if everything := fmt.Sprint(results, d.files(string(d.state))); strings.Contains(everything, key[:12]) {
		d.Fatalf("the key leaked")
	}
}

func TestTheOriginalIsReplacedAndItsKeyMovesToTheKeychain(t *testing.T) {
	d := newDesk(t, "linux")
	d.write(cursorFile, `{"mcpServers": {`+originalEntry+`}}`)
	d.equal(d.is("cursor", clients.NeedsRepair).Original, true)
	preview := named("cursor")
	preview.DryRun = true
	previewed := d.succeeds(d.try(preview), nil)
	d.equal([]any{d.key, len(d.started), strings.Contains(d.read(cursorFile), oldKey)}, []any{"", 0, true})

	result := d.add("cursor")
	d.equal(result.Files[0].Diff(), previewed.Files[0].Diff())
	d.equal(d.key, oldKey)
	d.equal(d.value(cursorFile, "mcpServers", "studio-sidecar"), map[string]any{
		"command": d.machine.Program, "args": []any{"mcp"}, "env": map[string]any{"ROBLOX_CREATOR_USER_ID": "42"}, "autoApprove": []any{"a"},
	})
	d.keepsSecret(oldKey, result)

	undone := d.undo("cursor")
	d.contains(strings.Join(undone.Notes, " "), "ROBLOX_API_KEY is not put back")
	d.equal(d.value(cursorFile, "mcpServers", "studio-sidecar", "command"), "npx")
	d.equal(d.value(cursorFile, "mcpServers", "studio-sidecar", "env", "ROBLOX_API_KEY"), nil)
}

func TestEntriesAreRecognisedByWhatTheyStart(t *testing.T) {
	d := newDesk(t, "linux")
	d.write("renamed/package.json", `{"name": "@gjlmotea/studio-sidecar-mcp"}`)
	for line, want := range map[string]string{
		`"cmd", "/c", "npx -y @gjlmotea/studio-sidecar-mcp@latest"`:           "original",
		`"node", "C:\\src\\studio-sidecar-mcp\\dist\\index.js"`:               "original",
		fmt.Sprintf(`"node", %q`, d.path("renamed/dist/index.js")):            "original",
		`"/Applications/RobloxStudio.app/Contents/MacOS/StudioMCP"`:           "built-in",
		`"cmd.exe", "/c", "cd /d %LOCALAPPDATA%\\Roblox && .\\mcp.bat"`:       "built-in",
		`"wine", "C:\\Versions\\version-1\\StudioMCP.exe"`:                    "built-in",
		`"npx", "server-filesystem", "/src/studio-sidecar-mcp", "/StudioMCP"`: "",
		`"node", "/src/other/dist/index.js"`:                                  "",
		`"cmd", "/c", "C:\\tools\\mcp.bat"`:                                   "",
	} {
		d.write(".config/opencode/opencode.json", `{"mcp": {"any": {"command": [`+line+`]}}}`)
		status := d.status("opencode")
		if status.Original != (want == "original") || status.BuiltIn != (want == "built-in") {
			t.Errorf("%s: want %q, got %+v", line, want, status)
		}
	}
}

func TestAPlaceholderIsNotAKey(t *testing.T) {
	for placeholder, stays := range map[string]bool{"${input:roblox-api-key}": true, "$ROBLOX_KEY": true, "{env:KEY}": true, "<your key>": false} {
		d := newDesk(t, "linux")
		d.keychain = errors.New("the keychain is not needed")
		d.write(vscodeFile, `{"servers": {`+strings.Replace(originalEntry, oldKey, placeholder, 1)+`}}`)
		d.add("vscode")
		d.equal(strings.Contains(d.read(vscodeFile), placeholder), stays)
	}
}

func TestADifferentStoredKeyIsReplacedOnlyWhenThePersonAgrees(t *testing.T) {
	for answer, want := range map[string]string{"keep": "stored", "replace": oldKey} {
		d := newDesk(t, "linux")
		text := `{"mcpServers": {` + originalEntry + `}}`
		d.write(cursorFile, text)
		d.keychain = problem.New("no_keychain", "There is no keychain.")
		d.refuses("no_keychain", named("cursor"))
		d.key, d.keychain = "stored", nil
		d.refuses(clients.CodeKeyConflict, named("cursor"))
		d.equal([]string{d.key, d.read(cursorFile)}, []string{"stored", text})

		in := named("cursor")
		in.Key = answer
		d.succeeds(d.try(in), nil)
		d.equal([]any{d.key, strings.Contains(d.read(cursorFile), oldKey)}, []any{want, false})
	}
}

func TestBackupsArePrivateAndHoldNoRobloxKeyOfAnyEntry(t *testing.T) {
	shaped := strings.Repeat("Ab1+", 12) + "ZXlK" + strings.Repeat("aGJH", 40)
	for _, other := range []string{
		`env = { ROBLOX_OPEN_CLOUD_API_KEY = 'KEY' }`, `args = ["--roblox-api-key", "KEY"]`, `args = ["RBX_TOKEN=KEY"]`,
		`# ROBLOX_API_KEY = "KEY"`, `history = "İ add -e ROBLOX_API_KEY=\"KEY\""`, `env.ANYTHING = "` + shaped + `"`,
	} {
		d := newDesk(t, "linux")
		text := "[mcp_servers.other]\n" + strings.NewReplacer("'KEY", "'"+oldKey, `"KEY`, `"`+oldKey, "=KEY", "="+oldKey).Replace(other) + "\n"
		d.write(codexFile, text)
		result := d.add("codex")
		d.keepsSecret(oldKey, result)
		d.keepsSecret(shaped, result)
		backup, err := os.Stat(result.Files[0].Backup)
		d.must(err)
		d.equal(backup.Mode() == fs.FileMode(0o600) || runtime.GOOS == "windows", true)
		d.undo("codex")
		d.equal(d.read(codexFile), text)
	}
}

func TestABackupWithNoKeyInItIsAnExactCopy(t *testing.T) {
	d := newDesk(t, "linux")
	const text = `{"inputs": [{"id": "roblox-api-key", "description": "Roblox key"}], "servers": {"a": {
		"env": {"ROBLOX_API_KEY": "${input:roblox-api-key}", "RBX_TOKEN": "", "command": "x"}, "pass": ["ROBLOX_API_KEY", "another"]}}}`
	d.write(vscodeFile, text)
	backup, err := os.ReadFile(d.add("vscode").Files[0].Backup)
	d.must(err)
	d.equal(string(backup), text)
}

func TestStudiosOwnEntryStaysUntilThePersonChoosesSidecarAlone(t *testing.T) {
	d := newDesk(t, "linux")
	d.write(cursorFile, `{"mcpServers": {`+builtInEntry+`}}`)
	d.write(claudeFile, `{"projects": {"/game": {"mcpServers": {`+builtInEntry+`}}}}`)
	d.write(zedFile, "{}")
	d.add("cursor")
	d.add("claude-code")
	beside := d.read(cursorFile)
	d.contains(beside, builtInEntry)
	overview, err := d.service().Overview()
	d.must(err)
	d.contains(overview.Uncovered, "Claude Code, Cursor", "do not cover")

	d.succeeds(d.try(clients.AddInput{Alone: true}), nil)
	overview, err = d.service().Overview()
	d.must(err)
	d.equal(overview.Uncovered, "")
	d.is("zed", clients.NotRegistered)
	d.undo("cursor")
	d.equal(d.read(cursorFile), beside)
}

func TestWhatThePersonAddedSurvivesARepair(t *testing.T) {
	d := newDesk(t, "linux")
	d.machine.Env["STUDIO_SIDECAR_HOME"] = "/state"
	d.add("cursor")
	d.edit(cursorFile, `"mcp"]`, `"mcp", "--place", "1"] /* mine */`)
	d.edit(cursorFile, `"env": {`, `"env": {"ROBLOX_API_KEY": "`+oldKey+`", "MINE": "x",`)
	before, program := d.read(cursorFile), d.machine.Program
	d.moveProgram("moved")
	d.contains(d.is("cursor", clients.NeedsRepair).Reason, "not there")
	result := d.add("cursor")
	d.equal(d.read(cursorFile), strings.Replace(before, fmt.Sprintf("%q", program), fmt.Sprintf("%q", d.machine.Program), 1))
	d.contains(result.Files[0].Diff(), fmt.Sprintf(" \"studio-sidecar\": {\n-  \"command\": %q,\n+  \"command\": %q,\n", program, d.machine.Program), "MINE")
	d.equal(d.started[1], clients.Launch{Line: []string{d.machine.Program, "mcp", "--place", "1"}, Env: []string{"MINE=x", "STUDIO_SIDECAR_HOME=/state"}})
	d.keepsSecret(oldKey, result)

	// After a change elsewhere in the file only the entry goes back, and its key stays.
	d.write(cursorFile, "// later\n"+d.read(cursorFile))
	d.undo("")
	d.equal(d.read(cursorFile), "// later\n"+before)
}

func TestTheUsualStateFolderIsNotSpeltOut(t *testing.T) {
	d := newDesk(t, "linux")
	d.machine.Env["STUDIO_SIDECAR_HOME"] = d.path(".studio-sidecar")
	d.add("cursor")
	d.equal(d.value(cursorFile, "mcpServers", "studio-sidecar", "env"), nil)
}

func TestUndoDoesNotOverwriteALaterEditOfTheEntry(t *testing.T) {
	d := newDesk(t, "linux")
	d.add("cursor")
	d.edit(cursorFile, `"mcp"]`, `"mcp", "--read-only"]`)
	report, err := d.service().Undo(t.Context(), &d.call, clients.Request{ID: "cursor"})
	d.must(err)
	d.equal(report.Results[0].Problem.Code, "changed_since")
	d.contains(d.read(cursorFile), "--read-only")
}

func TestOnlyTheLastTenBackupsAreKept(t *testing.T) {
	d := newDesk(t, "linux")
	d.write(cursorFile, "{}")
	for range 7 {
		d.add("cursor")
		d.remove("cursor")
	}
	d.equal(len(d.files(d.state.Path("client-backups"))), 10)
}
