package editing_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"studio-sidecar/backend/inspect"
	"studio-sidecar/backend/mutate"
	"studio-sidecar/e2e/harness"
)

func TestAHundredOperationsAreTwoCallsAndOneCtrlZ(t *testing.T) {
	t.Parallel()
	d := open(t, harness.Kindest)
	d.luau("return")
	d.anyOrder = true
	before := d.dump()
	batch := []args{{"kind": "delete", "target": "Workspace.Coins.Coin[1]"}, {"kind": "delete", "target": "Workspace.Coins.Coin[2]"}}
	for i := range 98 {
		batch = append(batch, args{
			"kind": "create", "parent": "Workspace.Map", "className": "Part", "name": fmt.Sprint("Step", i), "tags": []string{"Stair"},
			"properties": args{"Anchored": true, "Position": []int{i, i, 0}, "Size": []int{4, 1, 4}, "Material": "Wood"},
		})
	}
	mutations := d.studio.Stats().Mutations
	dry := call[mutate.Output](d, "mutate", args{"operations": batch, "dryRun": true})
	d.equal("a dry run's changes", d.studio.Stats().Mutations, mutations)
	d.equal("a dry run's first step", dry.Steps[0], "Delete game.Workspace.Coins.Coin")

	d.equal("calls", d.studio.LuauCalls(func() { d.equal("path", d.mutate(batch...).Paths[99], "game.Workspace.Map.Step97") }), 2)
	d.equal("the coins that stay", d.person(`return workspace.Coins.Coin.Position.X`), 0)
	d.person("sim.undo()")
	d.is(before, "after Ctrl+Z")
}

func TestValuesRoundTrip(t *testing.T) {
	cases := []struct{ class, property, given, want string }{
		{"Part", "Size", `[0.1,2,3]`, `{"$type":"Vector3","value":[0.1,2,3]}`},
		{"Part", "Color", `{"$type":"Color3RGB","value":[255,0,0]}`, `{"$type":"Color3","value":[1,0,0]}`},
		{"Part", "BrickColor", `"Bright red"`, `{"$type":"BrickColor","value":"Bright red"}`},
		{"Part", "Material", `{"$type":"Enum","value":"Enum.Material.Neon"}`, `{"$type":"EnumItem","enum":"Material","name":"Neon"}`},
		{"Part", "CFrame", `{"$type":"CFrame","value":[1,2,3]}`, `{"$type":"CFrame","value":[1,2,3,1,0,0,0,1,0,0,0,1]}`},
		{"Part", "CustomPhysicalProperties", `[0.7,0.3,0.5]`, `{"$type":"PhysicalProperties","value":[0.7,0.3,0.5,1,1]}`},
		{"TextLabel", "Size", `[0.5,20,0,-4]`, `{"$type":"UDim2","value":[0.5,20,0,-4]}`},
		{"TextLabel", "AnchorPoint", `[0.5,1]`, `{"$type":"Vector2","value":[0.5,1]}`},
		{"TextLabel", "TextColor3", `"#00ff00"`, `{"$type":"Color3","value":[0,1,0]}`},
		{"TextLabel", "FontFace", `{"family":"Arial","weight":700}`, `{"$type":"Font","family":"rbxasset://fonts/families/Arial.json","style":"Normal","weight":"Bold"}`},
		{"ImageLabel", "SliceCenter", `[1,2,3,4]`, `{"$type":"Rect","value":[1,2,3,4]}`},
		{"ImageLabel", "ImageContent", `"rbxassetid://5"`, `{"$type":"Content","value":"rbxassetid://5"}`},
		{"UICorner", "CornerRadius", `[0.25,8]`, `{"$type":"UDim","value":[0.25,8]}`},
		{"ParticleEmitter", "Lifetime", `{"$type":"NumberRange","min":2}`, `{"$type":"NumberRange","value":[2,2]}`},
		{"ParticleEmitter", "Size", `{"$type":"NumberSequence","keypoints":[{"time":0,"value":1},{"time":1,"value":2,"envelope":0.1}]}`, `{"$type":"NumberSequence","value":[[0,1,0],[1,2,0.1]]}`},
		{"ParticleEmitter", "Color", `{"$type":"ColorSequence","keypoints":[{"time":0,"color":[1,0,0]},{"time":1,"color":[0,0,0.3]}]}`, `{"$type":"ColorSequence","value":[[0,1,0,0],[1,0,0,0.3]]}`},
		{"Handles", "Faces", `["Top","Front"]`, `{"$type":"Faces","value":["Top","Front"]}`},
		{"ArcHandles", "Axes", `["Y"]`, `{"$type":"Axes","value":["Y"]}`},
		{"RayValue", "Value", `[0,1,2,3,4,5]`, `{"$type":"Ray","value":[0,1,2,3,4,5]}`},
		{"NumberValue", "Value", `0.30000000000000004`, `0.30000000000000004`},
		{"NumberValue", "Value", `{"$type":"number","value":"-inf"}`, `{"$type":"number","value":"-inf"}`},
		{"StringValue", "Value", `{"$type":"bytes","base64":"/wAK"}`, `{"$type":"bytes","base64":"/wAK"}`},
		{"StringValue", "Value", `"game.Workspace\"]] end"`, `"game.Workspace\"]] end"`},
		{"ObjectValue", "Value", `{"$type":"InstancePath","value":"Workspace/Coins/Coin[4]"}`, `{"$type":"Instance","path":"game.Workspace.Coins.Coin[4]"}`},
	}
	eachPreset(t, func(d *desk) {
		for _, form := range []string{"given", "returned"} {
			var batch []args
			for _, c := range cases {
				value := json.RawMessage(map[string]string{"given": c.given, "returned": c.want}[form])
				batch = append(batch, args{"kind": "create", "parent": "ServerStorage", "className": c.class, "properties": args{c.property: value}})
			}
			for i, path := range d.mutate(batch...).Paths {
				row := call[inspect.Output](d, "inspect", args{"paths": []string{path}, "properties": []string{cases[i].property}}).Instances[0]
				d.equal(form, string(row.Properties), fmt.Sprintf(`{%q:%s}`, cases[i].property, cases[i].want))
			}
		}
	})
}

