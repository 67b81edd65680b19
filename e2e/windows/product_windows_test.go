package windows

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"studio-sidecar/backend/doctor"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/opening"
	"studio-sidecar/backend/rawluau"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/wintest"
	"studio-sidecar/platform/process"
)

type args = harness.Args

// One test, because it goes through the life of the prefix's one Roblox folder.
func TestStudioIsFoundOpenedAndFollowedThroughAnUpdate(t *testing.T) {
	if os.Getenv("WINEPREFIX") == "" {
		t.Skip("it installs a simulated Studio where Roblox does, so it runs only in a throwaway Wine prefix")
	}
	// The world's LOCALAPPDATA is not this one, just as a sandboxed client's is not.
	versions := filepath.Join(os.Getenv("LOCALAPPDATA"), "Roblox", "Versions")
	w := harness.New(wintest.InPrefix{T: t}, harness.Kindest)
	w.Setenv("STUDIO_SIDECAR_STUB", "")
	w.AutoStart = true
	wintest.Shell(t)

	t.Log("the hub is started by a client inside a job that kills its children")
	client := w.Sidecar("mcp")
	agent := w.Connect(client, harness.AgentOptions{Name: "confining"})
	closeJob := wintest.Confine(t, client.Process, windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	diagnosed(t, agent, "studio_missing")
	w.Autonomous()

	t.Log("with Studio closed, a call is refused without a stub being started")
	old := w.InstallIn(filepath.Join(versions, "version-old"))
	if refusal := agent.Fails("no_studio", "roblox_place_guard", args{"placeId": 1001}); !strings.Contains(refusal.Cause, "not running") {
		t.Errorf("got %+v", refusal)
	}
	if stubs := list(agent).MCPProcesses; len(stubs) > 0 {
		t.Errorf("started %+v", stubs)
	}

	t.Log("a file with an awkward name opens, and titles match windows to processes")
	file := filepath.Join(w.Home, "場所 & 100%.rbxl")
	harness.Check(t, os.WriteFile(file, nil, 0o600))
	local := harness.Must[opening.Output](agent, "roblox_open_place", args{"placeFile": file})
	obby := harness.Must[opening.Output](agent, "roblox_open_place", args{"placeId": 1001, "universeId": 1002})
	if !local.Connected || !obby.Connected || obby.WindowTitle != "Obby - Roblox Studio" {
		t.Fatalf("opened %+v and %+v, and listed %+v", local, obby, list(agent).Studios)
	}
	if got := list(agent).Studios; len(got) != 2 || got[0].PID != local.PID || got[0].PlaceFile != file || got[1].PID != obby.PID {
		t.Errorf("listed %+v", got)
	}

	t.Log("the hub and Studio outlive the client's job")
	hub, _ := hubclient.Running(w.State)
	closeJob()
	harness.Eventually(t, "the client's child dies", func() bool { return !process.Exists(t.Context(), client.Process.Pid) })
	agent = w.Agent()
	works(t, agent)
	if now, _ := hubclient.Running(w.State); now.PID != hub.PID {
		t.Error("the hub died with the client")
	}

	t.Log("after an update, the stub is taken from beside the new Studio")
	for _, pid := range []int{local.PID, obby.PID} {
		studio, _ := process.Find(t.Context(), pid)
		harness.Check(t, process.End(t.Context(), studio))
	}
	updated := w.InstallIn(filepath.Join(versions, "version-new"), "studio-version=748", "stub-version=748")
	agent.Await(updated.Open(1001))
	works(t, agent)
	if stubs := list(agent).MCPProcesses; len(stubs) != 1 || !strings.EqualFold(stubs[0].ExecutablePath, updated.Stub) || !stubs[0].Own {
		t.Errorf("the stubs are %+v; the old one was %s", stubs, old.Stub)
	}
}

func list(agent *harness.Agent) inventory.Overview {
	return harness.Must[inventory.Overview](agent, "roblox_list_studios", args{})
}

func diagnosed(t *testing.T, agent *harness.Agent, code string) {
	t.Helper()
	if problems := harness.Must[doctor.Diagnosis](agent, "roblox_doctor", args{}).Problems; len(problems) == 0 || problems[0].Code != code {
		t.Fatalf("want %s, got %+v", code, problems)
	}
}

func works(t *testing.T, agent *harness.Agent) {
	t.Helper()
	if out := harness.Must[rawluau.Output](agent, "roblox_luau_safe", args{"placeId": 1001, "code": "return game.PlaceId"}); out.Result != "1001" {
		t.Errorf("got %+v", out)
	}
}
