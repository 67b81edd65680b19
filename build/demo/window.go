package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"studio-sidecar/backend/hub"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/platform/keychain"
	"studio-sidecar/platform/launch"
)

// simulatedWindow opens the app in a throwaway home, until the person quits it.
func simulatedWindow(t harness.T, program string) {
	s := simulate(t)
	joinDesktop(s.World)
	pretendClientsAreInstalled(s.World)
	// The keychain is the person's real one, though the entry is this home's own. There may be no keychain at all.
	t.Cleanup(func() { _ = keychain.For(string(s.State)).Delete(context.Background()) })
	s.StartHub()
	window := s.Start(s.Command(program))
	t.Cleanup(func() {
		// As Quit in the tray does, which also closes a window that was opened from there.
		harness.Check(t, hub.MarkQuit(s.State))
		_, err := hubclient.Stop(context.Background(), s.State)
		harness.Check(t, err)
	})

	fmt.Printf(`
Roblox Studio is not installed, so Studio and Open Cloud are SIMULATED, in a throwaway home.
  Any API key works, with %s as the creator's user id.
  A picture to drop on the window: %s
  To be the agent, from another terminal:
    STUDIO_SIDECAR_HOME='%s' '%s' luau --place %d 'return workspace.Gravity'
Quit from the tray, or press Ctrl+C here, to end it all and remove that home.
`, keyOwner, s.picture, s.State, s.Binaries.Sidecar, gamePlaceID)

	for t.Context().Err() == nil {
		address, running := hubclient.Running(s.State)
		if !window.Running() && window.Command.ProcessState.ExitCode() > 0 {
			t.Fatalf("the window failed: %s", window.Stderr.String())
		}
		// With no tray, closing the window is the way to quit.
		if !window.Running() && (!running || !address.Tray) {
			return
		}
		time.Sleep(250 * time.Millisecond)
	}
}

// joinDesktop gives the world the person's display and session, but none of their folders.
func joinDesktop(w *harness.World) {
	// The libraries would look for this file in the throwaway home.
	if home, err := os.UserHomeDir(); err == nil {
		w.Setenv("XAUTHORITY", filepath.Join(home, ".Xauthority"))
	}
	if runtimeDir := os.Getenv("XDG_RUNTIME_DIR"); runtimeDir != "" {
		w.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(runtimeDir, "bus"))
	}
	for _, variable := range launch.LoginEnv(os.Environ()) {
		name, value, _ := strings.Cut(variable, "=")
		name = strings.ToUpper(name)
		isSession := name == "XAUTHORITY" || name == "DBUS_SESSION_BUS_ADDRESS"
		isFolder := strings.HasPrefix(name, "XDG_") && strings.HasSuffix(name, "_HOME")
		if isSession || (!isFolder && w.Getenv(name) == "") {
			w.Setenv(name, value)
		}
	}
}

// pretendClientsAreInstalled makes the folders by which clients are found, so that registering can be tried.
func pretendClientsAreInstalled(w *harness.World) {
	appData := map[string]string{"windows": "AppData/Roaming", "darwin": "Library/Application Support", "linux": ".config"}[runtime.GOOS]
	for _, folder := range []string{".cursor", appData + "/Claude", appData + "/Code/User"} {
		harness.Check(w.T, os.MkdirAll(filepath.Join(w.Home, folder), 0o700))
	}
}
