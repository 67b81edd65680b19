package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
)

// Surroundings are what a terminal knows and the hub may not.
type Surroundings struct {
	// Program is the light build, which entries start.
	Program string `json:"program"`
	Home    string `json:"home"`
	// Env holds the variables that move a client's files or lead to a hub.
	Env map[string]string `json:"env"`
}

// Machine is everything from which the place of a client's files follows.
type Machine struct {
	// OS is a GOOS value.
	OS   string
	Temp string
	// Path is the PATH variable.
	Path string
	Surroundings
}

// hubVariables are copied into an entry, so that the client reaches the hub that registered it.
func hubVariables() []string {
	return []string{statedir.Variable, "STUDIO_SIDECAR_STUB", "STUDIO_SIDECAR_BROKER_PORT", "STUDIO_SIDECAR_CLOUD_URL"}
}

// Here describes this process's machine. Program is the light build's path.
func Here(program string) (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, problem.Refuse("no_home", "There is no home folder in which to look for AI clients: %v.", err)
	}
	env := map[string]string{}
	for _, name := range append(hubVariables(), "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR",
		"CODEX_HOME", "GEMINI_CLI_HOME", "CLINE_MCP_SETTINGS_PATH", "CLINE_DATA_DIR", "CLINE_DIR") {
		value := os.Getenv(name)
		if value == "" {
			continue
		}
		if strings.HasSuffix(name, "_HOME") || strings.HasSuffix(name, "_DIR") || strings.HasSuffix(name, "_PATH") {
			if value, err = filepath.Abs(value); err != nil {
				return Machine{}, err
			}
		}
		env[name] = value
	}
	surroundings := Surroundings{Program: program, Home: home, Env: env}
	return Machine{OS: runtime.GOOS, Temp: os.TempDir(), Path: os.Getenv("PATH"), Surroundings: surroundings}, nil
}

func (m Machine) home(parts ...string) string {
	return filepath.Join(m.Home, filepath.Join(parts...))
}

func (m Machine) usualStateFolder() string { return m.home(".studio-sidecar") }

// variable is a path from the environment, or the usual one.
func (m Machine) variable(name, usual string) string {
	if value := m.Env[name]; value != "" {
		return value
	}
	return usual
}

// appData is where desktop programs keep their settings.
func (m Machine) appData(parts ...string) string {
	switch m.OS {
	case "windows":
		return filepath.Join(m.variable("APPDATA", m.home("AppData", "Roaming")), filepath.Join(parts...))
	case "darwin":
		return filepath.Join(m.home("Library", "Application Support"), filepath.Join(parts...))
	default:
		return m.xdgConfig(parts...)
	}
}

func (m Machine) xdgConfig(parts ...string) string {
	return filepath.Join(m.variable("XDG_CONFIG_HOME", m.home(".config")), filepath.Join(parts...))
}

// dotConfig is for programs that use ~/.config on macOS too.
func (m Machine) dotConfig(name string) string {
	if m.OS == "darwin" {
		return m.home(".config", strings.ToLower(name))
	}
	if m.OS == "windows" {
		return m.appData(name)
	}
	return m.xdgConfig(strings.ToLower(name))
}

func (m Machine) hasApp(name string) bool {
	bundle := name + ".app"
	return m.OS == "darwin" && name != "" && (exists(m.home("Applications", bundle)) || exists(filepath.Join("/Applications", bundle)))
}

func (m Machine) hasCommand(name string) bool {
	for _, dir := range filepath.SplitList(m.Path) {
		if _, err := exec.LookPath(filepath.Join(dir, name)); name != "" && err == nil {
			return true
		}
	}
	return false
}

// isProgram reports whether command starts our light build, however the path is spelt.
func (m Machine) isProgram(command string) bool {
	if m.OS == "windows" && strings.EqualFold(slashed(command), slashed(m.Program)) {
		return true
	}
	written, writtenErr := os.Stat(command)
	ours, oursErr := os.Stat(m.Program)
	return command == m.Program || filepath.IsAbs(command) && writtenErr == nil && oursErr == nil && os.SameFile(written, ours)
}

func slashed(path string) string {
	return strings.ReplaceAll(path, `\`, "/")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
