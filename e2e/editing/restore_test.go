package editing_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"studio-sidecar/backend/rawluau"
	"studio-sidecar/backend/restore"
	"studio-sidecar/e2e/harness"
)

const destroyEveryScript = `for _, name in {"Workspace", "ReplicatedStorage", "ServerScriptService", "ServerStorage", "StarterGui", "StarterPlayer"} do
	for _, instance in game[name]:GetDescendants() do
		if instance:IsA("LuaSourceContainer") then instance:Destroy() end
	end
end`

func TestDestroyedScriptsComeBackAfterARestart(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.person(`for i = 2, 4 do add(add(workspace.Coins:GetChildren()[i], "Script", "Spin", "-- " .. i), "ModuleScript", "a.b\255", "\0\r\n") end
			server.Shop.Enabled = false server.Shop.RunContext = Enum.RunContext.Server server.Shop:AddTag("Money")
			server.Shop:SetAttribute("Tint", Color3.new(0.1, 0.2, 0.3))`)
		before := d.dump()
		ran := d.luau(destroyEveryScript)
		d.equal("changed", ran.Changed, "Deleted 14 scripts")
		empty := d.dump()
		d.world.StartHub().Kill()
		d.agent = d.world.Agent()
		d.agent.Await(d.studio)

		undo := d.restore(ran.CheckpointID)
		d.equal("losses", undo.Restored.NotRestored, "[]")
		d.is(before, "after the restore")
		d.fails("already_undone", "checkpoint", args{"action": "restore", "id": ran.CheckpointID})
		d.restore(undo.CheckpointID)
		d.is(empty, "after undoing the restore")
	})
}

func TestRawLuauIsUndoneAsFarAsScriptsGo(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.person(`add(server.Wallet, "IntValue", "Rate")`)
		before := d.dump()
		code := `local server = game.ServerScriptService
			server.Shop.Source = "broken" server.Shop:SetAttribute("A", 1) server.CoinService:SetAttribute("Version", 4)
			server.Wallet.Name = "Purse" game.ReplicatedStorage.Shared:Destroy()`
		if d.preset == harness.Kindest {
			code += ` server.Purse.Parent = game.ServerStorage Instance.new("Script", workspace)`
		}
		ran := d.luau(code + ` error("halfway")`)
		shown := d.agent.Call("roblox_checkpoint", here(args{"action": "show", "id": "last"})).Text
		d.contains(shown, "+broken", `"change":"moved"`, "test-agent", "Folder Shared")
		d.restore(ran.CheckpointID)
		d.is(before, "after the restore")

		d.person(`for i, coin in workspace.Coins:GetChildren() do add(coin, "Script", "Spin", "-- " .. i) end`)
		ran = d.luau(`workspace.Coins:GetChildren()[2]:Destroy() Instance.new("Fire", workspace)`)
		d.contains(ran.Note, "cannot bring back: Part Coin", "leaves in place: Fire Fire")
		d.contains(fmt.Sprint(d.restore(ran.CheckpointID).Restored.NotRestored), "Part Coin", "A new Folder holds its scripts")
		d.equal("no coin has another's script", d.person(`local all = {}
			for _, coin in workspace.Coins:GetChildren() do table.insert(all, coin.Spin.Source .. coin.ClassName .. #coin:GetChildren()) end
			table.sort(all) return table.concat(all)`), "-- 1Part1-- 2Folder1-- 3Part1-- 4Part1-- 5Part1")
	})
}

func TestLaterWorkIsSparedUnlessForced(t *testing.T) {
	eachPreset(t, func(d *desk) {
		before := d.dump()
		ran := d.luau(`game.ServerScriptService.Shop.Source = "-- agent" game.ServerScriptService.Wallet.Source = "-- agent"`)
		built := d.mutate(args{"kind": "create", "parent": "Workspace", "className": "Part", "name": "Wall"},
			args{"kind": "set-properties", "target": "Workspace.Baseplate", "properties": args{"Transparency": 0.3}})
		d.person(`server.Shop.Source = "-- teammate" workspace.Wall.Color = Color3.new(1, 0, 0) workspace.Baseplate.Transparency = 0.9`)
		worked := d.dump()
		d.fails("later_work", "checkpoint", args{"action": "restore", "id": ran.CheckpointID}, "Shop has changed since")
		d.fails("later_work", "checkpoint", args{"action": "restore", "id": built.CheckpointID}, "Workspace.Wall has changed", "Transparency of")
		d.is(worked, "after the refusals")

		one := call[restore.Output](d, "checkpoint", args{"action": "restore", "id": ran.CheckpointID, "path": "ServerScriptService.Wallet"})
		d.equal("one script", []any{one.Restored.Changes, d.person("return server.Shop.Source")}, []any{1, "-- teammate"})

		worked = d.dump()
		back := d.restore(ran.CheckpointID, "goBack", "force")
		d.equal("overwritten", len(back.Restored.Overwritten), 3)
		d.is(before, "after going back")
		d.restore(back.CheckpointID)
		d.is(worked, "after undoing that")
	})
}

