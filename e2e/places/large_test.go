package places_test

import (
	"os"
	"strings"
	"testing"

	"studio-sidecar/backend/rawluau"
	"studio-sidecar/backend/results"
	"studio-sidecar/e2e/harness"
)

const countStaged = `local n = #game:GetService("PluginGuiService"):GetChildren() for _ in sim.shared() or {} do n += 1 end return n`

func TestALargeResultIsWholeSavedAndPaged(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		before := studio.Luau(countStaged)
		want := strings.Repeat("é🎮", 9000) + noiseText(300_000)
		reply := agent.Call("roblox_luau_safe", args{"placeId": placeID, "code": noise + `return ("é🎮"):rep(9000) .. noise(300000)`})
		equal(t, "savedTo comes first", strings.HasPrefix(reply.Text, `{"savedTo":`), true)
		out := run(agent, noise+`return ("é🎮"):rep(9000) .. noise(300000)`)
		equal(t, "whole", out.Complete && out.Result == want && out.Bytes == len(want) && out.Chunks > 2, true)
		equal(t, "staged afterwards", studio.Luau(countStaged), before)

		var paged strings.Builder
		for offset := int64(0); paged.Len() == 0 || offset > 0; {
			page := harness.Must[results.Page](agent, "roblox_read_result", args{"savedTo": out.SavedTo, "offset": offset})
			paged.WriteString(page.Text)
			offset = page.NextOffset
		}
		equal(t, "paged", paged.String() == want, true)
		agent.Fails("no_such_result", "roblox_read_result", args{"savedTo": out.SavedTo + "/../../hub.json"})
	})
}

func TestPastTwoMegabytesTheReplyHasTheStart(t *testing.T) {
	t.Parallel()
	_, _, agent := harness.Ready(t, harness.Kindest, placeID)
	equal(t, "two megabytes", len(run(agent, `return ("ab"):rep(2^20)`).Result), 2<<20)
	out := run(agent, `for i = 1, 3000 do print(("x"):rep(1000)) end return ("abc"):rep(2^20)`)
	saved, _ := os.ReadFile(out.SavedTo)
	printed, _ := os.ReadFile(out.OutputSavedTo)
	equal(t, "saved", string(saved) == strings.Repeat("abc", 1<<20), true)
	equal(t, "saved prints", strings.Count(string(printed), "\n"), 3000)
	equal(t, "said to be a start", !out.Complete && out.Bytes == 3<<20 && len(out.Result) == results.PageSize && len(out.Output) < 40, true)
}

func TestWithNowhereToStageTheFirstPartComesAndTheCodeRanOnce(t *testing.T) {
	t.Parallel()
	_, studio, agent := harness.Ready(t, harness.Harshest, placeID, "--set", "plugin-gui=locked")
	out := run(agent, noise+`workspace:SetAttribute("N", (workspace:GetAttribute("N") or 0) + 1) return noise(200000)`)
	equal(t, "a true start", out.OK && !out.Complete && out.Bytes == 200_000 && len(out.Result) > 10_000 && strings.HasPrefix(noiseText(200_000), out.Result), true)
	equal(t, "times run", studio.Luau(`return workspace:GetAttribute("N")`), "1")
}

func TestStagedPagesExpireWhenNobodyFetchesThem(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		run(agent, "return 1")
		before := studio.Luau(countStaged)
		studio.Post("/fault?kind=garble-reply")
		agent.Fails("reply_damaged", "roblox_luau_safe", args{"placeId": placeID, "code": noise + "return noise(200000)"})
		equal(t, "something is staged", studio.Luau(countStaged) != before, true)
		equal(t, "nothing staged would be saved", studio.Luau(`for _, i in game:GetService("PluginGuiService"):GetDescendants() do if i.Archivable then return i.Name end end`), "nil")
		studio.Luau("sim.advance(600) task.wait()")
		equal(t, "staged later", studio.Luau(countStaged), before)
	})
}

func TestChunkBytesCapsEveryReply(t *testing.T) {
	t.Parallel()
	_, studio, agent := harness.Ready(t, harness.Kindest, placeID, "--game", "demo")
	out := harness.Must[rawluau.Output](agent, "roblox_luau_safe", args{"placeId": placeID, "chunkBytes": 1000, "code": noise + "return noise(20000)"})
	equal(t, "result", out.Result, noiseText(20_000))
	if largest := studio.Stats().LargestReply; largest > 1000 {
		t.Errorf("a reply had %d bytes", largest)
	}
}
