package main

import (
	"bytes"
	"image/jpeg"
	"strings"
	"testing"
)

func TestScriptTools(t *testing.T) {
	stub, studio := startPair(t, "--preset", "", "--set", "latency=0s", "--set", "script-parenting=off")
	const path = "game.ServerStorage.New.Module"
	edit := func(className string, edits ...object) string {
		return stub.call("multi_edit", object{"file_path": path, "datamodel_type": "Edit", "className": className, "edits": edits})
	}
	change := func(from, to string) object { return object{"old_string": from, "new_string": to} }
	read := object{"target_file": path}
	expect(t, "no script", stub.call("script_read", read), "error: Script not found at path: "+path)
	expect(t, "create", edit("ModuleScript", change("", "f(a)\n\nf(a)")), "Created Module (ModuleScript) with 1 edits applied")
	expect(t, "its parent", studio.luau("return game.ServerStorage.New.ClassName"), "Folder")
	expect(t, "no match", edit("", change("f", "g"), change("zz", "y")), "error: Edit 2 - old_string 'zz' not found in current content")
	expect(t, "identical", edit("", change("f", "f")), "error: Edit 1 has identical old_string and new_string")
	everywhere := object{"old_string": "(a)", "new_string": "(b)", "replace_all": true}
	expect(t, "modify", edit("", change("f", "g"), change("", "--"), everywhere), "Modified Module (ModuleScript) with 3 edits applied")
	expect(t, "read", stub.call("script_read", read), "     1→--g(a)\n     2→\n     3→f(a)")
	read["start_line_one_indexed"] = 3
	expect(t, "a range alone", stub.call("script_read", read), "…error: ")
	read["should_read_entire_file"] = false
	expect(t, "a range", stub.call("script_read", read), "     3→f(a)")
	expect(t, "grep", stub.call("script_grep", object{"query": "F%("}), "Path: ServerStorage.New.Module | Line: 2 | f(a)")
	expect(t, "no hits", stub.call("script_grep", object{"query": "f(a)"}), "No matches found for the given query.")

	studio.luau(`for i = 1, 60 do Instance.new("Script", workspace).Source = "hit" end
		sim.setSource(game.ServerStorage.New.Module, ("x"):rep(300000))`)
	expect(t, "many hits", stub.call("script_grep", object{"query": "hit"}), "…hit\n... Search stopped after reaching the limit of 50 matches.")
	if found := strings.Count(stub.call("script_search", object{"keywords": "none, scr"}), "path"); found != 10 {
		t.Errorf("script_search found %d scripts", found)
	}
	expect(t, "no cap", stub.call("script_read", object{"target_file": path}), "     1→"+strings.Repeat("x", 300000))
	expect(t, "a wrong type", stub.call("script_grep", object{"query": 1}), "…query must be of type string")
}

func TestExplorerTools(t *testing.T) {
	stub, _ := startPair(t, "--game", "demo")
	tree := stub.call("search_game_tree", object{"datamodel_type": "Edit", "head_limit": 50})
	expect(t, "a cut tree", tree, "…Note: Output limited to 50 nodes (results truncated)\n\n[{")
	tree = stub.call("search_game_tree", object{"datamodel_type": "Edit", "path": "Workspace", "instance_type": "BaseScript"})
	expect(t, "by class", tree, `…"fullPath":"Workspace.Map.Lava.Burn"`)
	expect(t, "any case", stub.call("inspect_instance", object{"path": "workspace.map.LAVA"}), `…"attributes":{"Damage":25}`)
	if twins := strings.Count(stub.call("inspect_instance", object{"path": "Workspace.Coins.Coin"}), "uniqueId"); twins != 5 {
		t.Errorf("inspected %d of 5 twins", twins)
	}
	image := stub.await(stub.begin("screen_capture", object{"capture_id": "a"})).Result.Content[0]
	picture, err := jpeg.Decode(bytes.NewReader(image.Data))
	check(t, err)
	if image.MimeType != "image/jpeg" || picture.At(160, 2) == picture.At(160, 170) {
		t.Errorf("the capture is a blank %s", image.MimeType)
	}
}

func TestConsole(t *testing.T) {
	stub, _ := startPair(t)
	console := func() string { return stub.call("get_console_output", nil) }
	expect(t, "at first", console(), "")
	stub.luau(`print("a", 1) warn("b") task.spawn(function() error("c") end)`)
	expect(t, "plain lines", console(), "a 1\nb\nAssistantCommand:1: c\nStack Begin\nScript 'AssistantCommand', Line 1\nStack End")
	stub.expectAll(`return game.LogService:GetLogHistory()[2].messageType`, "Enum.MessageType.MessageWarning")
	stub.luau(`print(("x"):rep(30000))`)
	expect(t, "the newest bytes", console(), "[TRUNCATED DUE TO LENGTH LIMIT]\n"+strings.Repeat("x", 20000))
	stub.luau(`print(("x"):rep(5e6)) game.LogService:ClearOutput()`)
	expect(t, "after a huge print", console(), "…error: ")
}

