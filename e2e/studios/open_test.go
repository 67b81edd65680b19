//go:build unix

package studios_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/opening"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/platform/process"
)

func open(agent *harness.Agent, in args) opening.Output {
	return harness.Must[opening.Output](agent, "roblox_open_place", in)
}

func TestOpeningWaitsUntilLuauAnswers(t *testing.T) {
	w, roblox := installed(t, "luau-delay=1500ms")
	w.StartCloud()
	roblox.Open(tycoon)
	agent := w.Autonomous().Agent()

	out := open(agent, args{"placeId": "https://www.roblox.com/games/1001/My-Obby?gameSetTypeId=7"})
	if !out.Connected || out.AlreadyOpen || out.StudioName != "Obby" {
		t.Fatalf("got %+v", out)
	}
	studio, _ := process.Find(t.Context(), out.PID)
	equal(t, "arguments", studio.Args[1:], []string{"--task", "EditPlace", "--placeId", "1001", "--universeId", "1002"})
	equal(t, "Luau has been answered", roblox.Started(out.PID).Stats().LuauCalls > 0, true)
	works(t, agent, obby)

	again := open(agent, args{"placeId": obby, "waitMs": 0})
	equal(t, "a second request", []any{again.AlreadyOpen, again.Connected, again.PID, again.CommandLine}, []any{true, true, out.PID, ""})
}

func TestABrokerListensBeforeStudioStarts(t *testing.T) {
	// This Studio looks for the broker once only.
	w, _ := installed(t, "redial=1h")
	out := open(w.Autonomous().Agent(), args{"placeId": obby, "universeId": 5})
	equal(t, "connected", out.Connected, true)
}

func TestAPlaceThatNeverAttachesIsStartedOnceAndExplained(t *testing.T) {
	w, roblox := installed(t, "mcp-setting=off")
	w.MustCLI("config", "set", "studioPath", roblox.Studio, "--yes")
	outs := make([]opening.Output, 3)
	var opens sync.WaitGroup
	for i := range outs {
		person := w.Person()
		in := opening.Input{PlaceID: "1001", UniverseID: "5", WaitMs: new(300)}
		opens.Go(func() {
			outs[i], _ = hubclient.Call[opening.Output](t.Context(), person, "roblox_open_place", in, hubclient.Hooks{})
		})
	}
	opens.Wait()

	studios := list(w.Agent()).Studios
	if len(studios) != 1 {
		t.Fatalf("started %+v", studios)
	}
	for _, out := range outs {
		equal(t, "connected, and pid", []any{out.Connected, out.PID}, []any{false, studios[0].PID})
		mentions(t, out.Note, "Assistant panel")
	}
}

func TestStudioOutlivesItsClientAndTheHubAndIsRemembered(t *testing.T) {
	w, roblox := installed(t)
	w.Setenv("ROBLOX_API_KEY", "not-for-studio")
	file := filepath.Join(w.Home, `--it's "my" $place.RBXL`)
	harness.Check(t, os.WriteFile(file, nil, 0o600))
	agent := w.Autonomous().Agent()
	out := open(agent, args{"placeFile": filepath.Base(file)})
	equal(t, "connected", out.Connected, true)
	equal(t, "Studio's key", process.Getenv(t.Context(), out.PID, "ROBLOX_API_KEY"), "")
	published := roblox.Open(obby)
	agent.Await(published)
	published.Kill()

	harness.Check(t, agent.Command.Process.Kill())
	w.StartHub().Kill()
	mentions(t, w.MustCLI("open"), file, "Obby (place 1001)")
	mentions(t, w.MustCLI("open", file), "already open")
	// No cloud runs, so the universe can only come from what was remembered.
	mentions(t, w.MustCLI("open", "1001"), "Obby is open, and connected")

	harness.Do[args](t, w.Person(), "places_forget", args{"placeFile": file})
	equal(t, "remembered", len(harness.Do[opening.RecentPlaces](t, w.Person(), "roblox_list_recent_places", args{}).Places), 1)
}

func TestAPlaceThatCannotBeOpenedStartsNothing(t *testing.T) {
	w, roblox := installed(t)
	roblox.Open(tycoon)
	harness.Check(t, os.WriteFile(filepath.Join(w.Home, "model.rbxm"), nil, 0o600))
	asking := w.Agent()
	equal(t, "without approval", asking.Call("roblox_open_place", args{"placeId": obby, "universeId": 5}).Problem().Outcome, "refused")
	equal(t, "an open place needs none", open(asking, args{"placeId": tycoon}).AlreadyOpen, true)

	agent := w.Autonomous().Agent()
	for _, bad := range []struct {
		code string
		in   args
	}{
		{"bad_arguments", args{}},
		{"bad_arguments", args{"placeId": 0}},
		{"bad_arguments", args{"placeId": obby, "placeFile": "a.rbxl"}},
		{"bad_arguments", args{"placeId": obby, "waitMs": -1}},
		{"bad_id", args{"placeId": "1001 --task RunScript"}},
		{"bad_id", args{"placeId": "https://create.roblox.com/dashboard/creations/experiences/5/overview"}},
		{"bad_id", args{"placeId": obby, "universeId": "5 --quit"}},
		{"bad_path", args{"placeFile": "absent.rbxl"}},
		{"bad_path", args{"placeFile": "model.rbxm"}},
	} {
		agent.Fails(bad.code, "roblox_open_place", bad.in)
	}
	w.Agent("--place", "2002").Fails("place_not_allowed", "roblox_open_place", args{"placeId": obby, "universeId": 5})
	equal(t, "Studios", len(list(agent).Studios), 1)
}
