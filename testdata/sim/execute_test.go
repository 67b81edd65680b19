package main

import (
	"strings"
	"testing"
)

func TestReturnsAreLossy(t *testing.T) {
	stub, _ := startPair(t)
	stub.expectAll(
		`print("only in Output")`, "nil",
		`return 1.5, "second"`, "1.5",
		`return "a\0b\r\n"`, "a\x00b\r\n",
		`return workspace.Terrain`, "Workspace.Terrain",
		`return Vector3.new(1, 2, 3)`, "1, 2, 3",
		`return CFrame.new(1, 2, 3)`, `…"Position":"1, 2, 3"`,
		`return print`, "…function: 0x",
		`return coroutine.running()`, "nil",
		`return {10, nil, 30, lost = true}`, `{"1":10}`,
		`return {}`, "[]",
		`local t = {} t.t = t return t`, "…tables cannot be cyclic",
		`return {[true] = 1}`, "…Invalid table key type used",
		`return {("x"):rep(100000)}`, "[Complex Table]",
		`return {"\255"}`, "[Complex Table]",
	)
}

func TestLongRepliesAreCut(t *testing.T) {
	stub, studio := startPair(t)
	const marker = "... (truncated)"
	stub.expectAll(
		`return ("x"):rep(100000)`, strings.Repeat("x", 100000),
		`return ("x"):rep(100001)`, strings.Repeat("x", 100000)+marker,
		`return ("漢"):rep(40000)`, strings.Repeat("漢", 33333)+marker,
		`error(("x"):rep(100000))`, "…x"+marker,
	)
	studio.post("/set?reply-unit=characters&reply-limit=3&request-limit=100")
	stub.expectAll(`return "漢漢漢漢"`, "漢漢漢"+marker, "--"+strings.Repeat("x", 100), "…too large")
}

func TestErrorsAndBytes(t *testing.T) {
	stub, studio := startPair(t)
	const pack = "sabuiltin_Assistant.rbxm.Assistant.Packages._Index.AssistantUI.AssistantUI"
	stub.expectAll(
		"workspace.Gravity = 5\nerror('boom')",
		"error: "+pack+".Tools.ExecuteLuauTool:125: "+pack+".Util.CommandExecution:54: AssistantCommand:2: boom",
		`return workspace.Gravity`, "5",
		`local = 1`, "error: Failed to parse command code",
		`return select(2, xpcall(function() return workspace.Nothing end, debug.traceback))`,
		"Nothing is not a valid member of Workspace \"Workspace\"\nAssistantCommand:1\nAssistantCommand:1\n",
		`return "a\255b"`, "a\uFFFDb",
	)
	studio.post("/set?error-prefix=bare&non-utf8=mangle")
	stub.expectAll(`error("boom")`, "…CommandExecution:54: boom", `return "a\255\r\n\0b"`, "a?\n")
	studio.post("/set?non-utf8=error&unparsable=hang&call-timeout=200ms")
	stub.expectAll(`local = 1`, "error: Request timeout", `return 1`, "error: Request timeout")
	studio.post("/set?call-timeout=1m")
	studio.post("/fault?kind=thaw")
	stub.expectAll(`return "\255"`, "error: Can't convert to JSON")
}

func TestEnvironment(t *testing.T) {
	stub, studio := startPair(t)
	stub.expectAll(
		`plain, shared.kept, _G.kept = 1, 2, 3 return script`, "nil",
		"return `{plain} {shared.kept} {_G.kept} {sim}`", "nil 2 3 nil",
		`task.delay(600, function() shared.kept = nil end) return task.wait(0.01) >= 0.01`, "true",
		`x = 4 return loadstring("return x + workspace.Gravity // 1")()`, "200",
		`return select(2, loadstring("\nlocal = 1", "=mine"))`, "…mine:2: Expected identifier",
		`workspace.CurrentCamera.CameraType = "Scriptable"`, "nil",
		`return workspace.CurrentCamera.CameraType`, "Enum.CameraType.Fixed",
		`return workspace.UniqueId`, "…lacking capability RobloxScript",
	)
	expect(t, "before expiry", studio.luau(`sim.advance(300) return sim.shared().kept`), "2")
	expect(t, "after expiry", studio.luau(`sim.advance(301) return sim.shared().kept`), "nil")
	studio.luau(`sim.onCall(function(n) workspace:SetAttribute("Calls", n) end)`)
	stub.expectAll(`return workspace:GetAttribute("Calls")`, "1", `return workspace:GetAttribute("Calls")`, "2")
	if got := studio.stat("mutations"); got != 1 {
		t.Errorf("counted %d mutations, but the agent made 1", got)
	}
	if got := studio.stat("luauCalls"); got != 10 {
		t.Errorf("counted %d calls of 10", got)
	}
}

