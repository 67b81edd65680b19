package desktop_test

import (
	"testing"

	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func TestPlaytestsScreen(t *testing.T) {
	w, studio, agent := harness.Ready(t, harness.Kindest, 1001, "--game", "demo", "--name", "Coin Rush")
	page := gui.OpenPage(w, "playtests")
	page.See("Nothing has been playtested yet")
	page.Click("Run the smoke test")
	page.See("0 new errors")
	page.Click("Close")

	studio.Luau(`Instance.new("Script", workspace).Source = "\nerror('<b>no coins</b>')"`)
	agent.Call("roblox_playtest", harness.Args{"placeId": 1001, "scenario": `{"name": "Gravity", "steps": [
		{"kind": "play", "action": "start"}, {"kind": "capture", "name": "lobby"},
		{"kind": "luau", "code": "return workspace.Gravity < 100", "expect": {"equals": true}}, {"kind": "keyboard", "key": "Space"}]}`})
	page.See("Gravity")
	page.Check("playtests")
	page.Click("Report of Gravity")
	page.See("<b>no coins</b>")
	page.See("game.Workspace.Script, line 2")
	page.See("equals true")
	page.Check("playtests-report")
}
