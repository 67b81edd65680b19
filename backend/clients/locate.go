package clients

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/clients/jsonc"
	"studio-sidecar/backend/clients/textedit"
)

// Scope says when a file is written.
type Scope string

// One click covers the user's files. The others get an entry only when the person picks them.
const (
	ScopeUser     Scope = "user"
	ScopeOptional Scope = "optional"
	ScopeProject  Scope = "project"
)

// target is one list of servers in one file.
type target struct {
	Path  string `json:"path"`
	Label string `json:"label,omitempty"`
	Scope Scope  `json:"scope"`
	// Under are the keys above the client's usual section.
	Under []string `json:"under,omitempty"`
}

func (t target) id() string {
	return strings.Join(append([]string{t.Path}, t.Under...), "#")
}

func userFile(label string, parts ...string) target {
	return target{Path: filepath.Join(parts...), Label: label, Scope: ScopeUser}
}

// inExistingFolders keeps the files whose folder exists or, when none does, the first.
func inExistingFolders(candidates ...target) (targets []target, installed bool) {
	for _, candidate := range candidates {
		if exists(filepath.Dir(candidate.Path)) {
			targets = append(targets, candidate)
		}
	}
	if len(targets) == 0 {
		return candidates[:1], false
	}
	return targets, true
}

func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// peek reads a value from a JSON file, and gives nil when it cannot.
func peek(path, key string) any {
	data, _ := os.ReadFile(path)
	values, _ := jsonc.Decode(string(data))
	return values[key]
}

func claudeDesktopFiles(m Machine) ([]target, bool) {
	const name = "claude_desktop_config.json"
	candidates := []target{userFile("", m.appData("Claude"), name)}
	packages := filepath.Join(m.variable("LOCALAPPDATA", m.home("AppData", "Local")), "Packages")
	for _, folder := range subfolders(packages) {
		if m.OS == "windows" && strings.HasPrefix(folder, "Claude_") {
			candidates = append(candidates, userFile("Packaged app", packages, folder, "LocalCache", "Roaming", "Claude", name))
		}
	}
	// A new file in the package would hide the servers in the ordinary one.
	if found := slices.DeleteFunc(slices.Clone(candidates), func(t target) bool { return !exists(t.Path) }); len(found) > 0 {
		return found, true
	}
	targets, installed := inExistingFolders(candidates...)
	return targets, installed || len(candidates) > 1
}

func claudeCodeFiles(m Machine) ([]target, bool) {
	folder := m.variable("CLAUDE_CONFIG_DIR", m.home(".claude"))
	path := filepath.Join(folder, ".config.json")
	if !exists(path) {
		path = filepath.Join(m.variable("CLAUDE_CONFIG_DIR", m.Home), ".claude.json")
	}
	targets := []target{userFile("", path)}
	// `claude mcp add` puts a server under the current project unless it is told otherwise.
	projects, _ := peek(path, "projects").(textedit.Table)
	for _, project := range slices.Sorted(maps.Keys(projects)) {
		value, _ := textedit.Lookup(projects, project, "mcpServers")
		if servers, _ := value.(textedit.Table); (dialect{}).survey(servers).any() {
			targets = append(targets, target{Path: path, Label: "Only in " + project, Scope: ScopeOptional, Under: []string{"projects", project}})
		}
	}
	return targets, exists(path) || exists(folder)
}

func cursorFiles(m Machine) ([]target, bool) {
	return inExistingFolders(userFile("", m.home(".cursor", "mcp.json")))
}

func vscodeFiles(m Machine) (targets []target, installed bool) {
	for _, edition := range []struct{ folder, label string }{{"Code", ""}, {"Code - Insiders", "Insiders"}} {
		if !exists(m.appData(edition.folder)) {
			continue
		}
		user := m.appData(edition.folder, "User")
		targets = append(targets, userFile(edition.label, user, "mcp.json"))
		for _, folder := range subfolders(filepath.Join(user, "profiles")) {
			label := strings.TrimSpace(edition.label + " Profile " + vscodeProfileName(user, folder))
			targets = append(targets, target{Path: filepath.Join(user, "profiles", folder, "mcp.json"), Label: label, Scope: ScopeOptional})
		}
	}
	if len(targets) == 0 {
		return []target{userFile("", m.appData("Code", "User", "mcp.json"))}, false
	}
	return targets, true
}

func vscodeProfileName(user, folder string) string {
	profiles, _ := peek(filepath.Join(user, "globalStorage", "storage.json"), "userDataProfiles").([]any)
	for _, value := range profiles {
		profile, _ := value.(textedit.Table)
		if name, named := profile["name"].(string); named && profile["location"] == folder {
			return name
		}
	}
	return folder
}

func codexFiles(m Machine) ([]target, bool) {
	return inExistingFolders(userFile("", m.variable("CODEX_HOME", m.home(".codex")), "config.toml"))
}

func geminiFiles(m Machine) ([]target, bool) {
	file := userFile("", m.variable("GEMINI_CLI_HOME", m.Home), ".gemini", "settings.json")
	// The folder proves nothing, because Antigravity shares it.
	return []target{file}, exists(file.Path)
}

func windsurfFiles(m Machine) ([]target, bool) {
	return inExistingFolders(
		userFile("", m.home(".codeium", "windsurf", "mcp_config.json")),
		userFile("Devin agent", m.dotConfig("devin"), "mcp_config.json"),
	)
}

func zedFiles(m Machine) ([]target, bool) {
	return inExistingFolders(userFile("", m.dotConfig("Zed"), "settings.json"))
}

func clineFiles(m Machine) (targets []target, installed bool) {
	const name = "cline_mcp_settings.json"
	root := m.variable("CLINE_DIR", m.home(".cline"))
	data := m.variable("CLINE_DATA_DIR", filepath.Join(root, "data"))
	current := userFile("", m.variable("CLINE_MCP_SETTINGS_PATH", filepath.Join(data, "settings", name)))
	if exists(root) || exists(data) || exists(current.Path) {
		targets = append(targets, current)
	}
	if extension := m.appData("Code", "User", "globalStorage", "saoudrizwan.claude-dev"); exists(extension) {
		targets = append(targets, userFile("Cline 3", extension, "settings", name))
	}
	if len(targets) == 0 {
		return []target{current}, false
	}
	return targets, true
}

// opencodeFiles puts the entry in one of the two files, which opencode merges.
func opencodeFiles(m Machine) ([]target, bool) {
	folder := m.xdgConfig("opencode")
	first, second := userFile("", folder, "opencode.json"), userFile("", folder, "opencode.jsonc")
	holdsEntry := func(t target) bool {
		servers, _ := peek(t.Path, "mcp").(textedit.Table)
		return servers[EntryName] != nil
	}
	if exists(second.Path) && (!exists(first.Path) || holdsEntry(second)) {
		first, second = second, first
	}
	if !exists(second.Path) {
		return []target{first}, exists(folder)
	}
	second.Scope = ScopeOptional
	return []target{first, second}, true
}

func antigravityFiles(m Machine) ([]target, bool) {
	return inExistingFolders(
		userFile("", m.home(".gemini", "config", "mcp_config.json")),
		userFile("Older versions", m.home(".gemini", "antigravity", "mcp_config.json")),
	)
}
