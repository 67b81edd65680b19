package projects_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"studio-sidecar/backend/extract"
	"studio-sidecar/backend/rojo"
	"studio-sidecar/e2e/harness"
)

const makeInstances = `
local function make(class, name, parent, source)
	local made = Instance.new(class)
	made.Name, made.Parent = name, parent
	if made:IsA("LuaSourceContainer") then made.Source = source or "" end
	return made
end
`

func TestAStudioOnlyGameMovesIntoARojoProject(t *testing.T) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Kindest, 101, "--game", "demo")
	studio.Luau(makeInstances + `
		local door = make("Script", "Open", make("Model", "Door", workspace), "print(1)")
		door.Enabled, door.RunContext = false, Enum.RunContext.Client
		door:AddTag("Doors") door:SetAttribute("Size", UDim2.new(1, 2, 3, 4))
		make("IntValue", "Speed", door)
		make("ModuleScript", "Part", make("ModuleScript", "Whole", game.ServerStorage)):SetAttribute("At", CFrame.new())`)
	f := newFolder(t, w, "repo", map[string]string{"README.md": "ours"})
	request := args{"placeId": 101, "outDir": f.dir, "rojo": true}
	mentions(t, harness.Must[extract.Output](agent, "roblox_extract_place", request).Note, "ServerStorage.Whole.Part")

	var meta any
	_ = json.Unmarshal([]byte(f.read("src/Workspace/Door/Open.meta.json")), &meta)
	if got := fmt.Sprint(meta); got != "map[attributes:map[Size:map[UDim2:[[1 2] [3 4]]]] ignoreUnknownInstances:true properties:map[Disabled:true RunContext:Client Tags:[Doors]]]" {
		t.Errorf("the meta file has %s", got)
	}
	f.expect("src/Workspace/Door/Open.server.luau", "print(1)")
	f.expect("src/ServerStorage/Whole/init.luau", "")
	f.expect("src/ServerStorage/Whole/init.meta.json", absent)
	agent.Fails("bad_out_dir", "roblox_extract_place", request)

	f.mustCLI("project", "init")
	mentions(t, f.mustCLI("project", "conflicts"), "every script matches")
	mentions(t, f.mustCLI("call", "roblox_ownership", `{"targets": ["game.Workspace.Door.Open.Speed"]}`), "studio-owned")
}

func TestAnyNamesComeBackFromAnExport(t *testing.T) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Kindest, 101)
	names := []string{
		"a", "A", "a.server", "a.luau", "a.meta.json", "a.plugin", "a~1", "init", "Init", "init.server", "default", "default.project.json",
		"", ".", "..", "a/b", "con", "end. ", "$path", ".git", "é", "e\u0301", "<\">",
	}
	classes, random := []string{"Folder", "Model", "Script", "LocalScript", "ModuleScript"}, rand.New(rand.NewPCG(1, 2))
	program, want := makeInstances+"local all = { game.ServerStorage }\n", map[string]int{}
	routes := []string{"ServerStorage"}
	for i := range 300 {
		parent, name, class := random.IntN(min(len(routes), 40)), names[random.IntN(len(names))], classes[random.IntN(len(classes))]
		program += fmt.Sprintf("table.insert(all, make(%q, [[%s]], all[%d], '--%d'))\n", class, name, parent+1, i)
		routes = append(routes, routes[parent]+"\x00"+name)
		if strings.HasSuffix(class, "Script") {
			want[fmt.Sprint(routes[i+1], class, "--", i)]++
		}
	}
	studio.Luau(program + `make("Script", "Loose", game)`)
	want["LooseScript"]++
	f := newFolder(t, w, "repo", nil)
	harness.Must[any](agent, "roblox_extract_place", args{"placeId": 101, "outDir": f.dir, "rojo": true})

	tree, err := rojo.Resolve(f.dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	for node := range tree.Root.All() {
		if node.HasSource {
			want[strings.Join(node.Names(), "\x00")+node.Class+f.read(strings.TrimPrefix(node.Origin, f.dir))]--
		}
	}
	for script, balance := range want {
		if balance != 0 {
			t.Errorf("%q: %d", script, balance)
		}
	}
}

func TestTheDoctorLooksAtTheProject(t *testing.T) {
	t.Parallel()
	w, _, visitor := harness.Ready(t, harness.Kindest, 101)
	f, _ := servedGame(t, w, `, "rojoCommand": ["./tools/rojo"]`)
	mentions(t, f.agent().Call("roblox_doctor", nil).Text, "rojo_not_serving", "project_untrusted")
	f.write("src/shared/init.meta.json", "[")
	mentions(t, visitor.Call("roblox_doctor", nil).Text, "project_unreadable", "init.meta.json, line 1")
}
