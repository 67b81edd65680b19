package projects_test

import (
	"testing"

	"studio-sidecar/backend/edit"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/restore"
	"studio-sidecar/backend/rojosync"
	"studio-sidecar/e2e/harness"
)

const (
	shop, shopFile     = "game.ReplicatedStorage.Shared.Shop", "src/shared/Shop/init.luau"
	prices, pricesFile = "game.ReplicatedStorage.Shared.Prices", "src/shared/Prices.luau"
)

func editing(scripts ...args) args { return args{"placeId": 101, "scripts": scripts} }

func TestARojoOwnedScriptIsEditedInItsFile(t *testing.T) {
	t.Parallel()
	for _, preset := range harness.Presets {
		g := syncedGame(t, preset, "")
		before := g.read(shopFile)
		out := harness.Must[edit.Output](g.visitor, "roblox_edit_scripts", editing(
			args{"path": shop, "edits": []args{{"startLine": 2, "endLine": 2, "new": "-- doubled\nreturn Prices.sword * 2"}}},
			args{"path": "ServerScriptService/Jobs/Daily", "className": "Script", "source": "print(1)\n"},
		))
		g.expect(shopFile, "local Prices = require(script.Parent.Prices)\r\n-- doubled\r\nreturn Prices.sword * 2\r\n")
		g.expect("src/server/Jobs/Daily.server.luau", "print(1)\n")
		if out.Sync.Status != rojosync.Proven || out.Scripts[0].File != shopFile || out.Scripts[1].Status != "created" || g.studio.Stats().Mutations != 0 {
			t.Fatalf("%+v %+v, after %d writes to Studio", out, out.Sync, g.studio.Stats().Mutations)
		}

		mentions(t, g.visitor.Call("roblox_checkpoint", args{"placeId": 101, "action": "list"}).Text, out.CheckpointID)
		mentions(t, g.visitor.Call("roblox_checkpoint", args{"placeId": 101, "action": "show", "id": out.CheckpointID}).Text, "+-- doubled")
		undone := harness.Must[restore.Output](g.visitor, "roblox_checkpoint", args{"placeId": 101, "action": "restore", "id": "last"})
		g.expect(shopFile, before)
		g.expect("src/server/Jobs/Daily.server.luau", absent)
		if undone.Sync.Status != rojosync.Proven {
			t.Errorf("%+v", undone.Sync)
		}
	}
}

func TestEditsThatWouldBeLostAreRefused(t *testing.T) {
	t.Parallel()
	g := syncedGame(t, harness.Kindest, "")
	refused := func(code, says string, scripts ...args) {
		t.Helper()
		refusal := g.visitor.Fails(code, "roblox_edit_scripts", editing(scripts...))
		mentions(t, refusal.Error(), says)
	}
	whole := func(path, source string) args {
		return args{"path": path, "source": source, "className": "ModuleScript"}
	}
	refused("syntax_error", "Prices", whole(prices, "return {"))
	refused("syntax_error", "in src/shared/A/B.luau", whole("ReplicatedStorage.Shared.A.B", "return {"))
	refused("wrong_owner", "Packages/Signal.luau", whole("ReplicatedStorage.Packages.Signal", ""))
	refused("wrong_owner", pricesFile, whole(prices+".Child", ""))
	refused("mixed_owners", "Workspace.Mine", whole(prices, ""), whole("Workspace.Mine", ""))
	refused("path_not_found", "Prices", args{"path": prices + "s", "source": ""})
	harness.Must[any](g.visitor, "roblox_edit_scripts", editing(whole("Workspace.Mine", "return 1")))

	g.disconnect()
	onDisk := "-- a teammate's line\nreturn { sword = 10 }\n"
	g.write(pricesFile, onDisk)
	refused("out_of_sync", pricesFile, whole(prices, "return 1"))
	refused("out_of_sync", pricesFile, args{"path": prices, "edits": []args{{"startLine": 1, "endLine": 1, "new": "return 1"}}})
	g.expect(pricesFile, onDisk)
	out := harness.Must[edit.Output](g.visitor, "roblox_edit_scripts", editing(args{"path": prices, "edits": []args{{"old": "10", "new": "11"}}}))
	g.expect(pricesFile, "-- a teammate's line\nreturn { sword = 11 }\n")
	if out.Sync.Status != rojosync.NotProven {
		t.Errorf("%+v", out.Sync)
	}
	harness.Must[any](g.visitor, "roblox_edit_scripts", editing(args{"path": prices, "source": "return 2", "expectedHash": fileswap.Sum([]byte(g.read(pricesFile)))}))
	g.expect(pricesFile, "return 2")

	g.studio.Luau(`local s = game.ReplicatedStorage.Shared s.Prices:Clone().Parent = s`)
	refused("wrong_owner", "twins", args{"path": prices + "[2]", "edits": []args{{"old": "2", "new": "3"}}})
}

func TestStudioSideWritesRespectRojo(t *testing.T) {
	t.Parallel()
	g := syncedGame(t, harness.Kindest, "")
	part := args{"kind": "create", "parent": "Workspace", "className": "Part", "name": "P"}
	for file, operation := range map[string]args{
		pricesFile:             {"kind": "rename", "target": prices, "name": "Costs"},
		shopFile:               {"kind": "set-attributes", "target": shop, "attributes": args{"A": 1}},
		"src/server":           {"kind": "reparent", "target": "Workspace.P", "parent": "ServerScriptService"},
		"src/shared":           {"kind": "delete", "target": "ReplicatedStorage.Shared"},
		"default.project.json": {"kind": "set-properties", "target": "Workspace", "properties": args{"Gravity": 5}},
	} {
		refusal := g.visitor.Fails("wrong_owner", "roblox_mutate", args{"placeId": 101, "operations": []args{part, operation}})
		mentions(t, refusal.Error(), file)
	}
	if g.studio.Stats().Mutations != 0 {
		t.Fatal("a refused call changed the place")
	}
	harness.Must[any](g.visitor, "roblox_mutate", args{"placeId": 101, "operations": []args{part, {"kind": "clone", "target": prices, "parent": "Workspace"}}})

	mentions(t, g.visitor.Call("roblox_luau_safe", args{"placeId": 101, "code": prices + `.Source = "return 1"`}).Text, pricesFile, "Rojo will overwrite")
	if note := harness.Must[struct{ Note string }](g.visitor, "roblox_luau_safe", args{"placeId": 101, "code": `workspace.Prices.Source = ""`}).Note; note != "" {
		t.Errorf("a script of Studio's own: %s", note)
	}
}

func TestStudiosOwnToolsRespectRojo(t *testing.T) {
	t.Parallel()
	g := syncedGame(t, harness.Kindest, "")
	refusal := g.visitor.Fails("wrong_owner", "multi_edit", args{
		"placeId": 101, "datamodel_type": "Edit", "file_path": prices, "edits": []args{{"old_string": "10", "new_string": "11"}},
	})
	mentions(t, refusal.Error(), pricesFile)

	raw := g.visitor.Call("execute_luau", args{"placeId": 101, "datamodel_type": "Edit", "code": shop + ":Destroy()"})
	remarks, _ := raw.Result.Content[len(raw.Result.Content)-1].MarshalJSON()
	mentions(t, string(remarks), shopFile, "Rojo will overwrite")
}
