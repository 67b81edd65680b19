package clients

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"studio-sidecar/backend/problem"
)

// client is one row of the table: everything that differs between AI clients.
type client struct {
	id, name string
	// locate lists the person's own files, and says whether their folders show that the client is installed.
	locate func(Machine) (targets []target, installed bool)
	// app and command are further proof of that: a macOS bundle, and a program on the PATH.
	app, command string
	// projectFile is relative to a project's folder, if the client reads one.
	projectFile string
	// introduces is how the name that the client gives over MCP starts, in lower case.
	introduces []string
	// restart is set when "Restart <name>" does not say enough.
	restart string

	dialect
	chokesOnBOM, chokesOnComments, chokesOnTrailingCommas bool
	// locks is set when the client guards its file with a <file>.lock folder.
	locks bool
	// overwrites recognises the client's process, if the client undoes edits made while it runs.
	overwrites func(executable string) bool
}

func table() []client {
	plain := dialect{section: "mcpServers"}
	stdio := dialect{section: "mcpServers", kind: "stdio"}
	return []client{
		{
			id: "claude-desktop", name: "Claude Desktop", locate: claudeDesktopFiles, app: "Claude",
			introduces: []string{"claude-ai", "claude-desktop"}, restart: "Open Claude Desktop to use the change.",
			dialect: plain, chokesOnBOM: true, chokesOnComments: true, chokesOnTrailingCommas: true, overwrites: isClaudeDesktop,
		},
		{
			id: "claude-code", name: "Claude Code", locate: claudeCodeFiles, command: "claude", projectFile: ".mcp.json",
			introduces: []string{"claude-code"}, restart: "Start a new Claude Code session to use the change.",
			dialect: stdio, chokesOnComments: true, chokesOnTrailingCommas: true, locks: true,
		},
		{
			id: "cursor", name: "Cursor", locate: cursorFiles, app: "Cursor", projectFile: ".cursor/mcp.json",
			introduces: []string{"cursor"}, dialect: plain,
		},
		{
			id: "vscode", name: "VS Code", locate: vscodeFiles, app: "Visual Studio Code", projectFile: ".vscode/mcp.json",
			introduces: []string{"visual studio code"}, dialect: dialect{section: "servers", kind: "stdio"},
		},
		{
			id: "codex", name: "Codex", locate: codexFiles, app: "Codex", command: "codex", projectFile: ".codex/config.toml",
			introduces: []string{"codex"}, dialect: dialect{toml: true, section: "mcp_servers"},
		},
		{
			id: "gemini", name: "Gemini CLI", locate: geminiFiles, command: "gemini", projectFile: ".gemini/settings.json",
			introduces: []string{"gemini"}, restart: "Restart Gemini CLI, in a folder that it trusts, to use the change.",
			dialect: plain, chokesOnBOM: true, chokesOnTrailingCommas: true,
		},
		{
			id: "windsurf", name: "Windsurf", locate: windsurfFiles, app: "Windsurf",
			introduces: []string{"windsurf", "devin"}, dialect: plain,
		},
		{
			id: "zed", name: "Zed", locate: zedFiles, app: "Zed", projectFile: ".zed/settings.json",
			introduces: []string{"zed"}, dialect: dialect{section: "context_servers"},
		},
		{
			id: "cline", name: "Cline", locate: clineFiles, command: "cline",
			introduces: []string{"cline"}, dialect: plain, chokesOnComments: true, chokesOnTrailingCommas: true,
		},
		{
			id: "opencode", name: "opencode", locate: opencodeFiles, command: "opencode", projectFile: "opencode.json",
			introduces: []string{"opencode"}, dialect: dialect{section: "mcp", kind: "local", commandList: true, env: "environment"},
		},
		{
			id: "antigravity", name: "Antigravity", locate: antigravityFiles, app: "Antigravity",
			introduces: []string{"antigravity"}, dialect: plain,
		},
	}
}

// IDs lists the clients that can be registered.
func IDs() []string {
	var ids []string
	for _, row := range table() {
		ids = append(ids, row.id)
	}
	return ids
}

// findClient takes an id or a name, as people type it.
func findClient(typed string) (client, error) {
	typed = strings.TrimSpace(typed)
	for _, row := range table() {
		if strings.EqualFold(typed, row.id) || strings.EqualFold(typed, row.name) {
			return row, nil
		}
	}
	return client{}, problem.Refuse("unknown_client", "%q is not a client that Studio Sidecar can register.", typed).
		WithFix("Choose one of %s. For any other, paste the entry that `studio-sidecar clients snippet` prints.", strings.Join(IDs(), ", "))
}

// selectClients gives the named client, or all when none is named.
func selectClients(typed string) ([]client, error) {
	if typed == "" {
		return table(), nil
	}
	named, err := findClient(typed)
	return []client{named}, err
}

func (c client) restartAdvice() string {
	return cmp.Or(c.restart, "Restart "+c.name+" to use the change.")
}

func (c client) introducedAs(name string) bool {
	return slices.ContainsFunc(c.introduces, func(start string) bool { return strings.HasPrefix(strings.ToLower(name), start) })
}

// isClaudeDesktop must not match Claude Code, whose program is claude in lower case or in another folder.
func isClaudeDesktop(executable string) bool {
	name, lower := path.Base(slashed(executable)), strings.ToLower(slashed(executable))
	if strings.EqualFold(name, "claude.exe") {
		return strings.Contains(lower, "/anthropicclaude/") || strings.Contains(lower, "/windowsapps/claude_")
	}
	return name == "Claude" || name == "claude-desktop"
}
