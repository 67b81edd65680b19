//go:build linux

package projects_test

import (
	"fmt"
	"testing"

	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func TestProjectsScreen(t *testing.T) {
	w, studio, _ := harness.Ready(t, harness.Kindest, 101)
	installShim(t, w, "rokit")
	f, port := servedGame(t, w, `, "validation": {"commands": [{"name": "lint", "command": "sh", "args": ["-c", "echo '<b>unused variable'; exit 1"]}]}`)
	f.write("rokit.toml", "")
	page := gui.OpenPage(w, "projects")
	page.See("No projects yet")

	page.WillPick(f.dir)
	page.Click("Add project")
	page.See("Place 101")
	page.See("4 conflicts")
	page.Click("Start Rojo")
	page.See(fmt.Sprint("Rojo 7.7.0 at 127.0.0.1:", port))

	g := synced{folder: f, port: port}
	g.plugin(studio.Control)
	g.plugin("")
	studio.Luau(`game.ReplicatedStorage.Shared.Prices.Source = "return { sword = 99 }\n"`)
	harness.Must[any](f.agent(), "roblox_files", args{"operations": []args{writing("notes.md", "x")}, "label": "Add notes"})
	page.See("1 conflict")
	page.Check("projects")
	page.Click("Show conflicts")
	page.Click("Compare")
	page.See("sword = 99")
	page.Check("projects-conflict")
	page.Click("Close")

	page.Click("Review commands")
	page.Click("Trust commands")
	page.Click("Run checks")
	page.Click("Show output")
	page.See("<b>unused variable")
	page.Click("Close")

	page.Click("Undo")
	harness.Eventually(t, "the change is undone", func() bool { return f.read("notes.md") == absent })
	page.See("Undone")
	f.write("src/shared/Prices.meta.json", "{\n\n,")
	page.See("Prices.meta.json, line 3")
	page.Check("projects-broken")
}