func TestMistakesAreRefusedWithTheirCause(t *testing.T) {
	t.Parallel()
	d := open(t, harness.Harshest)
	set := func(name string, value any) args {
		return args{"kind": "set-properties", "target": "Workspace.Baseplate", "properties": args{name: value}}
	}
	for _, c := range []struct {
		operation      args
		code, fragment string
	}{
		{set("Anchored", "false"), "bad_value", "true or false"},
		{set("Color", []int{255, 0, 0}), "bad_value", "Color3RGB"},
		{set("BrickColor", "Redish"), "bad_value", "no BrickColor"},
		{set("Material", "Neno"), "bad_value", "Neon"},
		{set("Colour", 1), "bad_property", "not a property of Part"},
		{set("Mass", 1), "bad_operation", "read only"},
		{set("Name", "x"), "bad_operation", "rename"},
		{args{"kind": "set-attributes", "target": "Workspace", "attributes": args{"A": []int{1}}}, "bad_value", "$type"},
		{args{"kind": "create", "parent": "Workspace", "className": "Prat"}, "bad_class", "Prat"},
		{args{"kind": "create", "parent": "Workspace", "className": "Part", "name": "Map"}, "name_taken", "exists"},
		{args{"kind": "delete", "target": "Workspace"}, "bad_operation", "fixed part"},
		{args{"kind": "delete", "target": "Workspace.Coins.Coin"}, "ambiguous_path", "Coin[3]"},
		{args{"kind": "delete", "target": "Workspace.Map", "name": "Lava"}, "bad_operation", "takes no name"},
		{args{"kind": "reparent", "target": "Workspace.Coins", "parent": "Workspace.Coins.Coin[1]"}, "bad_operation", "inside itself"},
		{args{"kind": "reparent", "target": "Workspace.Map", "parent": "ServerStorage"}, "sandbox", "holds a script"},
	} {
		d.fails(c.code, "mutate", args{"operations": []args{c.operation}}, "Operation 1", c.fragment)
	}
	d.studio.Post("/set?plugin-api=off")
	d.fails("no_inverse", "mutate", args{"operations": []args{{"kind": "delete", "target": "Workspace.Baseplate"}}})
	d.equal("changes", d.studio.Stats().Mutations, 0)
}

func TestALargeDeletedSubtreeComesBack(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.person(`local big, x = add(storage, "Folder", "Big"), 1
			for i = 1, 2 do
				local bytes = buffer.create(75000)
				for at = 0, 74999 do x = x * 16807 % 2147483647 buffer.writeu8(bytes, at, 33 + x % 90) end
				add(big, "StringValue", "Noise").Value = buffer.tostring(bytes)
			end
			add(big, "ObjectValue", "Link").Value = workspace.Baseplate`)
		// Every request must now be under the size that is known to arrive.
		d.studio.Post("/set?request-limit=150000")
		before := d.dump()
		id := d.mutate(args{"kind": "delete", "target": "ServerStorage.Big"}).CheckpointID
		d.person(`workspace.Baseplate.Name = "Floor"`)
		restored := d.restore(id).Restored
		d.equal("losses", restored.NotRestored, []string{"Value of game.ServerStorage.Big.Link was not reconnected: game.Workspace.Baseplate is gone."})
		d.person(`workspace.Floor.Name = "Baseplate" storage.Big.Link.Value = workspace.Baseplate`)
		d.is(before, "after the restore")
		d.equal("staged", d.person(`return tostring(next(sim.shared())) .. #game:GetService("PluginGuiService"):GetChildren()`), "nil0")
	})
}
