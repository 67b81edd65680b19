package playtests_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/backend/playtest"
	"studio-sidecar/e2e/harness"
)

const collectACoin = `{"name": "Collect a coin", "steps": [
	{"kind": "play", "action": "start"},
	{"kind": "waitForCharacter"},
	{"kind": "luau", "code": "local coin = game:GetService('CollectionService'):GetTagged('Coin')[1] coin.Name = 'Goal' coin.Parent = workspace"},
	{"kind": "navigate", "target": "game.Workspace.Goal"},
	{"kind": "waitUntil", "code": "return game.Players.Player1.leaderstats.Coins.Value", "timeoutMs": 3000, "saveAs": "coins"},
	{"kind": "assert", "from": "coins", "expect": {"equals": 0, "not": true}},
	{"kind": "keyboard", "key": "LeftShift"},
	{"kind": "console", "expect": {"matches": "(?<=ready with )\\d+ coins"}},
	{"kind": "tool", "tool": "get_studio_state", "expect": {"contains": "Play"}},
	{"kind": "tool", "tool": "roblox_place_guard", "expect": {"jsonPath": "$.playing", "truthy": true}},
	{"kind": "capture", "name": "after"}
]}`

func TestAPlantedBugFailsWithItsLineAndPassesOnceFixed(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := demo(t, preset)
		const findScript = `local script = game:GetService("ServerScriptService"):FindFirstChild("CoinService", true) `
		path := "game." + studio.Luau(findScript+`sim.setSource(script, (script.Source:gsub("Wallet%.add", "Wallet.gain"))) return script:GetFullName()`)

		report := play(agent, collectACoin)
		if report.Passed || report.Failure == nil || len(report.Errors) != 1 {
			t.Fatalf("%+v", report)
		}
		equal(t, "the failing step", report.Failure.Step+" "+report.Failure.Expected+" "+report.Failure.Actual, "steps[4] is truthy 0")
		equal(t, "the error", report.Errors[0].Location.String(), path+":14")
		equal(t, "still playing", isPlaying(agent), false)

		harness.Must[args](agent, "roblox_edit_scripts", args{"placeId": placeID, "scripts": []args{{"path": path, "edits": []args{{"old": "Wallet.gain", "new": "Wallet.add"}}}}})
		reply := agent.Call("roblox_playtest", with(collectACoin))
		if !strings.HasPrefix(reply.Text, `{"passed":true`) {
			t.Fatal(reply.Text)
		}
		equal(t, "still playing", isPlaying(agent), false)
	})
}

func TestTheSmokeTestReportsNewErrorsOnly(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		w, studio, agent := demo(t, preset)
		studio.Luau(`task.spawn(error, "from before")`)
		equal(t, "a sound game", w.CLI("playtest", "--place", "1001").Code, 0)

		studio.Luau(`Instance.new("Script", workspace).Source = "for _ = 1, 3 do task.spawn(function() error('<&>') end) end"`)
		got := w.CLI("playtest", "--place", "1001", "--junit", "report.xml")
		equal(t, "exit code and place", got.Code == 1 && strings.Contains(got.Stdout, "(3 times)") && strings.Contains(got.Stdout, "at game.Workspace.Script:1"), true)
		var suite struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
		}
		junit, _ := os.ReadFile(filepath.Join(w.Home, "report.xml"))
		equal(t, "JUnit", fmt.Sprint(xml.Unmarshal(junit, &suite), suite), "<nil> {5 1}")
		equal(t, "still playing", isPlaying(agent), false)
	})
}

