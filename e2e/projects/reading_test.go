package projects_test

import (
	"fmt"
	"testing"

	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/inspect"
	"studio-sidecar/backend/overview"
	"studio-sidecar/backend/scripts"
	"studio-sidecar/e2e/harness"
)

func TestReadsShowOwnerFileHashAndDependencies(t *testing.T) {
	t.Parallel()
	g := syncedGame(t, harness.Kindest, "")
	g.studio.Luau(`local s = Instance.new("Script", workspace) s.Source = "-- sword" sim.setScriptSync(s)`)

	rows := harness.Must[inspect.Output](g.visitor, "roblox_inspect", args{"paths": []string{"ReplicatedStorage/Shared/Shop", "Workspace.Script"}}).Instances
	shop := rows[0]
	if got := fmt.Sprint(shop.Owner, " ", shop.File, shop.Requires); got != "rojo-owned src/shared/Shop/init.luau[game.ReplicatedStorage.Shared.Prices]" ||
		shop.SHA256 != fileswap.Sum([]byte(g.read(shop.File))) || shop.OutOfSync || shop.ScriptSync != "" {
		t.Errorf("%+v", shop)
	}
	if rows[1].Owner != "studio-owned" || rows[1].ScriptSync != "SyncedAsRoot" {
		t.Errorf("%+v", rows[1])
	}

	g.disconnect()
	g.write("src/shared/Prices.luau", "\nreturn { sword = 20 }\n")
	g.write(".env", "sword")
	g.write("out/built.luau", "sword")
	found := func(agent *harness.Agent) (lines []string) {
		for _, match := range harness.Must[scripts.SearchOutput](agent, "roblox_search", args{"query": "sword"}).Matches {
			lines = append(lines, fmt.Sprintln(match.Path, match.Line, match.Owner, match.OutOfSync))
		}
		return lines
	}
	want := []string{
		"game.ReplicatedStorage.Shared.Prices 1 rojo-owned true\n", "game.ReplicatedStorage.Shared.Shop 2 rojo-owned false\n",
		"game.Workspace.Script 1 studio-owned false\n", "README.md 1 filesystem-unmapped false\n", "src/shared/Prices.luau 2 rojo-owned false\n",
	}
	if fmt.Sprint(found(g.inside)) != fmt.Sprint(want) || fmt.Sprint(found(g.visitor)) != fmt.Sprint(want[:3]) {
		t.Errorf("inside %s\nvisitor %s", found(g.inside), found(g.visitor))
	}

	main := harness.Must[overview.Owners](g.inside, "roblox_ownership", args{"targets": []string{"src/server/Main.server.luau"}}).Targets[0]
	if got := fmt.Sprint(main.Instance, main.Requires); got != "game.ServerScriptService.Main[game.ReplicatedStorage.Shared.Shop]" {
		t.Errorf("%+v", main)
	}
}

func TestOwnershipFollowsThePlace(t *testing.T) {
	t.Parallel()
	g := syncedGame(t, harness.Kindest, "")
	ownerFor := func(agent *harness.Agent) string {
		return string(harness.Must[inspect.Output](agent, "roblox_inspect", args{"paths": []string{"ServerScriptService.Main"}}).Instances[0].Owner)
	}
	expect := func(agent *harness.Agent, when, want string) {
		t.Helper()
		if got := ownerFor(agent); got != want {
			t.Errorf("%s: %q, want %q", when, got, want)
		}
	}
	clone := newFolder(t, g.w, "clone", game(""))
	expect(clone.agent(), "inside a second clone", "rojo-owned")
	expect(g.visitor, "with two clones", "ownership-unresolved")
	clone.mustCLI("project", "remove")
	expect(g.visitor, "with one forgotten", "rojo-owned")

	g.plugin("")
	g.w.StartHub().Kill()
	g.write("default.project.json", "{")
	g.w.StartHub()
	g.visitor.Await(g.studio)
	expect(g.visitor, "with a broken project file, after a restart", "ownership-unresolved")

	g.write("default.project.json", `{"tree": {"$className": "DataModel", "ServerScriptService": {"$path": "src/server"}}}`)
	expect(g.inside, "inside a project that names no place", "rojo-owned")
	expect(g.visitor, "outside it", "")
}
