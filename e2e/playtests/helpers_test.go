// Package playtests_test drives the console, captures and playtests through the real binaries.
package playtests_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"studio-sidecar/backend/playtest"
	"studio-sidecar/e2e/harness"
)

const placeID = 1001

type args = harness.Args

func demo(t *testing.T, preset string, flags ...string) (*harness.World, *harness.Studio, *harness.Agent) {
	return harness.Ready(t, preset, placeID, append([]string{"--game", "demo"}, flags...)...)
}

func with(scenario string) args {
	return args{"placeId": placeID, "scenario": json.RawMessage(scenario)}
}

func play(agent *harness.Agent, scenario string) playtest.Report {
	return harness.Must[playtest.Report](agent, "roblox_playtest", with(scenario))
}

func statuses(report playtest.Report) string {
	var all []string
	for _, step := range report.Steps {
		all = append(all, step.Step+":"+string(step.Status))
	}
	return fmt.Sprint(all)
}

func isPlaying(agent *harness.Agent) bool {
	return harness.Must[struct{ Playing bool }](agent, "roblox_place_guard", args{"placeId": placeID}).Playing
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %.1000s\nwant %.1000s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}