func TestCloudTools(t *testing.T) {
	stub, studio := startPair(t)
	expect(t, "insert", stub.call("insert_asset", object{"assetId": "7"}), "Inserted Workspace.Asset7")
	expect(t, "its script", studio.luau(`return workspace.Asset7:FindFirstChildWhichIsA("Script", true)`), "Sway")
	expect(t, "generate", stub.call("generate_mesh", object{"textPrompt": "Cup"}), "Inserted Workspace.Cup")
	expect(t, "upload", stub.call("upload_image", object{"imagePaths": []string{"go.mod"}}), `…{"go.mod":"rbxassetid://`)
	expect(t, "a missing image", stub.call("store_image", object{"filePath": "missing.png"}), "…error: ")
	expect(t, "subagent", stub.call("subagent", object{"task": "look"}), "…finished: look")
	expect(t, "save", stub.call("save_place", nil), `{"status":"Saved"}`)
	invoke := object{"method": "GET", "endpoint": "/x"}
	expect(t, "published", stub.call("open_cloud_invoke", invoke), `…"status":200`)
	studio.post("/set?studio-id=kept")
	studio.post("/open?file=/a.rbxl")
	expect(t, "local", stub.call("open_cloud_invoke", invoke), "…only available in a published game")
	studio.post("/set?tool-set=older")
	expect(t, "an older Studio", stub.call("save_place", nil), "…unknown tool")
}

func TestPlay(t *testing.T) {
	stub, studio := startPair(t, "--game", "demo")
	run := func(side, code string) string {
		return stub.call("execute_luau", object{"code": code, "datamodel_type": side})
	}
	editID := run("Edit", `shared.edit = true return game:GetDebugId()`)
	expect(t, "before", run("Client", ""), "error: Client datamodel is not available in Edit mode")
	expect(t, "start", stub.call("start_stop_play", object{"is_start": true}), "Game Started")
	expect(t, "state", stub.call("get_studio_state", nil),
		"- Current Studio Mode: Play\n- Available DataModels: Client, Server\n- Focused DataModel in the viewport: Client")
	expect(t, "Edit", run("Edit", ""), "error: Edit datamodel is not available in Play mode")
	const facts = "return `{game.PlaceId} {shared.edit} {#game.ServerScriptService:GetChildren()} {game:GetService('RunService'):IsServer()}`"
	expect(t, "Server", run("Server", facts), "11 nil 3 true")
	expect(t, "Client", run("Client", facts), "11 nil 0 false")
	expect(t, "debug ids", run("Server", `return game:GetDebugId() == "`+editID+`"`), "false")
	expect(t, "loadstring", run("Server", `loadstring("")`), "…loadstring() is not available")
	expect(t, "server scripts", stub.call("script_read", object{"target_file": "ServerScriptService.Shop"}), "…Script not found")

	act := func(tool string, arguments object) {
		arguments["datamodel_type"] = "Client"
		expect(t, tool, stub.call(tool, arguments), "Success")
	}
	click := object{"actions": []object{{"action": "mouseButtonClick", "instance_path": "LocalPlayer.PlayerGui.Hud.BuySpeed"}}}
	act("user_mouse_input", click)
	act("character_navigation", object{"x": 16, "y": 3, "z": -15})
	act("user_mouse_input", click)
	act("user_keyboard_input", object{"actions": []object{{"action": "keyDown", "key_code": "LeftShift"}}})
	const player = "local p = game.Players.LocalPlayer return `{p.PlayerGui.Hud.CoinCount.Text} {p.Character.Humanoid.WalkSpeed}`"
	expect(t, "the game was played", run("Client", player), "Coins: 5 30")
	expect(t, "its output", stub.call("get_console_output", nil), "Coin Rush is ready with 5 coins\nPlayer1 cannot afford speed")

	studio.post("/set?play-target=unreachable")
	expect(t, "unreachable", run("Server", ""), "error: Target is not reachable (ExecuteLuau.loadCode, DMN_ID_PLAYSERVER)")
	studio.post("/set?play-target=reachable")
	endless := stub.begin("execute_luau", object{"code": "workspace.Map:Destroy() task.wait(1e6)", "datamodel_type": "Server"})
	eventually(t, "the call runs", func() bool {
		return studio.request("POST", "/luau?dm=Client", `return workspace:FindFirstChild("Map")`) == "nil"
	})
	studio.post("/stop")
	expect(t, "a call that Stop cut short", stub.await(endless).text(), "…(ExecuteLuau.runCode, DMN_ID_PLAYSERVER)")
	expect(t, "Edit is untouched", run("Edit", `return shared.edit and workspace.Map`), "Workspace.Map")
}

func TestToolsThatLetTheCallerDown(t *testing.T) {
	stub, studio := startPair(t, "--set", "play-control=stuck", "--set", "capture=hang")
	start := object{"is_start": true}
	expect(t, "a false success", stub.call("start_stop_play", start), "Game Started")
	expect(t, "after it", stub.call("get_studio_state", nil), "…Mode: Edit")
	studio.post("/set?play-control=reply-lost&call-timeout=100ms")
	expect(t, "a capture", stub.call("screen_capture", object{"capture_id": "a"}), "error: Request timeout")
	expect(t, "a lost reply", stub.call("start_stop_play", start), "error: Request timeout")
	eventually(t, "it plays anyway", func() bool { return strings.Contains(stub.list(), `"mode":"Play"`) })
}
