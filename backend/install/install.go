// Package install finds Roblox Studio and its StudioMCP on this computer.
// Nothing is remembered, because every Studio update moves both.
package install

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/problem"
)

// The codes of this package's problems.
const (
	CodeUnavailable = "studio_unavailable"
	CodeMissing     = "studio_missing"
	CodeStubMissing = "stub_missing"
)

// IsStudio reports whether an executable's name is Roblox Studio's.
func IsStudio(name string) bool {
	return isNamed(name, "RobloxStudioBeta") || isNamed(name, "RobloxStudio")
}

// IsStub reports whether an executable's name is StudioMCP's.
func IsStub(name string) bool { return isNamed(name, "StudioMCP") }

func isNamed(name, stem string) bool {
	return strings.EqualFold(name, stem) || strings.EqualFold(name, stem+".exe")
}

// StubCommand returns the configured command if there is one, else the StudioMCP beside the running or newest Studio.
func StubCommand(configured []string) ([]string, error) {
	if len(configured) > 0 {
		return configured, nil
	}
	stub, err := thisComputer().stub(runningStudios())
	if err != nil {
		return nil, err
	}
	return []string{stub}, nil
}

// StudioExecutable returns the override if there is one, else the newest installed Studio.
func StudioExecutable(override string) (string, error) {
	if override == "" {
		return thisComputer().studio(runningStudios)
	}
	if strings.HasSuffix(strings.TrimSuffix(override, "/"), ".app") {
		override = filepath.Join(override, "Contents", "MacOS", "RobloxStudio")
	}
	if _, ok := modified(override); !ok {
		return "", problem.Refuse(CodeMissing, "There is no Studio at %s. Its folder changes with every update.", override).
			WithFix("Correct or remove ROBLOX_STUDIO_PATH or the studioPath setting.")
	}
	return override, nil
}

// layout says where one system keeps Studio.
type layout struct {
	studioName, stubName string
	// folders may each hold a Studio.
	folders []string
}

func thisComputer() layout { return layoutFor(runtime.GOOS, realGetenv) }

func layoutFor(goos string, getenv func(string) string) layout {
	switch goos {
	case "windows":
		var folders []string
		for _, variable := range []string{"LOCALAPPDATA", "ProgramFiles(x86)", "ProgramFiles"} {
			if root := getenv(variable); root != "" {
				folders = append(folders, subfolders(filepath.Join(root, "Roblox", "Versions"))...)
			}
		}
		if local := getenv("LOCALAPPDATA"); local != "" {
			folders = append(folders, subfolders(filepath.Join(local, "Bloxstrap", "Versions"))...)
			folders = append(folders, filepath.Join(local, "Roblox Studio")) // Studio Mod Manager
		}
		return layout{"RobloxStudioBeta.exe", "StudioMCP.exe", folders}
	case "darwin":
		const inside = "Applications/RobloxStudio.app/Contents/MacOS"
		return layout{"RobloxStudio", "StudioMCP", []string{filepath.Join("/", inside), filepath.Join(getenv("HOME"), inside)}}
	}
	return layout{}
}

func (l layout) studio(running func() []string) (string, error) {
	if l.studioName == "" {
		return "", errUnavailable()
	}
	if installed := l.installed(); len(installed) > 0 {
		return installed[0], nil
	}
	if paths := running(); len(paths) > 0 {
		return paths[0], nil
	}
	return "", errNotInstalled()
}

// stub looks only beside a Studio, because old version folders keep a stray StudioMCP.
func (l layout) stub(running []string) (string, error) {
	if l.stubName == "" {
		return "", errUnavailable()
	}
	studios := slices.Concat(running, l.installed())
	if len(studios) == 0 {
		return "", errNotInstalled()
	}
	for _, studio := range studios {
		stub := filepath.Join(filepath.Dir(studio), l.stubName)
		if _, ok := modified(stub); ok {
			return stub, nil
		}
	}
	return "", problem.Refuse(CodeStubMissing, "There is no %s beside %s.", l.stubName, studios[0]).
		WithFix("Start Studio and let it update. If that does not help, reinstall it.")
}

// installed lists the Studio executables, newest first.
func (l layout) installed() []string {
	var paths []string
	times := map[string]time.Time{}
	for _, folder := range l.folders {
		path := filepath.Join(folder, l.studioName)
		if at, ok := modified(path); ok {
			paths = append(paths, path)
			times[path] = at
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return times[b].Compare(times[a]) })
	return paths
}

// runningStudios lists the executables of running Studios, the last started first.
func runningStudios() []string {
	// Without a process list, the installed versions still give an answer.
	studios, _, _ := Running(context.Background())
	var paths []string
	for _, studio := range slices.Backward(studios) {
		if studio.Path != "" {
			paths = append(paths, studio.Path)
		}
	}
	return paths
}

func subfolders(parent string) []string {
	entries, _ := os.ReadDir(parent)
	var folders []string
	for _, entry := range entries {
		folders = append(folders, filepath.Join(parent, entry.Name()))
	}
	return folders
}

func modified(file string) (time.Time, bool) {
	info, err := os.Stat(file)
	if err != nil || info.IsDir() {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

func errUnavailable() error {
	return problem.Refuse(CodeUnavailable, "Roblox Studio is not available on this system.").
		WithFix("If it runs under Wine or on the Windows side of WSL, give Studio Sidecar the command that starts StudioMCP (the stub setting).")
}

func errNotInstalled() error {
	return problem.Refuse(CodeMissing, "Roblox Studio is not installed.").
		WithFix("Install it from https://create.roblox.com. If it is in an unusual folder, start it once, or set studioPath.")
}
