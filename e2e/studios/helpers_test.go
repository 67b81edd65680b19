//go:build unix

// Package studios_test breaks the connection to Studio in the ways that users meet, through the real binaries.
package studios_test

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/rawluau"
	"studio-sidecar/e2e/harness"
)

const (
	obby   = 1001
	tycoon = 2002
)

type args = harness.Args

// These tests mostly wait for Studio's own delays, so more can run at once than there are processors.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8")
	m.Run()
}

// installed is a world in which Studio and the stub run under Roblox's names.
func installed(t *testing.T, switches ...string) (*harness.World, *harness.Installation) {
	t.Helper()
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	return w, w.Install("version-1", switches...).Use()
}

func list(agent *harness.Agent) inventory.Overview {
	return harness.Must[inventory.Overview](agent, "roblox_list_studios", args{})
}

func pid(p *harness.Process) int { return p.Command.Process.Pid }

func ownStub(t *testing.T, agent *harness.Agent) inventory.Stub {
	t.Helper()
	stubs := list(agent).MCPProcesses
	i := slices.IndexFunc(stubs, func(stub inventory.Stub) bool { return stub.Own })
	if i < 0 {
		t.Fatalf("the hub's stub is not among %+v", stubs)
	}
	return stubs[i]
}

// works requires that a write reaches the place at the first try.
func works(t *testing.T, agent *harness.Agent, placeID int) {
	t.Helper()
	out := harness.Must[rawluau.Output](agent, "roblox_luau_safe", args{"placeId": placeID, "code": "return game.PlaceId"})
	equal(t, "the place that answered", out.Result, strconv.Itoa(placeID))
}

// diagnosed requires that the doctor finds this problem and no other, and returns its cause and fix.
func diagnosed(t *testing.T, agent *harness.Agent, code string) string {
	t.Helper()
	problems := harness.Must[doctor.Diagnosis](agent, "roblox_doctor", args{}).Problems
	if len(problems) != 1 || problems[0].Code != code {
		t.Fatalf("want only %s, got %+v", code, problems)
	}
	return problems[0].Cause + " " + problems[0].Fix
}

func healthy(t *testing.T, agent *harness.Agent) {
	t.Helper()
	if diagnosis := harness.Must[doctor.Diagnosis](agent, "roblox_doctor", args{}); !diagnosis.OK || len(diagnosis.Problems) > 0 {
		t.Errorf("the doctor says %+v", diagnosis)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func mentions(t *testing.T, text string, parts ...any) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, fmt.Sprint(part)) {
			t.Errorf("%q is missing from:\n%s", fmt.Sprint(part), text)
		}
	}
}
