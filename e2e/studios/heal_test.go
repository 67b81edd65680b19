//go:build unix

package studios_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"studio-sidecar/backend/place"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/platform/process"
)

func TestADroppedConnectionIsWaitedOut(t *testing.T) {
	w, roblox := installed(t, "redial=700ms")
	flaky, steady := roblox.Open(obby), roblox.Open(tycoon)
	agent := w.Autonomous().Agent()
	agent.Await(flaky, steady)

	flaky.Post("/fault?kind=detach")
	harness.Must[place.Studio](agent, "roblox_place_guard", args{"placeId": obby})
	for _, fault := range []string{"detach&skip=0", "detach-mid-call", "detach&skip=0&tool=get_studio_state"} {
		flaky.Post("/fault?kind=" + fault)
		equal(t, "a read that met "+fault, harness.Must[place.Studio](agent, "roblox_place_guard", args{"placeId": obby}).StudioID, flaky.ID)
	}
	works(t, agent, obby)
}

func TestACallRidesOutTheBrokerMoving(t *testing.T) {
	t.Parallel()
	for _, preset := range harness.Presets {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			w := harness.New(t, preset, "takeover=1s", "redial=500ms")
			broker := w.Broker()
			first, twin, other := w.Studio(obby), w.Studio(obby, "--set", "redial=1500ms"), w.Studio(tycoon)
			agent := w.Autonomous().Agent()
			agent.Await(first, twin, other)

			broker.Kill()
			// The twin attaches last. A list that is taken too early would send the write to the first copy.
			agent.Fails("ambiguous_place", "roblox_luau_safe", args{"placeId": obby, "code": "workspace.Gravity = 1"})
			works(t, agent, tycoon)
			equal(t, "the broker", list(agent).BrokerPID, ownStub(t, agent).PID)
		})
	}
}

func TestADiscoveryRequestNeverReachesTheStub(t *testing.T) {
	w, roblox := installed(t, "early-request=exit")
	roblox.Open(obby)
	older := w.Connect(w.Autonomous().Sidecar("mcp"), harness.AgentOptions{Name: "older", Protocol: "2025-06-18"})
	before := ownStub(t, older).PID

	command := w.Sidecar("mcp")
	stdin, err := command.StdinPipe()
	harness.Check(t, err)
	probing := w.Start(command)
	_, err = fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":7,"method":"server/discover","params":{}}`)
	harness.Check(t, err)
	harness.Eventually(t, "the probe is answered", func() bool { return probing.Stdout.String() != "" })
	mentions(t, probing.Stdout.String(), `"id":7`)

	works(t, w.Agent(), obby)
	equal(t, "the stub", ownStub(t, older).PID, before)
}

func TestTheStubStartsWithoutAShellFromAnyFolder(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	roblox := w.InstallIn(filepath.Join(w.Home, "Иван & 太郎 (x86)", "it's $HOME")).Use()
	roblox.Open(obby)
	agent := w.Autonomous().Agent()
	works(t, agent, obby)
	stub, _ := process.Find(t.Context(), ownStub(t, agent).PID)
	equal(t, "the stub's parent", stub.ParentPID, pid(w.StartHub()))
}

func TestANoisyDeadOrHungStubIsNotNoticed(t *testing.T) {
	w, roblox := installed(t, "stderr=flood", "stdout=stray", "warm-up=300ms", "warm-up-reply=error")
	roblox.Open(obby)
	agent := w.Autonomous().Agent()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		works(t, agent, obby)
		stub := ownStub(t, agent).PID
		harness.Check(t, syscall.Kill(stub, signal))
		works(t, agent, obby)
		if process.Exists(t.Context(), stub) {
			t.Errorf("the stub that got %v is still there", signal)
		}
	}
}

func TestAStubThatAnUpdateOutdatesIsReplaced(t *testing.T) {
	w, roblox := installed(t)
	before := roblox.Open(obby)
	agent := w.Autonomous().Agent()
	works(t, agent, obby)
	outdated := ownStub(t, agent).PID

	before.Kill()
	roblox.Configure("studio-version=748", "stub-version=748")
	roblox.Open(obby)
	works(t, agent, obby)
	if ownStub(t, agent).PID == outdated {
		t.Error("the outdated stub still runs")
	}
}

