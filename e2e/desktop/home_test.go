package desktop_test

import (
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func TestHomeScreen(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	page := gui.OpenPage(w, "")
	page.See("Waiting for Roblox Studio")
	page.Check("home-empty")

	w.Studio(demoPlace, "--game", "demo")
	local := w.Studio(0, "--file", filepath.Join(w.Home, "Obby.rbxl"))
	page.See("2 places connected")
	page.See("Obby.rbxl")
	page.Check("home")
	page.Step("home", "copyPlaceId")
	if got := page.Clipboard(); got != "4815162342" {
		t.Errorf("copied %q", got)
	}
	local.Kill()
	page.See("1 place connected")

	page.Step("home", "pause")
	if !strings.Contains(w.MustCLI("call", "roblox_get_status", "--json"), `"paused": true`) {
		t.Error("the switch did not pause agents")
	}
	page.Click("Resume")
	page.See("1 place connected")
}

func TestApprovalCards(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	studio := w.Studio(demoPlace, "--game", "demo")
	page, agent := gui.OpenPage(w, "settings"), w.Agent()
	page.See("Upload folders")
	marks := func() string {
		return studio.Luau(`return tostring(workspace:GetAttribute("First")) .. " " .. tostring(workspace:GetAttribute("Second"))`)
	}

	t.Log("a card shows on any screen, and its code stays text")
	first := askToRun(t, agent, "-- <img src=x onerror=alert(1)>\nworkspace:SetAttribute(\"First\", true)")
	page.See("<img src=x onerror=alert(1)>")
	page.Step("approvals", "pressStrayKeys")
	second := askToRun(t, agent, `workspace:SetAttribute("Second", true)`)
	page.Click("Home")
	page.See("2 requests waiting for you")
	page.Check("approval")
	if got := marks(); got != "nil nil" {
		t.Fatalf("before any answer, the marks are %s", got)
	}

	t.Log("one answer settles one card")
	page.Step("approvals", "allowWithBouncingKey")
	if reply := first(); reply.IsError {
		t.Fatal(reply.Text)
	}
	page.Fill("Reason for denying", "not on a Friday")
	page.Click("Deny")
	if reply := second(); !strings.Contains(reply.Text, "not on a Friday") {
		t.Errorf("the agent was told %s", reply.Text)
	}
	if got := marks(); got != "true nil" {
		t.Errorf("the marks are %s", got)
	}
	page.SeeNo("Needs you")
}
