package desktop_test

import (
	"os"
	"path/filepath"
	"testing"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/settings"
	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func TestFirstRunTicksItself(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	page, person := gui.OpenPage(w, ""), w.Person()
	warnings := func() int {
		return len(harness.Do[doctor.Diagnosis](t, person, "doctor_glance", catalog.None{}).Problems)
	}
	page.See("0 of 6 done")
	page.Check("first-run")

	t.Log("an artist hears nothing of Studio or clients")
	if warnings() == 0 {
		t.Fatal("there is no warning to hide")
	}
	page.Step("home", "flip", "I only upload assets")
	page.See("0 of 2 done")
	page.SeeNo("Open Studios")
	if warnings() > 0 {
		t.Error("the banner and the tray still warn")
	}
	page.Check("first-run-artist")
	page.Step("home", "flip", "I only upload assets")

	w.Studio(demoPlace)
	page.See("2 of 6 done")
	harness.Check(t, os.Mkdir(filepath.Join(w.Home, ".cursor"), 0o700))
	w.MustCLI("clients", "add", "cursor")
	page.Click("Keep this")
	page.See("4 of 6 done")
	page.Click("Finish")
	page.SeeNo("Get started")

	page.Click("Settings")
	page.Step("home", "flip", "Notify me")
	page.Step("settings", "chooseHistorySize", "Keep 4 GB of restore points")
	harness.Eventually(t, "both settings are stored", func() bool {
		values := harness.Do[settings.Values](t, person, "settings_get", catalog.None{})
		return !values.Notifications && values.HistoryMiB == 4096
	})
	page.Check("settings-computer")
}
