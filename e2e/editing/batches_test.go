package editing_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"studio-sidecar/backend/inspect"
	"studio-sidecar/backend/paths"
	"studio-sidecar/e2e/harness"
)

// yard is a small tree with twins, odd names, nested scripts, a draft, and references in every direction.
const yard = `for _, service in {workspace.Map, workspace.Coins, game.StarterGui, game.ReplicatedStorage, server, game.StarterPlayer.StarterPlayerScripts} do
	service:ClearAllChildren()
end
local yard, parts = add(storage, "Folder", "Yard"), {}
for i, name in {"a", "a", "b.c"} do
	local model = add(yard, "Model", name)
	parts[i] = add(model, "Part", "a") parts[i].Position = Vector3.new(i, 0.1, 0) parts[i].Orientation = Vector3.new(10, 20, 30)
	model.PrimaryPart = parts[i]
	add(model, "Part", "a"):AddTag("x")
end
local weld = add(parts[1], "WeldConstraint", "b") weld.Part0, weld.Part1 = parts[1], parts[2]
add(yard, "ObjectValue", "b").Value = parts[3]
local runner = add(parts[2], "Script", "a", "print(1)\r\n\255") runner.Enabled = false runner:AddTag("y")
add(runner, "ObjectValue", "b").Value = parts[2]
sim.setDraft(add(runner, "ModuleScript", "b.c", "return 1"), "return 2")
add(yard, "ModuleScript", "a", "return 3")
for i, instance in yard:GetDescendants() do instance:SetAttribute("Id", i) end`

// thing is the test's own idea of an instance, enough to write batches that are valid.
type thing struct {
	name, class string
	number      int
	parent      *thing
	numbered    map[string]int
	// opaque marks a clone, whose insides are not followed.
	opaque, hasScript bool
}

func (t *thing) path() paths.Path {
	if t.parent == nil {
		return paths.Path{{Name: "ServerStorage"}, {Name: "Yard"}}
	}
	return append(t.parent.path(), paths.Segment{Name: t.name, Ordinal: t.number})
}

func (t *thing) put(parent *thing, name string) {
	parent.numbered[name]++
	t.parent, t.name, t.number = parent, name, parent.numbered[name]
}

func (t *thing) within(ancestor *thing) bool {
	return t == ancestor || (t.parent != nil && t.parent.within(ancestor))
}

type batchWriter struct {
	*rand.Rand
	things    []*thing
	sandboxed bool
}

func newBatchWriter(d *desk, random *rand.Rand) *batchWriter {
	w, byPath := &batchWriter{Rand: random, sandboxed: d.preset == harness.Harshest}, map[string]*thing{}
	for _, row := range call[inspect.Output](d, "inspect", args{"paths": []string{"ServerStorage.Yard"}, "depth": 50}).Instances {
		path, _ := paths.Parse(row.Path)
		t := w.add(row.ClassName)
		if byPath[row.Path] = t; len(w.things) > 1 {
			t.put(byPath[path[:len(path)-1].String()], path[len(path)-1].Name)
		}
	}
	return w
}

func (w *batchWriter) add(class string) *thing {
	t := &thing{class: class, numbered: map[string]int{}, hasScript: class == "Script" || class == "ModuleScript"}
	w.things = append(w.things, t)
	return t
}

func pick[T any](w *batchWriter, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *batchWriter) properties(t *thing) args {
	switch t.class {
	case "Part":
		return pick(w, args{"Position": []float64{w.Float64(), 2, 3}}, args{"Orientation": []int{5, w.IntN(90), 0}, "Anchored": true},
			args{"BrickColor": "Really red", "Transparency": w.Float64()}, args{"Color": []float64{w.Float64(), 0, 1}, "Material": "Neon"})
	case "ObjectValue":
		return args{"Value": pick[any](w, nil, pick(w, w.things...).path().String())}
	case "Script", "ModuleScript":
		return args{"Source": fmt.Sprint("return ", w.IntN(1000))}
	default:
		return nil
	}
}

