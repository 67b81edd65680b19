package desktop_test

import (
	"os"
	"testing"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/wire"
	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func runningHub(w *harness.World) wire.Hub {
	address, _ := hubclient.Running(w.State)
	return address.Hub
}

func TestWindowComesAndGoes(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	trayless := w.StartHub()
	w.AutoStart = true
	desktop := gui.StartDesktop(t, w)

	t.Log("opening the window replaces a hub that has no tray")
	first := desktop.Launch()
	window := desktop.Window()
	desktop.TrayShows("Open Studio Sidecar")
	<-trayless.Exited
	window.See("Nothing here reaches Roblox")

	t.Log("the tray steers the open window instead of making another")
	desktop.ClickTray("Settings…")
	window.See("Upload folders")
	window.Screenshot("window-settings")
	if ids := desktop.WindowIDs(); len(ids) != 1 {
		t.Fatalf("there are %d windows", len(ids))
	}

	t.Log("it restarts a hub that crashed")
	crashed := runningHub(w).PID
	if process, err := os.FindProcess(crashed); err != nil || process.Kill() != nil {
		t.Fatalf("hub %d could not be killed", crashed)
	}
	harness.Eventually(t, "another hub starts", func() bool { return runningHub(w).Tray && runningHub(w).PID != crashed })

	t.Log("but not one that was asked to stop, until the person says so")
	w.MustCLI("quit")
	window.Click("Start it now")
	window.See("Upload folders")

	t.Log("closing it ends its process and leaves the tray, which reopens it at the same size")
	window.Resize(960, 640)
	window.Close()
	<-first.Exited
	if code := first.Command.ProcessState.ExitCode(); code != 0 {
		t.Errorf("the window exited with %d: %s", code, first.Stderr.String())
	}
	desktop.ClickTray("Settings…")
	window = desktop.Window()
	window.See("Upload folders")
	if size := window.Size(); size != "960x640" {
		t.Errorf("it reopened at %s", size)
	}

	t.Log("Quit ends the hub and the window")
	desktop.ClickTray("Quit")
	harness.Eventually(t, "both are gone", func() bool { return runningHub(w).PID == 0 && len(desktop.WindowIDs()) == 0 })
}
