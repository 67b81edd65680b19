package playtests_test

import (
	"fmt"
	"strings"
	"testing"

	"studio-sidecar/backend/console"
	"studio-sidecar/e2e/harness"
)

func readConsole(agent *harness.Agent, more args) (page console.Page, brief string) {
	more["placeId"] = placeID
	page = harness.Must[console.Page](agent, "roblox_console", more)
	var lines []string
	for _, line := range page.Lines {
		lines = append(lines, fmt.Sprintf("%s %s x%d", line.Level, line.Text, max(line.Count, 1)))
	}
	return page, strings.Join(lines, "; ")
}

func TestTheConsoleGivesOnlyWhatIsNewAndCountsRepeats(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		studio.Luau(`print("same") print("same") warn("Low fuel") print("an error, in name only") warn("Low fuel")`)
		page, got := readConsole(agent, args{})
		equal(t, "first read", got, "output same x2; warning Low fuel x2; output an error, in name only x1")
		page, got = readConsole(agent, args{"cursor": page.Cursor})
		equal(t, "nothing new", got, "")
		studio.Luau(`warn("Low fuel")`)
		_, got = readConsole(agent, args{"cursor": page.Cursor})
		equal(t, "a repeat is new", got, "warning Low fuel x1")
		_, got = readConsole(agent, args{"level": "warning"})
		equal(t, "by level", got, "warning Low fuel x3")
		_, got = readConsole(agent, args{"filter": "SAME"})
		equal(t, "by text", got, "output same x2")
		agent.Fails("bad_arguments", "roblox_console", args{"placeId": placeID, "cursor": "?"})
	})
}

func TestTheConsolePagesAndSaysWhenStudioForgotLines(t *testing.T) {
	t.Parallel()
	_, studio, agent := harness.Ready(t, harness.Kindest, placeID)
	cursor := ""
	readAll := func() (numbers []int, note string) {
		for more := true; more; {
			page, _ := readConsole(agent, args{"cursor": cursor})
			for _, line := range page.Lines {
				var number int
				_, _ = fmt.Sscan(line.Text, &number)
				numbers = append(numbers, number)
			}
			cursor, more, note = page.Cursor, page.More, note+page.Note
		}
		return numbers, note
	}
	printed := 0
	// The second round pushes lines that were read out of Studio's history, and the third unread ones.
	for _, count := range []int{400, 300, 900} {
		studio.Luau(fmt.Sprintf(`for i = %d, %d do print(i, ("x"):rep(200)) end`, printed+1, printed+count))
		numbers, note := readAll()
		kept := min(count, 512)
		printed += count
		equal(t, "lines", fmt.Sprint(len(numbers), numbers[0], numbers[len(numbers)-1]), fmt.Sprint(kept, printed-kept+1, printed))
		equal(t, "says that lines are missing", note != "", count > 512)
	}
}

func TestErrorsLeadToTheScriptThatCanBeEdited(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		studio.Luau(`local module = Instance.new("ModuleScript") module.Name = "Shop v1.2" module.Parent = game.ReplicatedStorage
			module.Source = "return function()\n\terror('no stock')\nend"
			local hud = Instance.new("LocalScript") hud.Name = "My Hud" hud.Parent = game.StarterPlayer.StarterPlayerScripts
			hud.Source = "\n\nrequire(game.ReplicatedStorage['Shop v1.2'])()"`)
		harness.Must[args](agent, "roblox_luau_safe", args{"placeId": placeID, "code": "return 1"})
		studio.Post("/play")
		var page console.Page
		harness.Eventually(t, "the error", func() bool { page, _ = readConsole(agent, args{"level": "error"}); return len(page.Lines) > 0 })
		raised := page.Lines[0]
		equal(t, "raised at", fmt.Sprint(raised.DataModel, " ", raised.Location), `Client game.ReplicatedStorage["Shop v1.2"]:2`)
		equal(t, "called from", raised.Stack[len(raised.Stack)-1].String(), "game.StarterPlayer.StarterPlayerScripts.My Hud:3")
	})
}
