package places_test

import (
	"strings"
	"testing"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/rawluau"
	"studio-sidecar/e2e/harness"
)

const mark = "workspace:SetAttribute('Marked', true) return game.PlaceId"

func untouched(t *testing.T, studios ...*harness.Studio) {
	t.Helper()
	for _, studio := range studios {
		equal(t, "changes to a place that was not meant", studio.Stats().Mutations, 0)
	}
}

func TestOnlyTheNamedPlaceRunsCode(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		w, first, agent := harness.Ready(t, preset, placeID)
		agent.Fails("no_target", "roblox_luau_safe", args{"code": mark})
		equal(t, "a read falls back on the sole Studio", harness.Must[place.Studio](agent, "roblox_place_guard", args{}).StudioID, first.ID)

		second, twin := w.Studio(2002), w.Studio(placeID)
		agent.Await(second, twin)
		agent.Fails("ambiguous_place", "roblox_place_guard", args{})
		refusal := agent.Fails("ambiguous_place", "roblox_luau_safe", args{"placeId": placeID, "code": mark})
		equal(t, "both candidates are listed", strings.Contains(refusal.Cause, first.ID) && strings.Contains(refusal.Cause, twin.ID), true)
		agent.Fails("place_not_open", "roblox_luau_safe", args{"placeId": 3003, "code": mark})
		agent.Fails("place_not_open", "roblox_luau_safe", args{"studioId": "stale", "code": mark})
		agent.Fails("place_not_open", "roblox_luau_safe", args{"studioId": first.ID, "placeId": 2002, "code": mark})
		agent.Fails("bad_id", "roblox_luau_safe", args{"placeId": "1001 or true", "code": mark})
		untouched(t, first, second, twin)

		for _, named := range []any{2002, "2002", " 2002 ", "https://www.roblox.com/games/2002/My-Game?x=1"} {
			equal(t, "place", harness.Must[rawluau.Output](agent, "roblox_luau_safe", args{"placeId": named, "code": mark}).Result, "2002")
		}
		guarded := harness.Must[place.Studio](agent, "roblox_place_guard", args{"placeId": 2002})
		equal(t, "guard", guarded.StudioID+" "+string(guarded.PlaceID+" "+guarded.GameID), second.ID+" 2002 2003")
		untouched(t, first, twin)
	})
}

func TestAPlaytestWindowIsNoSecondMatch(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		studio.Post("/test-window")
		harness.Eventually(t, "the window is listed", func() bool {
			return strings.Contains(agent.Call("roblox_list_studios", args{}).Text, `"testWindow":true`)
		})
		equal(t, "match", harness.Must[place.Studio](agent, "roblox_place_guard", args{"placeId": placeID}).StudioID, studio.ID)
	})
}

// With nameless rows and a kept id, the list shows no sign of the change: only the guard inside the call can stop it.
func TestTheGuardStopsCodeWhenTheWindowOpensAnotherPlace(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]struct {
		placeID int
		flags   []string
		open    string
	}{
		"published": {placeID, nil, "/open?placeId=2002&universeId=2003"},
		"local":     {0, []string{"--file", "/a/Game.rbxl"}, "/open?file=/b/Game.rbxl"},
	} {
		// The second would close our function and run at once, if it were not behind the guard.
		for kind, code := range map[string]string{"plain": mark, "unbalanced": "end, workspace:SetAttribute('Marked', true), function()"} {
			t.Run(name+" "+kind, func(t *testing.T) {
				t.Parallel()
				_, studio, agent := harness.Ready(t, harness.Harshest, change.placeID, append(change.flags, "--set", "luau-delay=0s")...)
				harness.Must[args](agent, "roblox_luau_safe", args{"studioId": studio.ID, "code": "return 1"})
				studio.Post(change.open)
				agent.Fails("wrong_place", "roblox_luau_safe", args{"studioId": studio.ID, "code": code})
				untouched(t, studio)
			})
		}
	}
}

func TestLocalPlacesGoByFile(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest, "list-shape=full")
	w.Broker()
	a, b := w.Studio(0, "--file", w.Home+"/a/Game.rbxl"), w.Studio(0, "--file", w.Home+"/b/Game.rbxl")
	agent := w.Autonomous().Agent()
	agent.Await(a, b)
	agent.Fails("ambiguous_place", "roblox_luau_safe", args{"placeId": 0, "code": mark})
	for _, file := range []string{w.Home + "/b/Game.rbxl", "b/Game.rbxl", `"~/b/Game.rbxl"`} {
		harness.Must[args](agent, "roblox_luau_safe", args{"placeFile": file, "code": mark})
	}
	equal(t, "marked", b.Luau("return workspace:GetAttribute('Marked')"), "true")
	untouched(t, a)
}

func TestABoundConnectionReachesNoOtherPlace(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		w, other, agent := harness.Ready(t, preset, 2002)
		bound := w.Agent("--place", "1001")
		bound.Fails("place_not_open", "roblox_luau_safe", args{"code": mark})
		agent.Await(w.Studio(placeID))
		equal(t, "its own place needs no naming", harness.Must[rawluau.Output](bound, "roblox_luau_safe", args{"code": mark}).Result, "1001")
		bound.Fails("place_not_allowed", "roblox_luau_safe", args{"placeId": 2002, "code": mark})
		bound.Fails("place_not_allowed", "roblox_place_guard", args{"studioId": other.ID})
		untouched(t, other)
	})
}
