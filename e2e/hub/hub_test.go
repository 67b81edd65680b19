// Package hub_test checks the hub's life cycle and its front door through the real binaries.
package hub_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"studio-sidecar/backend/hub"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/status"
	"studio-sidecar/backend/store"
	"studio-sidecar/backend/wire"
	"studio-sidecar/e2e/harness"
)

func autoStarting(t *testing.T) *harness.World {
	t.Parallel()
	w := harness.New(t, harness.Kindest)
	w.AutoStart = true
	return w
}

func running(t *testing.T, w *harness.World) wire.Address {
	t.Helper()
	address, found := hubclient.Running(w.State)
	if !found {
		t.Fatal("no hub is running")
	}
	return address
}

func getStatus(agent *harness.Agent) status.Status {
	return harness.Must[status.Status](agent, "roblox_get_status", harness.Args{})
}

func TestToolsAreListedWithoutAHub(t *testing.T) {
	w := autoStarting(t)
	listed, err := w.Agent().Session.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) == 0 {
		t.Fatalf("listed %v, %v", listed, err)
	}
	if _, err := os.Stat(string(w.State)); err == nil {
		t.Error("listing tools made the state folder")
	}
}

func TestClientsThatStartTogetherShareOneHubWhichInheritsNothing(t *testing.T) {
	w := autoStarting(t)
	w.Setenv("ROBLOX_API_KEY", "a-key-for-one-client")
	w.Setenv("CLIENT_ONLY", "1")
	var calls sync.WaitGroup
	var agents []*harness.Agent
	for range 5 {
		agents = append(agents, w.Agent())
	}
	for _, agent := range agents {
		calls.Go(func() {
			if reply, err := agent.Try(t.Context(), "roblox_get_status", harness.Args{}); err != nil || !strings.Contains(reply.Text, `"openCloudConfigured":true`) {
				t.Errorf("%s %v", reply.Text, err)
			}
		})
	}
	calls.Wait()
	first := running(t, w)
	for _, agent := range agents {
		_ = agent.Session.Close()
	}
	if log, _ := os.ReadFile(w.State.Path("hub.log")); strings.Count(string(log), "hub started") != 1 || running(t, w) != first {
		t.Errorf("want one hub that outlives its clients:\n%s", log)
	}
	if info, err := os.Stat(string(w.State)); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the state folder is not private: %v %v", info, err)
	}
	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", first.PID))
	if err != nil {
		t.Skip("only Linux shows another process's environment")
	}
	if text := string(environment); strings.Contains(text, "ROBLOX_") || strings.Contains(text, "CLIENT_ONLY") || !strings.Contains(text, "STUDIO_SIDECAR_STUB") {
		t.Errorf("the hub's environment: %q", text)
	}
}

func TestAClientOutlivesItsHub(t *testing.T) {
	w := autoStarting(t)
	agent := w.Autonomous().Agent()
	getStatus(agent)
	crashed, _ := os.FindProcess(running(t, w).PID)
	if err := crashed.Kill(); err != nil {
		t.Fatal(err)
	}
	harness.Eventually(t, "the hub is gone", func() bool { _, found := hubclient.Running(w.State); return !found })
	if got := getStatus(agent).Profile; got != "autonomous" {
		t.Errorf("the profile after a crash is %s", got)
	}
	w.MustCLI("quit")
	getStatus(agent)
}

func TestAfterQuitInTheTrayRunningClientsDoNotRestartIt(t *testing.T) {
	w := autoStarting(t)
	agent := w.Agent()
	getStatus(agent)
	if err := hub.MarkQuit(w.State); err != nil {
		t.Fatal(err)
	}
	w.MustCLI("quit")
	if fix := agent.Fails("hub_not_running", "roblox_get_status", harness.Args{}).Fix; !strings.Contains(fix, "open the Studio Sidecar app") {
		t.Errorf("the fix is %q", fix)
	}
	w.StartHub()
	getStatus(agent)
}

func TestANewerHubReplacesAnOlderOneButNeverTheReverse(t *testing.T) {
	w := autoStarting(t)
	newer := filepath.Join(t.TempDir(), filepath.Base(w.Binaries.Sidecar))
	build := exec.Command("go", "build", "-ldflags", "-X studio-sidecar/backend/version.Current=99.0.0", "-o", newer, ".")
	build.Dir, build.Env = harness.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	old := w.Agent()
	getStatus(old)
	if result := w.Run(w.Command(newer, "call", "roblox_get_status")); !strings.Contains(result.Stdout, "99.0.0") {
		t.Fatalf("%+v", result)
	}
	if got := getStatus(old).Version; got != "99.0.0" {
		t.Errorf("the old client reached version %s", got)
	}
	if result := w.CLI("hub"); result.Code != 2 || !strings.Contains(result.Stderr, "99.0.0 is already running") {
		t.Errorf("%+v", result)
	}
}

func TestTheHubRefusesBrowsersAndCallersWithoutItsToken(t *testing.T) {
	w := autoStarting(t)
	w.StartHub()
	address := running(t, w)
	for name, refused := range map[string]struct {
		change func(*http.Request)
		want   int
	}{
		"no token":     {func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
		"wrong token":  {func(r *http.Request) { r.Header.Set("Authorization", "Bearer guess") }, http.StatusUnauthorized},
		"origin":       {func(r *http.Request) { r.Header.Set("Origin", "null") }, http.StatusForbidden},
		"foreign host": {func(r *http.Request) { r.Host = "rebound.invalid" }, http.StatusForbidden},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+address.Host+wire.RouteQuit, nil)
		request.Header.Set("Authorization", "Bearer "+address.Token)
		refused.change(request)
		response, err := new(http.Transport).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != refused.want {
			t.Errorf("%s: %s", name, response.Status)
		}
	}
	running(t, w)
}

func TestADeadHubsAddressIsNeverUsed(t *testing.T) {
	w := autoStarting(t)
	killed := w.StartHub()
	address := running(t, w)
	killed.Kill()
	successor, err := net.Listen("tcp", address.Host)
	if err != nil {
		t.Skipf("the port was taken meanwhile: %v", err)
	}
	reached := make(chan bool, 1)
	go func() { _, err := successor.Accept(); reached <- err == nil }()
	w.MustCLI("call", "roblox_get_status")
	if successor.Close(); <-reached {
		t.Error("the program that now has the port was called")
	}
}

func TestAStateFolderThatCannotBeUsedIsExplainedAndLeftAlone(t *testing.T) {
	t.Parallel()
	for cause, prepare := range map[string]func(path string) error{
		"newer Studio Sidecar": func(path string) error {
			db, err := store.Open(path)
			if err != nil {
				return err
			}
			defer db.Close()
			return store.NewTable[int](db, "meta").Put("format", 999)
		},
		"move it away": func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("junk", 10_000)), 0o600) },
	} {
		t.Run(cause, func(t *testing.T) {
			w := autoStarting(t)
			path := w.State.Path("state.db")
			if err := w.State.Create(); err != nil || prepare(path) != nil {
				t.Fatal("the state folder was not prepared")
			}
			before, _ := os.ReadFile(path)
			if result := w.CLI("call", "roblox_get_status"); result.Code != 2 || !strings.Contains(result.Stderr, cause) {
				t.Errorf("%+v", result)
			}
			if after, _ := os.ReadFile(path); string(after) != string(before) {
				t.Error("the file was changed")
			}
		})
	}
}