func TestAStubThatStaysOutdatedIsReportedAndNotRestartedForEver(t *testing.T) {
	w, roblox := installed(t, "studio-version=748")
	roblox.Open(obby)
	agent := w.Agent()
	agent.Fails("stub_outdated", "roblox_place_guard", args{"placeId": obby})
	person := w.Person()
	stubs := func() string {
		return fmt.Sprint(harness.Do[struct{ MCPProcesses []struct{ PID int } }](t, person, "roblox_list_studios", args{}))
	}
	before := stubs()
	mentions(t, diagnosed(t, agent, "stub_outdated"), "older than Studio")
	equal(t, "the stubs", stubs(), before)
}

func TestACustomCommandReachesAStudioThatWeCannotSee(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	w.Setenv("STUDIO_SIDECAR_STUB", "")
	w.Broker()
	studio := w.Studio(obby)
	agent := w.Autonomous().Agent()
	if runtime.GOOS == "linux" {
		mentions(t, diagnosed(t, agent, "studio_unavailable"), "not available on this system", "Wine")
		agent.Fails("studio_unavailable", "roblox_place_guard", args{"placeId": obby})
	}

	// Like Wine, the wrapper prints its own lines and leaves a process behind that holds the pipes.
	wrapper := filepath.Join(w.Home, "wrapper.sh")
	script := "echo 'fixme:ntdll: stub'\n(while kill -0 $PPID 2>/dev/null; do sleep 0.2; done) &\nexec \"$@\"\n"
	harness.Check(t, os.WriteFile(wrapper, []byte(script), 0o600))
	command, err := json.Marshal(append([]string{"sh", wrapper}, w.StubCommand()...))
	harness.Check(t, err)
	w.MustCLI("config", "set", "stub", string(command), "--yes")
	works(t, agent, obby)
	harness.Check(t, syscall.Kill(ownStub(t, agent).PID, syscall.SIGKILL))
	works(t, agent, obby)

	listed := list(agent).Places()
	if len(listed) != 1 || listed[0].StudioID != studio.ID || listed[0].PID != 0 {
		t.Errorf("a Studio under another name should be listed without a pid: %+v", listed)
	}

	w.MustCLI("config", "set", "stub", `["sh", "-c", "echo no prefix found >&2"]`, "--yes")
	mentions(t, diagnosed(t, agent, "stub_failed"), "no prefix found")
}

func TestASandboxedClientUsesTheHubsStub(t *testing.T) {
	w, roblox := installed(t)
	roblox.Open(obby)
	w.Autonomous()
	sandboxed := w.Sidecar("mcp")
	sandboxed.Env = []string{"HOME=" + t.TempDir(), "STUDIO_SIDECAR_HOME=" + string(w.State), "ROBLOX_API_KEY=not-for-the-stub"}
	agent := w.Connect(sandboxed, harness.AgentOptions{Name: "sandboxed"})
	works(t, agent, obby)
	stub := ownStub(t, agent).PID
	if runtime.GOOS == "linux" {
		equal(t, "the stub's home", process.Getenv(t.Context(), stub, "HOME"), w.Home)
	}
	equal(t, "the stub's key", process.Getenv(t.Context(), stub, "ROBLOX_API_KEY"), "")
}

func TestARestartedStudioNeedsNoNewBinding(t *testing.T) {
	w, roblox := installed(t, "ghost=2m")
	roblox.Open(tycoon)
	before := roblox.Open(obby)
	agent := w.Autonomous().Agent("--place", "1001")
	agent.Await(before)
	before.Kill()

	after := roblox.Open(obby)
	agent.Await(after)
	// The broker still lists the closed one, which must not count as a second copy.
	equal(t, "the Studio", harness.Must[place.Studio](agent, "roblox_place_guard", args{}).StudioID, after.ID)
	works(t, agent, obby)
}
