package desktop_test

import (
	"strings"
	"testing"

	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func TestTrayAnswersAndPauses(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	desktop := gui.StartDesktop(t, w)
	studio := w.Studio(demoPlace, "--name", "Cops_and_Robbers")
	agent := w.Connect(w.Sidecar("mcp"), harness.AgentOptions{Name: "<b>agent</b>"})
	desktop.TrayShows("1 place connected")
	calm := desktop.TrayIcon()

	denied := askToRun(t, agent, `workspace:SetAttribute("Denied", true)`)
	desktop.TrayShows("<b>agent</b> asks: Run Luau in Edit > In Cops_and_Robbers (place 4815162342)")
	desktop.Notified("<b>agent</b> needs your approval")
	needsYou := desktop.TrayIcon()
	if menu := desktop.TrayMenu(); !strings.HasPrefix(menu, "1 request waiting for you\n") || needsYou == calm {
		t.Errorf("the icon or the status line does not call for the person:\n%s", menu)
	}
	if ids := desktop.WindowIDs(); len(ids) > 0 {
		t.Error("a card opened the window")
	}
	desktop.ClickTray("> Deny")
	desktop.Notified("Denied: Run Luau in Edit.")
	desktop.TrayShows("Denied: Run Luau in Edit.")
	if reply := denied(); reply.Problem().Outcome != "refused" {
		t.Errorf("the agent was told %s", reply.Text)
	}
	if got := studio.Luau(`return tostring(workspace:GetAttribute("Denied"))`); got != "nil" {
		t.Error("denied code ran")
	}

	desktop.ClickTray("Pause all agents")
	desktop.TrayShows("Agents are paused\n")
	if paused := desktop.TrayIcon(); paused == calm || paused == needsYou {
		t.Error("paused has no icon of its own")
	}
	if reply := askToRun(t, agent, "return 1")(); reply.Problem().Code != "paused" {
		t.Errorf("while paused, the agent was told %s", reply.Text)
	}
	desktop.ClickTray("Pause all agents")
	desktop.Notified("Agents can work again.")

	t.Log("after Quit, a connected client does not bring the hub back")
	hub := w.StartHub()
	desktop.ClickTray("Quit")
	harness.Eventually(t, "the hub exits", func() bool { return !hub.Running() })
	if code := hub.Command.ProcessState.ExitCode(); code != 0 {
		t.Errorf("the hub exited with %d: %s", code, hub.Stderr.String())
	}
	agent.Fails("hub_not_running", "roblox_get_status", harness.Args{})
}

func TestNoTrayWithoutAPanel(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	desktop := gui.StartDesktop(t, w)
	desktop.RemovePanel()
	desktop.Launch("--screen", "settings")
	desktop.Window().See("Upload folders")
	if hub := runningHub(w); hub.PID == 0 || hub.Tray {
		t.Errorf("the hub is %+v, and would keep cards for a tray that nobody sees", hub)
	}
}