func TestAWrongScenarioStartsNothing(t *testing.T) {
	t.Parallel()
	_, studio, agent := demo(t, harness.Kindest)
	for step, cause := range map[string]string{
		`{"kind":"tool","tool":"start_stop_play","arguments":{"is_start":true,"placeId":2}}`: "its own place",
		`{"kind":"tool","tool":"roblox_call_tool","arguments":{"name":"start_stop_play"}}`:   "its own name",
		`{"kind":"dance"}`: `steps[1], the kind "dance"`,
		`{"kind":"luau"}`:  "needs code",
		`{"kind":"luau","code":"return 1","expects":{}}`:           `unknown field "expects"`,
		`{"kind":"luau","code":"return 1","expect":{"not":true}}`:  "expect needs",
		`{"kind":"capture","expect":{"truthy":true}}`:              "takes no expect",
		`{"kind":"assert","from":"typo","expect":{"truthy":true}}`: `saveAs "typo"`,
		`{"kind":"console","expect":{"matches":"("}}`:              "no regular expression",
		`{"kind":"wait","milliseconds":300001}`:                    "from 0 to 300000",
		`{"kind":"tool","tool":"no_such_tool"}`:                    "because of steps[1]",
		`{"kind":"keyboard","actions":[{"action":"hop"}]}`:         "because of steps[1]",
	} {
		refusal := agent.Call("roblox_playtest", with(`{"steps":[{"kind":"play","action":"start"},`+step+`]}`)).Problem()
		if refusal.Outcome != "refused" || !strings.Contains(refusal.Cause, cause) {
			t.Errorf("%s: %+v", step, refusal)
		}
	}
	equal(t, "playtests started", studio.Stats().CallsByTool["start_stop_play"], 0)
}

func TestAStepThatCannotBeCheckedIsNoPass(t *testing.T) {
	t.Parallel()
	_, studio, agent := demo(t, harness.Kindest)
	equal(t, "no Server outside a playtest", statuses(play(agent, `{"steps": [
		{"kind": "luau", "code": "return 1", "saveAs": "x", "expect": {"equals": 2, "not": true}, "continueOnFailure": true},
		{"kind": "assert", "from": "x", "expect": {"truthy": false}},
		{"kind": "wait", "milliseconds": 0}]}`)), "[steps[0]:unchecked steps[1]:unchecked steps[2]:skipped output:passed]")

	studio.Luau(`Instance.new("Script", workspace).Source = "task.spawn(error, 'buried') for i = 1, 2000 do print(i) end"`)
	report := play(agent, `{"steps": [{"kind": "play", "action": "start"}]}`)
	equal(t, "an error buried by prints", fmt.Sprint(report.Passed, " ", statuses(report)), "false [steps[0]:passed after:passed output:unchecked]")
}

func TestAProjectsScenarioRunsByNameAndLeavesItsArtifacts(t *testing.T) {
	t.Parallel()
	w, _, _ := demo(t, harness.Kindest)
	dir := t.TempDir()
	w.MustCLI("project", "init", dir, "--place", "1001")
	scenarios := filepath.Join(dir, ".sidecar", "scenarios")
	for name, text := range map[string]string{
		"look.jsonc": "\uFEFF// A picture.\r\n{\"version\": 1, \"name\": \"Look\", \"steps\": [{\"kind\": \"capture\", \"name\": \"../lobby\"},],}\r\n",
		"wrong.json": "{\"steps\": [\n{\"kind\": \"wait\", \"milliseconds\": 1},\n{\"kind\": \"play\"}]}",
	} {
		if err := os.WriteFile(filepath.Join(scenarios, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	agent := w.Agent("--project", dir)
	equal(t, "the scenario that init wrote", harness.Must[playtest.Report](agent, "roblox_playtest", args{"scenario": "smoke"}).Passed, true)
	report := harness.Must[playtest.Report](agent, "roblox_playtest", args{"scenario": args{"name": "look"}})
	kept, _ := filepath.Glob(filepath.Join(dir, ".sidecar", "artifacts", "*-look", "*"))
	for i := range kept {
		kept[i], _ = filepath.Rel(report.Artifacts, kept[i])
	}
	equal(t, "artifacts", fmt.Sprint(kept), "[junit.xml output.log report.json steps-0-lobby-1.jpeg]")
	cause := agent.Fails("bad_file", "roblox_playtest", args{"scenario": "wrong"}).Cause
	equal(t, "file, line and cause in "+cause, strings.Contains(cause, "wrong.json") && strings.Contains(cause, "3") && strings.Contains(cause, "needs action"), true)
}