func TestSandbox(t *testing.T) {
	stub, studio := startPair(t, "--game", "demo")
	const editor = `game:GetService("ScriptEditorService")`
	for _, c := range []struct{ setting, code, allowed, withheld string }{
		{"script-globals=off", `return type(shared) .. type(_G)`, "tabletable", "nilnil"},
		{"loadstring=off", `return loadstring("return 1")()`, "1", "…loadstring() is not available"},
		{"script-parenting=off", `return Instance.new("Script", workspace)`, "Workspace.Script", "…cannot reparent 'Script'"},
		{"require=off", `return require(game.ReplicatedStorage.Shared.Config).speedPrice`, "5", "…cannot require 'Config' since"},
		{"encoding-service=off", `return game:GetService("EncodingService")`, "EncodingService", "…not a valid Service name"},
		{"plugin-gui=read-only", `return Instance.new("Folder", game.PluginGuiService)`, "PluginGuiService.Folder", "…cannot modify"},
		{"plugin-gui=locked", `return #game.PluginGuiService:GetChildren()`, "1", "…cannot access"},
		{"editor-api=off", `return ` + editor + `:GetEditorSource(workspace.Script)`, "", "…lacking capability Plugin"},
		{"plugin-api=off", `return game:GetDebugId()`, "…0_", "…lacking capability Plugin"},
		{"source-access=off", `return workspace.Script.Source`, "", "…PluginOrOpenCloud"},
	} {
		stub.expectAll(c.code, c.allowed)
		studio.post("/set?" + c.setting)
		stub.expectAll(c.code, c.withheld)
	}
	expect(t, "the person", studio.luau(`return Instance.new("Script", workspace).Source .. type(shared)`), "table")
}

func TestSerialAndConcurrentCalls(t *testing.T) {
	stub, studio := startPair(t)
	slow := stub.begin("execute_luau", inEdit(`task.wait(0.1) shared.done = true`))
	stub.expectAll(`return shared.done`, "true")
	stub.await(slow)

	studio.post("/set?calls=concurrent")
	waiting := stub.begin("execute_luau", inEdit(`repeat task.wait() until shared.go return "released"`))
	stub.expectAll(`shared.go = true`, "nil")
	expect(t, "the yielding call", stub.await(waiting).text(), "released")
}

func TestUndoRecordingIsAlreadyOpen(t *testing.T) {
	stub, studio := startPair(t)
	const history = `game:GetService("ChangeHistoryService")`
	stub.expectAll(
		`return `+history+`:TryBeginRecording("mine")`, "nil",
		`Instance.new("Part", workspace):AddTag("New") workspace.Gravity = 1 error("late")`, "…late",
		`return "a read is no step"`, "a read is no step",
	)
	const state = "return `{workspace:FindFirstChild('Part')} {workspace.Gravity // 1}`"
	expect(t, "after Ctrl+Z", studio.luau("sim.undo() "+state), "nil 196")
	expect(t, "after redo", studio.luau(history+":Redo() "+state), "Part 1")
	cancel := `workspace.Gravity += 1 ` + history + `:FinishRecording("", "Cancel") return workspace.Gravity`
	stub.expectAll(cancel, "…belongs to another plugin")
	studio.post("/set?cancel-recording=ignored")
	stub.expectAll(cancel, "3")
	studio.post("/set?cancel-recording=reverts")
	stub.expectAll(cancel, "3")
}

func TestFaults(t *testing.T) {
	stub, studio := startPair(t)
	const count = `shared.n = (shared.n or 0) + 1 return "call " .. shared.n .. " ran"`
	studio.post("/fault?kind=garble-reply&skip=1")
	studio.post("/fault?kind=corrupt-reply&skip=2")
	stub.expectAll(count, "call 1 ran", count, "##########", count, "call 3 Ran")

	studio.post("/fault?kind=drop-reply")
	lost := stub.begin("execute_luau", inEdit(count))
	stub.expectAll(count, "call 5 ran")

	studio.post("/fault?kind=freeze")
	frozen := stub.begin("execute_luau", inEdit(count))
	eventually(t, "the call arrives", func() bool { return studio.stat("luauCalls") == 6 })
	expect(t, "while frozen", studio.luau(`return sim.shared().n`), "5")
	studio.post("/fault?kind=thaw")
	expect(t, "after the thaw", stub.await(frozen).text(), "call 6 ran")
	if len(lost) > 0 {
		t.Error("the dropped reply arrived")
	}

	studio.post("/fault?kind=detach-mid-call")
	stub.expectAll(count, "…Unable to reach")
	eventually(t, "Studio is back", func() bool { return stub.luau(`return shared.n`) == "7" })
	studio.post("/fault?kind=exit-mid-call")
	stub.expectAll(count, "…Unable to reach")
	eventually(t, "Studio is gone", func() bool { return stub.list() == `{"studios":[]}` })
}

func TestHarshestPreset(t *testing.T) {
	stub, _ := startPair(t, "--preset", "harshest", "--set", "luau-delay=0s", "--set", "signals=immediate")
	stub.expectAll(
		"return `{shared} {_G} {(pcall(loadstring, ''))} {(pcall(game.GetService, game, 'EncodingService'))}`", "nil nil false false",
		`local seen workspace.ChildAdded:Once(function(child) seen = child end) Instance.new("Part", workspace) return seen`,
		"Workspace.Part",
	)
}
