// Package editing_test drives reading, editing and undoing through the real binaries.
package editing_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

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
}

func open(t *testing.T, preset string, flags ...string) *desk {
	d := &desk{t: t, preset: preset}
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
