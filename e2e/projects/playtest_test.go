package projects_test

import (
	"testing"

	"studio-sidecar/backend/playtest"
	"studio-sidecar/e2e/harness"
)

func TestAPlaytestNamesTheFileOfAnErrorAndNeedsStudioToMatchTheDisk(t *testing.T) {
	t.Parallel()
	g := syncedGame(t, harness.Kindest, `, "validation": {"commands": [{"name": "lint", "command": "sh", "args": ["-c", "echo unused variable; exit 1"]}]}`)
	play := func(more harness.Args) playtest.Report {
		more["placeId"], more["scenario"] = 101, `{"steps": [{"kind": "play", "action": "start"}]}`
		report := harness.Must[playtest.Report](g.inside, "roblox_playtest", more)
		if report.Passed {
			t.Fatalf("%+v", report)
		}
		return report
	}
	g.mustCLI("project", "trust", "--yes")
	mentions(t, play(harness.Args{"validation": "lint"}).Failure.Detail, "unused variable")

	g.write("src/server/Main.server.luau", "\n\nerror('out of swords')\n")
	mentions(t, play(harness.Args{}).Errors[0].Location.String(), "src/server/Main.server.luau:3")

	g.disconnect()
	g.write("src/shared/Prices.luau", "return { sword = 11 }\n")
	mentions(t, play(harness.Args{}).Failure.Detail, "src/shared/Prices.luau")
	if switches := g.studio.Stats().CallsByTool["start_stop_play"]; switches != 2 {
		t.Errorf("only one of the three should have played, but there were %d starts and stops", switches)
	}
}
