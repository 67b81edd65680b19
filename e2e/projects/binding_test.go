package projects_test

import (
	"net/url"
	"testing"

	"studio-sidecar/e2e/harness"
)

func TestAProjectBindsItsConnections(t *testing.T) {
	t.Parallel()
	w, _, visitor := harness.Ready(t, harness.Kindest, 101)
	other := w.Studio(202)
	visitor.Await(other)
	f := newFolder(t, w, "my game", game(""))

	inside := w.Sidecar("mcp")
	inside.Dir = f.path("src/shared")
	agents := map[string]*harness.Agent{"flag": f.agent(), "folder": w.Connect(inside, harness.AgentOptions{Name: "inside"})}
	for _, protocol := range []string{"2025-06-18", ""} {
		agents["roots "+protocol] = w.Connect(w.Sidecar("mcp"), harness.AgentOptions{
			Name: "editor", Protocol: protocol, Roots: []string{"file:///nowhere", (&url.URL{Scheme: "file", Path: f.dir}).String()},
		})
	}
	for how, agent := range agents {
		agent.Fails("place_not_allowed", "roblox_luau_safe", args{"placeId": 202, "code": "workspace.Gravity = 1"})
		if got := harness.Must[struct{ Result string }](agent, "roblox_luau_safe", args{"code": "return tostring(game.PlaceId)"}); got.Result != "101" {
			t.Errorf("bound by %s, the call ran in %s", how, got.Result)
		}
	}
	if other.Stats().Mutations != 0 {
		t.Error("the other place was changed")
	}
	w.Agent("--project", f.dir, "--place", "202").Fails("place_not_allowed", "roblox_place_guard", args{"placeId": 202})

	agent := agents["flag"]
	f.write("default.project.json", `{"blockedPlaceIds": [101], "tree": {"$className": "DataModel"}}`)
	agent.Fails("place_not_allowed", "roblox_place_guard", args{"placeId": 101})
	harness.Must[any](agent, "roblox_place_guard", args{"placeId": 202})
	f.write("default.project.json", `{"servePlaceIds": [], "tree": {"$className": "DataModel"}}`)
	agent.Fails("place_not_allowed", "roblox_place_guard", args{"placeId": 202})
	f.write("default.project.json", "{\n\"tree\": {\n\"$className\" \"DataModel\"}}")
	mentions(t, agent.Fails("bad_file", "roblox_place_guard", args{"placeId": 101}).Cause, "default.project.json, line 3")
}

func TestAProjectOnlyTightens(t *testing.T) {
	t.Parallel()
	w, _, _ := harness.Ready(t, harness.Kindest, 101)
	f := newFolder(t, w, "game", game(""))
	agent, code := f.agent(), args{"code": "return 1"}
	for permissions, refusal := range map[string]string{
		`{"profile": "observe"}`:         "read_only",
		`{"profile": "develop"}`:         "needs_approval",
		`{"profile": "obsreve"}`:         "bad_file",
		`{"deny": ["roblox_luau_safe"]}`: "tool_disabled",
		`{"ask": ["roblox_luau_safe"]}`:  "needs_approval",
		`{"denied": []}`:                 "bad_file",
	} {
		f.write(".sidecar/project.jsonc", `{"version": 1, "placeIds": [101], "permissions": `+permissions+`}`)
		agent.Fails(refusal, "roblox_luau_safe", code)
		agent.Fails(refusal, "roblox_call_tool", args{"name": "roblox_luau_safe", "arguments": code})
	}
	f.write(".sidecar/project.jsonc", `{"version": 1, "placeIds": ["101"], "permissions": {"profile": "autonomous"}}`)
	harness.Must[any](agent, "roblox_luau_safe", code)
	f.mustCLI("config", "set", "profile", "observe")
	agent.Fails("read_only", "roblox_luau_safe", code)
}

func TestInitImportsPiRobloxAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	w, _, _ := harness.Ready(t, harness.Kindest, 101)
	files := game("")
	delete(files, ".sidecar/project.jsonc")
	files[".pi/roblox.json"] = "\uFEFF" + `{"version": 1, "mode": "rojo", "expectedPlaceIds": [101], "audit": {"enabled": true},
		"studio": {"deniedTools": ["execute_luau"]}, "permissions": {"profile": "autonomous-local"}}`
	files[".pi/roblox/scenarios/smoke.json"] = "mine"
	f := newFolder(t, w, "game", files)

	mentions(t, f.mustCLI("project", "init"), "Rojo project (default.project.json)", "Imported .pi/roblox.json", "Wrote .sidecar/project.schema.json")
	f.expect(".pi/roblox/scenarios/smoke.json", "mine")
	f.agent().Fails("tool_disabled", "roblox_luau_safe", args{"code": "return 1"})

	edited := f.read(".sidecar/project.jsonc") + "// mine"
	f.write(".sidecar/project.jsonc", edited)
	mentions(t, f.mustCLI("project", "init"), "Kept .sidecar/project.jsonc")
	mentions(t, f.cli("project", "init", "--studio-only").Stderr, "never overwritten")
	f.expect(".sidecar/project.jsonc", edited)

	plain := newFolder(t, w, "plain", nil)
	mentions(t, plain.mustCLI("project", "init", "--place", "https://www.roblox.com/games/101/Shop"), "Studio-only", "scenarios/smoke.jsonc")
	mentions(t, plain.read(".sidecar/project.jsonc"), `"101"`)
}
