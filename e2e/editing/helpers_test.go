// Package editing_test drives reading, editing and undoing through the real binaries.
package editing_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"studio-sidecar/backend/change"
	"studio-sidecar/backend/edit"
	"studio-sidecar/backend/mutate"
	"studio-sidecar/backend/rawluau"
	"studio-sidecar/backend/restore"
	"studio-sidecar/e2e/harness"
)

const placeID = 7007

type args = harness.Args

// desk is a Studio with the demo game, and an agent that need not ask.
type desk struct {
	t      *testing.T
	preset string
	world  *harness.World
	studio *harness.Studio
	agent  *harness.Agent
	// anyOrder makes dumps ignore the order of twins, as they must in the sandbox, which cannot reorder scripts.
	anyOrder bool
}

func open(t *testing.T, preset string, flags ...string) *desk {
	d := &desk{t: t, preset: preset, anyOrder: preset == harness.Harshest}
	d.world, d.studio, d.agent = harness.Ready(t, preset, placeID, append([]string{"--game", "demo"}, flags...)...)
	return d
}

func eachPreset(t *testing.T, test func(d *desk)) {
	t.Parallel()
	for _, preset := range harness.Presets {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			test(open(t, preset))
		})
	}
}

func here(given args) args {
	all := args{"placeId": placeID}
	maps.Copy(all, given)
	return all
}

func call[Out any](d *desk, tool string, given args) Out {
	d.t.Helper()
	return harness.Must[Out](d.agent, "roblox_"+tool, here(given))
}

// fails requires a problem with this code, whose text has each fragment.
func (d *desk) fails(code, tool string, given args, fragments ...string) {
	d.t.Helper()
	failure := d.agent.Fails(code, "roblox_"+tool, here(given))
	d.contains(failure.Error(), fragments...)
}

func (d *desk) contains(text string, fragments ...string) {
	d.t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			d.t.Errorf("%q is missing from %.3000s", fragment, text)
		}
	}
}

func (d *desk) equal(what string, got, want any) {
	d.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		d.t.Errorf("%s: got %.600q, want %.600q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// person runs Luau at Studio's keyboard, with add(parent, class, name, source).
func (d *desk) person(code string) string {
	d.t.Helper()
	return d.studio.Luau(`local storage, server = game.ServerStorage, game.ServerScriptService
local function add(parent, class, name, source)
	local made = Instance.new(class) made.Name = name
	if source then sim.setSource(made, source) end
	made.Parent = parent return made
end ` + code)
}

// dump is the whole place as text, by code that shares nothing with the product.
func (d *desk) dump() string {
	d.t.Helper()
	return d.studio.Luau(fmt.Sprintf("local ordered = %v\n", !d.anyOrder) + `
local PROPERTIES = {"CFrame", "Size", "Color", "Material", "Anchored", "Transparency", "Value", "PrimaryPart", "Part0", "Part1",
	"Enabled", "RunContext", "Text", "FontFace", "ClockTime", "Gravity", "CustomPhysicalProperties"}
local function text(value)
	if typeof(value) ~= "Instance" then return (string.gsub(tostring(value), "[%c\128-\255]", string.byte)) end
	return if value:IsDescendantOf(game) then value:GetFullName() .. tostring(value:GetAttribute("Id")) else "nil"
end
local function dump(instance, indent)
	local parts = instance:GetTags()
	for name, value in instance:GetAttributes() do table.insert(parts, name .. "=" .. typeof(value) .. text(value)) end
	for _, name in PROPERTIES do
		local has, value = pcall(function() return instance[name] end)
		if has then table.insert(parts, name .. ":" .. text(value)) end
	end
	if instance:IsA("LuaSourceContainer") then table.insert(parts, text(game:GetService("ScriptEditorService"):GetEditorSource(instance))) end
	table.sort(parts)
	local children, seen = {}, {}
	for _, child in instance:GetChildren() do
		seen[child.Name] = (seen[child.Name] or 0) + 1
		table.insert(children, indent .. text(child.Name) .. (if ordered then seen[child.Name] else "") .. dump(child, indent .. " "))
	end
	table.sort(children)
	return " " .. instance.ClassName .. " " .. table.concat(parts, " ") .. "\n" .. table.concat(children)
end
local all = ""
for _, name in {"Workspace", "ServerStorage", "ServerScriptService", "ReplicatedStorage", "StarterGui", "StarterPlayer", "Lighting"} do
	all ..= dump(game[name], " ")
end
return all`)
}

// is requires that the place is as it was dumped.
func (d *desk) is(want, when string) {
	d.t.Helper()
	if got := d.dump(); got != want {
		d.t.Fatalf("%s, the place differs:\n%.6000s", when, change.Diff(want, got))
	}
}

func (d *desk) mutate(operations ...args) mutate.Output {
	d.t.Helper()
	return call[mutate.Output](d, "mutate", args{"operations": operations})
}

func (d *desk) edit(scripts ...args) edit.Output {
	d.t.Helper()
	return call[edit.Output](d, "edit_scripts", args{"scripts": scripts})
}

func (d *desk) luau(code string) rawluau.Output {
	d.t.Helper()
	return call[rawluau.Output](d, "luau_safe", args{"code": code})
}

// restore restores a point, with these flags set.
func (d *desk) restore(id string, flags ...string) restore.Output {
	d.t.Helper()
	given := args{"action": "restore", "id": id}
	for _, flag := range flags {
		given[flag] = true
	}
	return call[restore.Output](d, "checkpoint", given)
}
