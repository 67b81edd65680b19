package desktop_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/platform/process"
)

func TestStudiosScreen(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	roblox := w.Install("version-1").Use()
	w.MustCLI("config", "set", "studioPath", roblox.Studio, "--yes")
	roblox.ClientStub()
	obby := roblox.Open(1001)
	page := gui.OpenPage(w, "studios")
	page.See(fmt.Sprint("Process ", obby.Command.Process.Pid))

	t.Log("a bad link is explained, and a chosen file opens")
	page.Fill("Place id, link or file", "https://www.roblox.com/users/1/profile")
	page.Click("Open")
	page.See("is not a place id or a link to a place")
	file := filepath.Join(w.Home, "Lobby draft.rbxl")
	harness.Check(t, os.WriteFile(file, nil, 0o600))
	page.WillPick(file)
	page.Click("Choose a file…")
	page.Click("Open Lobby draft.rbxl")
	page.See("That place is already open")

	t.Log("playtest windows, unattached Studios and orphans all show")
	roblox.Run("-task", "StartServer", "-placeId", "1001", "-universeId", "1002", "-parentPid", fmt.Sprint(obby.Command.Process.Pid))
	page.See("Playtest window")
	orphan := roblox.Orphan()
	roblox.Configure("mcp-setting=off")
	roblox.Open(2002)
	page.See("Not attached")
	page.See("Orphaned")
	page.Step("studios", "scrollTo", "Studios")
	page.Check("studios")
	page.Click("Run checks")
	page.See("Running, but not attached to StudioMCP")
	page.Step("studios", "scrollTo", "StudioMCP processes")
	page.Check("studios-processes")

	page.Click("End 1 orphan")
	page.SeeNo("Orphaned")
	if process.Running(t.Context(), orphan) {
		t.Error("the orphan still runs")
	}
	roblox.Orphan()
	page.See("Orphaned")
	page.Step("studios", "endOrphansAutomatically")
	page.SeeNo("Orphaned")
}

func TestTheBannerAndTrayShowARootCauseUntilItIsFixed(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	desktop := gui.StartDesktop(t, w)
	roblox := w.Install("version-1", "auth=401").Use()
	broker := roblox.ClientStub()
	studio := roblox.Open(1001)
	page := gui.OpenPage(w, "")
	page.See("401 Unauthorized")
	desktop.TrayShows("Something needs fixing")
	desktop.TrayShows("Not attached: Studio")
	alarmed := desktop.TrayIcon()
	page.Check("doctor-banner")
	page.Click("Copy report")
	page.See("Report copied")
	if report := page.Clipboard(); !strings.Contains(report, "studio_unauthorized") || strings.Contains(report, w.Home) {
		t.Errorf("copied:\n%s", report)
	}

	studio.Post("/set?auth=ok")
	page.SeeNo("401 Unauthorized")
	desktop.TrayShows("1 place connected")
	harness.Eventually(t, "the icon changes", func() bool { return desktop.TrayIcon() != alarmed })

	page.Click("Studios")
	page.Click("Reset broker…")
	page.Click(fmt.Sprint("End process ", broker.Command.Process.Pid))
	page.See("The broker was reset. 1 place connected.")

	t.Log("the tray reopens a place, and ends orphans")
	studio.Kill()
	roblox.Configure()
	desktop.TrayShows("Waiting for Roblox Studio")
	desktop.ClickTray("Open a place > Obby (place 1001)")
	desktop.TrayShows("Connected: Obby (place 1001)")
	orphan := roblox.Orphan()
	desktop.ClickTray("End 1 orphan")
	desktop.Notified("Ended 1 orphan.")
	if process.Running(t.Context(), orphan) {
		t.Error("the orphan still runs")
	}
}
