package packages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/e2e/harness"
)

func TestTheLoginItemStartsThisHubAndUninstallRemovesIt(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	w.AutoStart = true
	config := registerCursor(t, w)
	w.MustCLI("config", "set", "startAtLogin", "true")
	item := filepath.Join(w.Home, ".config", "autostart", "studio-sidecar.desktop")
	_, line, _ := strings.Cut(read(t, item), "Exec=")
	line, _, _ = strings.Cut(line, "\n")

	w.MustCLI("quit")
	atLogin := w.Command("sh", "-c", "unset STUDIO_SIDECAR_HOME; "+line)
	if result := w.Run(atLogin); result.Code != 0 || !running(w) {
		t.Fatalf("%s started no hub: %+v", line, result)
	}

	w.MustCLI("uninstall", "--yes")
	if read(t, config) != otherServers || exists(item) || running(w) || !exists(w.State.Path("state.db")) {
		t.Errorf("config %s, login item %t, hub %t, history %t", read(t, config), exists(item), running(w), exists(w.State.Path("state.db")))
	}
	w.MustCLI("uninstall", "--delete-history")
	if exists(string(w.State)) {
		t.Error("the history is still there")
	}
}

func TestUninstallSparesAStateFolderThatThePersonChose(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	w.AutoStart = true
	w.Setenv("STUDIO_SIDECAR_HOME", w.Home)
	game := filepath.Join(w.Home, "game.rbxl")
	harness.Check(t, os.WriteFile(game, nil, 0o600))
	if result := w.CLI("uninstall", "--delete-history"); result.Code != 1 || !strings.Contains(result.Stderr, "was not deleted") || !exists(game) {
		t.Errorf("got %+v, and the game is there: %t", result, exists(game))
	}
}

func running(w *harness.World) bool {
	_, found := hubclient.Running(w.State)
	return found
}
