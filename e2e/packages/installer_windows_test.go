package packages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows/registry"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/wintest"
)

const (
	uninstallKey = `Software\Microsoft\Windows\CurrentVersion\Uninstall\StudioSidecar`
	runKey       = `Software\Microsoft\Windows\CurrentVersion\Run`
	webViewKey   = `Software\Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}`
)

func TestPackageInstaller(t *testing.T) {
	installer := built(t, "*-setup.exe")
	if os.Getenv("WINEPREFIX") == "" {
		t.Skip("it installs for the current user, so it runs only in a throwaway Wine prefix")
	}
	w := harness.New(wintest.InPrefix{T: t}, harness.Kindest)
	w.AutoStart = true
	wintest.Shell(t)
	// Otherwise the installer would ask Microsoft for WebView2.
	setValue(t, webViewKey, "pv", "130.0.0.0")
	// Longer than an installer's own strings can be.
	path := strings.Repeat(`%USERPROFILE%\tools;`, 100) + `C:\last`
	setValue(t, "Environment", "Path", path)

	run(t, w.Command(installer, "/S"))
	folder := value(uninstallKey, "InstallLocation")
	w.Binaries.Sidecar = filepath.Join(folder, "studio-sidecar.exe")
	agent := w.Agent()
	answers := func() {
		t.Helper()
		status := harness.Must[struct{ Version string }](agent, "roblox_get_status", harness.Args{})
		if status.Version != value(uninstallKey, "DisplayVersion") {
			t.Errorf("version %s answers, and %s is installed", status.Version, value(uninstallKey, "DisplayVersion"))
		}
	}
	answers()
	config := registerCursor(t, w)
	w.MustCLI("config", "set", "startAtLogin", "true")
	if item := value(runKey, "Studio Sidecar"); !strings.Contains(item, `studio-sidecar-window.exe" start`) {
		t.Errorf("the login item is %q", item)
	}

	t.Log("installing again replaces the running program, and its client stays connected")
	run(t, w.Command(installer, "/S"))
	if aside, _ := os.ReadDir(filepath.Join(folder, "replaced")); len(aside) != 1 {
		t.Errorf("moved aside: %v", aside)
	}
	answers()
	w.MustCLI("quit")
	harness.Eventually(t, "the old client starts a hub from the new program", func() bool {
		return !agent.Call("roblox_get_status", harness.Args{}).IsError
	})
	if got := value("Environment", "Path"); got != path+";"+folder {
		t.Errorf("PATH is %s", got)
	}

	t.Log("uninstalling leaves only the history")
	// It hands over to a copy of itself, so neither its end nor its output tells anything.
	harness.Check(t, w.Command(filepath.Join(folder, "uninstall.exe"), "/S").Run())
	harness.Eventually(t, "the uninstaller ends", func() bool { return value(uninstallKey, "InstallLocation") == "" })
	_, running := hubclient.Running(w.State)
	for what, remains := range map[string]bool{
		"the hub": running, "the program": exists(w.Binaries.Sidecar), "the client's entry": read(t, config) != otherServers,
		"the login item": value(runKey, "Studio Sidecar") != "", "the folder on PATH": value("Environment", "Path") != path,
	} {
		if remains {
			t.Errorf("%s remains", what)
		}
	}
	if !exists(w.State.Path("state.db")) {
		t.Error("the history was deleted unasked")
	}
}

func setValue(t *testing.T, path, name, text string) {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	harness.Check(t, err)
	harness.Check(t, key.SetExpandStringValue(name, text))
	harness.Check(t, key.Close())
}

func value(path, name string) string {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer func() { _ = key.Close() }()
	text, _, _ := key.GetStringValue(name)
	return text
}
