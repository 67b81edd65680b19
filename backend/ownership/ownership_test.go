package ownership_test

import (
	"os"
	"path/filepath"
	"testing"

	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/rojo"
)

func load(t *testing.T) (*project.Project, ownership.Place) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "game")
	for name, content := range map[string]string{
		".sidecar/project.jsonc": `{"version": 1, "rojo": [{"file": "game.project.json"}], "ownership": {"studioOwnedRoots": ["Lighting", "game.ReplicatedStorage.Art"]}}`,
		"game.project.json": `{"tree": {"$className": "DataModel", "Workspace": {}, "Lighting": {},
			"ReplicatedStorage": {"$path": "src", "Packages": {"$path": "Packages"}, "Built": {"$path": "out"}, "Far": {"$path": "../far.luau"}}}}`,
		"src/A.luau": "", "src/Twin.luau": "", "src/Twin.server.luau": "", "src/Data.json": "{}", "src/a.b.luau": "",
		"src/Open/init.meta.json": `{"ignoreUnknownInstances": true}`, "Packages/P.lua": "", "out/B.lua": "", "../far.luau": "",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p, err := project.Load(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := rojo.Resolve(p.Rojo[0].Path, nil)
	return p, ownership.Place{{Project: p, File: p.Rojo[0], Tree: tree, Err: err}}
}

func TestClasses(t *testing.T) {
	p, place := load(t)
	const storage = "game.ReplicatedStorage"
	for target, want := range map[string]ownership.Class{
		storage + ".A": ownership.Rojo, storage + `["a.b"]`: ownership.Rojo, storage + ".Data": ownership.Rojo, "game.Workspace": ownership.Rojo,
		"game.Workspace.Part": ownership.Studio, "game.ServerStorage.X": ownership.Studio, "game.Lighting": ownership.Studio,
		storage + ".Open.X": ownership.Studio, storage + ".Art.Tree": ownership.Studio,
		storage + ".Artist": ownership.Ambiguous, storage + ".A.Child": ownership.Ambiguous, storage + ".Twin": ownership.Ambiguous,
		storage + ".Packages.P": ownership.Package, storage + ".Built.B": ownership.Generated, storage + ".Far": ownership.Outside,

		"src/A.luau": ownership.Rojo, "game.project.json": ownership.Rojo, "src/Open/init.meta.json": ownership.Rojo,
		"src/New.luau": ownership.Unmapped, "src/build/x.luau": ownership.Unmapped, ".sidecar/scenarios/a.json": ownership.Unmapped,
		".sidecar/artifacts/a.json": ownership.Generated, ".pi/roblox.json": ownership.Generated, "a/node_modules/b": ownership.Package,
		"src/M.rbxm": ownership.Binary, "../game2/x": ownership.Outside,
	} {
		if got, _ := ownership.Target(p, place, target); got.Class != want {
			t.Errorf("%s is %s, want %s", target, got.Class, want)
		}
	}
}

func TestTheFileForANewScript(t *testing.T) {
	_, place := load(t)
	for _, script := range []struct {
		names       []string
		class, want string
	}{
		{[]string{"ReplicatedStorage", "New", "Boot"}, "Script", "src/New/Boot.server.luau"},
		{[]string{"ReplicatedStorage", "x.server"}, "ModuleScript", ""},
		{[]string{"ReplicatedStorage", "init"}, "ModuleScript", ""},
		{[]string{"ReplicatedStorage", "..", "x"}, "ModuleScript", ""},
		{[]string{"ReplicatedStorage", "A", "Child"}, "ModuleScript", ""},
		{[]string{"ReplicatedStorage", "Packages", "Q"}, "ModuleScript", ""},
		{[]string{"Workspace", "S"}, "Script", ""},
	} {
		if owner, possible := place.NewScript(script.names, script.class); possible != (script.want != "") || possible && owner.File != script.want {
			t.Errorf("%v: %q, %t", script.names, owner.File, possible)
		}
	}
}