func TestGoingBackAcrossStepsAndToAManualPoint(t *testing.T) {
	eachPreset(t, func(d *desk) {
		before := d.dump()
		mark := call[restore.Output](d, "checkpoint", args{"action": "create", "label": "Before the shop"}).CheckpointID
		first := d.edit(args{"path": "ReplicatedStorage.Shared.Prices", "className": "ModuleScript", "source": "return 1"}).CheckpointID
		d.mutate(args{"kind": "rename", "target": "ReplicatedStorage.Shared", "name": "Common"}, args{"kind": "delete", "target": "Workspace.Map"})
		d.luau(`game.ReplicatedStorage.Common.Prices.Source = "return 2" game.ReplicatedStorage.Common.Config:Destroy()`)
		d.edit(replacing("ReplicatedStorage.Common.Prices", "2", "3"))
		back := d.restore(first, "goBack")
		d.equal("steps undone", len(back.Restored.Undone), 4)
		d.is(before, "after going back")

		d.restore(back.CheckpointID)
		d.person(`server.Shop.Source = "-- mine"`)
		d.fails("later_work", "checkpoint", args{"action": "restore", "id": mark}, "Shop was changed outside Sidecar")
		d.restore(mark, "force")
		d.is(before, "after returning to the manual point")

		call[restore.Output](d, "checkpoint", args{"action": "remove", "id": mark})
		d.fails("no_checkpoint", "checkpoint", args{"action": "show", "id": mark})
	})
}

func TestTheWayBackDoesNotDependOnTheReply(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.luau("return")
		before := d.dump()
		for tool, given := range map[string]args{
			"roblox_luau_safe": {"code": "game.ServerScriptService.Shop:Destroy()"},
			"roblox_mutate":    {"operations": []args{{"kind": "delete", "target": "Workspace.Coins"}}},
		} {
			d.studio.Post(fmt.Sprint("/fault?kind=garble-reply&skip=", map[string]int{"roblox_mutate": 1}[tool]))
			failure := d.agent.Fails("reply_damaged", tool, here(given))
			details, _ := failure.Details.(map[string]any)
			d.fails("later_work", "checkpoint", args{"action": "restore", "id": details["checkpointId"]}, "never said")
			d.restore(fmt.Sprint(details["checkpointId"]), "force")
			d.is(before, "after restoring "+tool)
		}
	})
}

func TestALocalPlacesFileIsCopiedBeforeTheFirstWrite(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "Obby.rbxl")
	if err := os.WriteFile(file, []byte("as saved"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, _, agent := harness.Ready(t, harness.Kindest, 0, "--file", file)
	for range 2 {
		harness.Must[rawluau.Output](agent, "roblox_luau_safe", args{"placeFile": file, "code": "return"})
	}
	points := harness.Must[restore.Output](agent, "roblox_checkpoint", args{"placeFile": file, "action": "list"}).Checkpoints
	if copied, err := os.ReadFile(points[1].SavedCopy); string(copied) != "as saved" || points[0].SavedCopy != "" {
		t.Errorf("the copy holds %q (%v), and the points are %+v", copied, err, points)
	}
}

func TestUndoingANewScriptSparesScriptsAddedInsideItSince(t *testing.T) {
	t.Parallel()
	d := open(t, harness.Kindest)
	before := d.dump()
	ran := d.luau(`Instance.new("ModuleScript", Instance.new("Script", game.ServerStorage))`)
	d.person(`add(add(storage.Script, "Folder", "Mine"), "ModuleScript", "Work", "return 1")`)
	d.fails("later_work", "checkpoint", args{"action": "restore", "id": ran.CheckpointID}, "Script.Mine.Work")
	d.person(`storage.Script.Mine.Work:Destroy()`)
	d.contains(fmt.Sprint(d.restore(ran.CheckpointID).Restored.Notes), "Script.Mine goes with")
	d.is(before, "after the restore")
}

func TestLastNeverSkipsAStepThatCannotBeUndone(t *testing.T) {
	t.Parallel()
	d := open(t, harness.Kindest)
	edited := d.edit(args{"path": "ServerScriptService.Shop", "source": "-- wanted"})
	painted := d.luau(`workspace.Gravity = 1`)
	d.contains(fmt.Sprint(d.restore(painted.CheckpointID).Restored.Notes), "properties of other instances")
	d.luau(`workspace.Coins:Destroy()`)
	d.fails("not_undoable", "checkpoint", args{"action": "restore", "id": "last"}, "Removed", edited.CheckpointID)
	d.equal("the edit", d.person(`return server.Shop.Source`), "-- wanted")
}

func TestAnInstanceThatRobloxLocksStopsNoWrite(t *testing.T) {
	t.Parallel()
	d := open(t, harness.Kindest)
	d.person(`local locked = add(storage, "Folder", "Locked") add(locked, "ModuleScript", "Inside", "") sim.setLocked(locked)`)
	d.equal("changed", d.luau(`game.ServerScriptService.Shop:Destroy()`).Changed, "Deleted Shop")
	d.equal("changes", d.mutate(args{"kind": "delete", "target": "Workspace.Coins"}).Changes > 0, true)
}