func (w *batchWriter) operation() args {
	for {
		t, parent, name := pick(w, w.things...), pick(w, w.things...), pick(w, "a", "a", "b", "b.c")
		op := args{"target": t.path().String()}
		holdsScript := slices.ContainsFunc(w.things, func(other *thing) bool { return other.hasScript && other.within(t) })
		isInner, canTravel := t.parent != nil, t.parent != nil && !(w.sandboxed && holdsScript)
		switch op["kind"] = pick(w, "create", "clone", "set-properties", "set-attributes", "set-tags", "rename", "reparent", "delete"); {
		case op["kind"] == "create" && !parent.opaque:
			made := w.add(pick(w, "Part", "Folder", "ObjectValue", "ModuleScript"))
			op = args{"kind": "create", "className": made.class, "parent": parent.path().String(), "name": name, "twin": true}
			made.put(parent, name)
			op["properties"] = w.properties(made)
		case op["kind"] == "clone" && canTravel && !parent.opaque:
			op["parent"], op["name"], op["twin"] = parent.path().String(), name, true
			made := w.add(t.class)
			made.opaque, made.hasScript = true, holdsScript
			made.put(parent, name)
		case op["kind"] == "set-properties" && w.properties(t) != nil:
			op["properties"] = w.properties(t)
		case op["kind"] == "set-attributes":
			op["attributes"] = args{pick(w, "P", "Q"): pick[any](w, nil, false, w.Float64(), "text", args{"$type": "UDim", "value": []float64{0.3, 4}})}
		case op["kind"] == "set-tags":
			op[pick(w, "add", "remove", "exact")] = []string{pick(w, "x", "y")}
		case op["kind"] == "rename" && isInner && name != t.name:
			op["name"] = name
			t.put(t.parent, name)
		case op["kind"] == "reparent" && canTravel && !parent.opaque && !parent.within(t) && parent != t.parent:
			op["parent"] = parent.path().String()
			t.put(parent, t.name)
		case op["kind"] == "delete" && isInner:
			w.things = slices.DeleteFunc(w.things, func(other *thing) bool { return other.within(t) })
		default:
			continue
		}
		return op
	}
}

// eachBatch runs a test on seeded batches. SIDECAR_TEST_BATCHES asks for more of them.
func eachBatch(d *desk, test func(random *rand.Rand, batch []args, before, named string)) {
	d.person(yard)
	count, err := strconv.Atoi(os.Getenv("SIDECAR_TEST_BATCHES"))
	if err != nil {
		count = map[string]int{harness.Kindest: 12, harness.Harshest: 5}[d.preset]
	}
	for seed := range count {
		random := rand.New(rand.NewPCG(uint64(seed), 7))
		writer, batch := newBatchWriter(d, random), make([]args, 2+random.IntN(10))
		for i := range batch {
			batch[i] = writer.operation()
		}
		text, _ := json.Marshal(batch)
		test(random, batch, d.dump(), fmt.Sprintf("with seed %d, %s", seed, text))
	}
}

func TestABatchThatFailsAtAnyStepLeavesThePlaceAsItWas(t *testing.T) {
	// A service has no stand-in to try a write on, so the second of these fails only while the place is being changed.
	// It goes last, because in the sandbox its rollback may renumber twins that hold scripts.
	failing := []args{
		{"kind": "create", "parent": "Workspace", "className": "Part", "properties": args{"Size": "big"}},
		{"kind": "set-properties", "target": "Lighting", "properties": args{"ClassName": "Dark"}},
	}
	eachPreset(t, func(d *desk) {
		eachBatch(d, func(random *rand.Rand, batch []args, before, named string) {
			for i, outcome := range []string{"refused", "failed"} {
				at := random.IntN(len(batch) + 1)
				failure := d.agent.Call("roblox_mutate", here(args{"operations": slices.Insert(slices.Clone(batch), at, failing[i])})).Problem()
				d.equal(failure.Cause+" "+named, failure.Outcome, outcome)
				d.contains(failure.Cause, fmt.Sprintf("Operation %d:", at+1))
				d.is(before, fmt.Sprintf("after a failure at %d %s", at+1, named))
			}
		})
		d.equal("points of failed batches", d.agent.Call("roblox_checkpoint", here(args{"action": "list"})).Text, `{"checkpoints":[]}`)
	})
}

func TestABatchAndItsRestoreLeaveThePlaceAsItWas(t *testing.T) {
	eachPreset(t, func(d *desk) {
		eachBatch(d, func(_ *rand.Rand, batch []args, before, named string) {
			defer func() {
				if d.t.Failed() {
					d.t.Fatal(named)
				}
			}()
			id := d.mutate(batch...).CheckpointID
			if id == "" {
				return
			}
			after := d.dump()
			undo := d.restore(id).CheckpointID
			d.is(before, "after the restore")
			redo := d.restore(undo).CheckpointID
			d.is(after, "after undoing the restore")
			d.restore(redo)
			d.is(before, "after restoring again")
		})
	})
}
