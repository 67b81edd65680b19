package desktop_test

import (
	"path/filepath"
	"slices"
	"testing"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/settings"
	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func TestSettingsScreen(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	page, person := gui.OpenPage(w, "settings"), w.Person()
	stored := func() settings.Values { return harness.Do[settings.Values](t, person, "settings_get", catalog.None{}) }
	page.See("Nothing here reaches Roblox")

	page.Step("settings", "chooseProfileByKeyboard")
	folder := filepath.Join(w.Home, "<b>art & sound")
	page.WillPick(folder)
	page.Click("Add folder")
	page.See(folder)
	if got := stored(); got.Profile != settings.Observe || !slices.Equal(got.UploadRoots, []string{folder}) {
		t.Errorf("stored %+v", got)
	}
	page.Check("settings")

	page.Step("settings", "saveText", "StudioMCP command", "wine StudioMCP.exe")
	page.See("it must be a JSON array")
	page.Step("settings", "saveText", "Studio program", ` "~/Roblox Studio.exe" `)
	page.See("Studio program saved")
	page.Check("settings-refused")
	page.Click("Remove " + folder)
	page.SeeNo(folder)
	if got := stored(); len(got.Stub) > 0 || len(got.UploadRoots) > 0 || got.StudioPath != filepath.Join(w.Home, "Roblox Studio.exe") {
		t.Errorf("stored %+v", got)
	}

	t.Log("a change made elsewhere shows at once")
	w.MustCLI("config", "set", "tools.roblox_get_status", "deny")
	page.See("Never allowed")

	t.Log("the page outlives the hub")
	hub := w.StartHub()
	w.MustCLI("quit")
	<-hub.Exited
	page.See("Sidecar is not running")
	page.Check("hub-gone")
	// This one tightens: a looser rule would wait for a card if the page reconnected first.
	w.MustCLI("config", "set", "tools.roblox_place_guard", "deny")
	page.See("roblox_place_guard")
}
