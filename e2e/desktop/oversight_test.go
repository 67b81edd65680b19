package desktop_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/activity"
	"studio-sidecar/e2e/desktop/gui"
	"studio-sidecar/e2e/harness"
)

func requireIn(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is not in %s", part, text)
	}
}

func TestApprovalInTheRealWindow(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	desktop := gui.StartDesktop(t, w)
	studio, agent := w.Studio(demoPlace), w.Agent()
	desktop.Launch()
	window := desktop.Window()
	mark := func() string { return studio.Luau(`return workspace:GetAttribute("Mark")`) }

	t.Log("neither stray keys nor closing the window decide a card")
	reply := askToRun(t, agent, `workspace:SetAttribute("Mark", "approved") -- once`)
	window.See("Only scripts can be brought back")
	window.Press("Return", "space", "y", "Escape")
	window.Screenshot("window-approval")
	window.Close()
	desktop.TrayShows("1 request waiting for you")
	requireIn(t, mark(), "nil")
	desktop.ClickTray("Show what would happen…")
	window = desktop.Window()
	window.Click("Let it work here until Studio closes")
	reply()
	requireIn(t, mark(), "approved")
	askToRun(t, agent, `workspace:SetAttribute("Mark", "granted")`)()
	requireIn(t, mark(), "granted")

	t.Log("the tray answers a question")
	reply = ask(t, agent, "roblox_ask_person", harness.Args{"question": "Which colour?", "suggestions": []string{"Red", "Blue"}})
	desktop.Notified("Which colour?")
	desktop.ClickTray("> Blue")
	requireIn(t, reply().Text, `"answer":"Blue"`)
}

func TestCardsAndPermissions(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	w.Broker()
	w.Studio(demoPlace).Luau(`local s = Instance.new("ModuleScript") s.Name, s.Source, s.Parent = "Config", "return {\n\treward = 5,\n}\n", workspace`)
	page, agent := gui.OpenPage(w, "settings"), w.Agent()
	page.See("Upload folders")

	reply := ask(t, agent, "roblox_ask_person", harness.Args{"question": "Should <b>coins</b> respawn?", "suggestions": []string{"Yes, after 10 seconds", "No"}})
	page.See("Should <b>coins</b> respawn?")
	page.Fill("Your answer", "Only gold ones")
	page.Check("question")
	page.Click("Send")
	requireIn(t, reply().Text, "Only gold ones")

	reply = ask(t, agent, "multi_edit", harness.Args{
		"placeId": demoPlace, "datamodel_type": "Edit", "file_path": "Workspace.Config",
		"edits": []harness.Args{{"old_string": "5", "new_string": "50"}},
	})
	page.See("reward = 50,")
	page.Check("approval-diff")
	page.Click("Deny")
	requireIn(t, reply().Text, "denied")

	code := "-- end \u202e\nfor i = 1, 3 do print(\"a -- b\", `{i}`) end --[[ if\n]] return nil"
	reply = ask(t, agent, "roblox_batch", harness.Args{"calls": []harness.Args{
		{"name": "roblox_luau_safe", "arguments": harness.Args{"placeId": demoPlace, "code": code}},
		{"name": "roblox_notes", "arguments": harness.Args{"placeId": demoPlace, "action": "add", "text": "Prices live in Config."}},
	}})
	page.Step("approvals", "seeColours", map[string][]string{
		"keyword": {"for", "do", "end", "return", "nil"}, "string": {`"a -- b"`}, "number": {"1", "3"}, "comment": {"-- end U+202E", "--[[ if\n]]"},
	})
	page.Check("approval-batch")
	page.Click("Let it work here until Studio closes")
	requireIn(t, reply().Text, `"ok":true`)
	page.See("test-agent works in")
	page.See("Prices live in Config.")

	page.Click("Rules for tools")
	page.Fill("Find a tool", "script")
	page.Step("settings", "chooseRule", "roblox_read_scripts", "Never allowed")
	page.Check("tool-rules")
	page.Click("Close")
	page.Check("permissions")
	agent.Fails("tool_denied", "roblox_read_scripts", harness.Args{})

	page.Click("End grant")
	page.SeeNo("test-agent works in")
	page.Click("Delete the note: Prices live in Config.")
	page.See("There are none yet.")
}

func TestActivityScreen(t *testing.T) {
	w := harness.New(t, harness.Kindest)
	harness.Check(t, w.State.Create())
	var log strings.Builder
	for i := range 100_000 {
		record := activity.Record{Format: 1, ID: fmt.Sprint(i), Time: time.Now(), Client: "cursor", Effect: "read", Outcome: "applied"}
		record.Tool, record.Summary = "roblox_search", fmt.Sprintf("Search number %d.", i)
		harness.Check(t, json.NewEncoder(&log).Encode(record))
	}
	harness.Check(t, os.WriteFile(w.State.Path("activity-1.jsonl"), []byte(log.String()), 0o600))
	w.Broker()
	w.Studio(demoPlace, "--game", "demo")
	agent, page := w.Autonomous().Agent(), gui.OpenPage(w, "activity")
	page.See("Search number 99999.")

	agent.Call("roblox_luau_safe", harness.Args{"placeId": demoPlace, "code": "return '<img src=x>'"})
	agent.Call("roblox_luau_safe", harness.Args{"placeId": 5, "code": "return 1"})
	page.See("No Studio has place 5 open")
	page.Check("activity")
	page.Click("Details of Run Luau in Edit")
	page.See("<img src=x>")
	page.See("Allowed by your settings")
	page.Check("activity-details")
	page.Click("Close")

	page.Click("Older")
	page.See("Search number 99701.")
	page.Fill("Search", "NUMBER 7.")
	page.See("Search number 7.")
	page.Step("activity", "filterBy", "Outcome", "Refused")
	page.See("No call matches")
}
