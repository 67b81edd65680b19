//go:build unix

package projects_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"studio-sidecar/backend/rojoserve"
	"studio-sidecar/e2e/harness"
)

// installShim puts a rojo where a toolchain manager does. Like theirs, it needs a manifest and runs Rojo as its child.
func installShim(t *testing.T, w *harness.World, manager string) {
	t.Helper()
	shims := newFolder(t, w, filepath.Join("."+manager, "bin"), map[string]string{"rojo": fmt.Sprintf(
		"#!/bin/sh\n[ -f %s.toml ] || { echo 'no manifest lists rojo' >&2; exit 1; }\n'%s' rojo \"$@\"\nexit $?\n", manager, w.Binaries.Simulator)})
	if err := os.Chmod(shims.path("rojo"), 0o755); err != nil {
		t.Fatal(err)
	}
}

func serverAfter(agent *harness.Agent, action string) rojoserve.Status {
	return harness.Must[rojoserve.Output](agent, "roblox_rojo", args{"action": action}).Servers[0]
}

func TestRojoIsFoundBehindEachManagerAndStoppedWithItsChildren(t *testing.T) {
	t.Parallel()
	for _, manager := range []string{"rokit", "aftman", "foreman"} {
		w := harness.New(t, harness.Kindest)
		w.Setenv("PATH", t.TempDir())
		f, port := servedGame(t, w.Autonomous(), "")
		agent := f.agent()
		agent.Fails("program_missing", "roblox_rojo", args{"action": "start"})
		installShim(t, w, manager)
		mentions(t, agent.Fails("rojo_failed", "roblox_rojo", args{"action": "start"}).Cause, "no manifest lists rojo")

		f.write(manager+".toml", "[tools]\n")
		if manager == "foreman" {
			agent.Fails("untrusted", "roblox_rojo", args{"action": "start"})
			f.mustCLI("project", "trust", "--yes")
		}
		first := serverAfter(agent, "start")
		if first.State != rojoserve.Running || first.Version != "7.7.0" || serverAfter(agent, "start").PID != first.PID {
			t.Fatalf("%s: %+v", manager, first)
		}
		if again := serverAfter(agent, "restart"); again.State != rojoserve.Running || again.PID == first.PID {
			t.Fatalf("after a restart: %+v", again)
		}
		if stopped := serverAfter(agent, "stop"); stopped.State != rojoserve.Stopped || listens(port) {
			t.Fatalf("after a stop: %+v", stopped)
		}
	}
}

func TestOurRojoDoesNotOutliveTheHub(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest).Autonomous()
	installShim(t, w, "rokit")
	f, port := servedGame(t, w, "")
	f.write("rokit.toml", "")
	f.mustCLI("project", "rojo", "start")
	w.StartHub().Kill()
	w.StartHub()
	harness.Eventually(t, "the next hub ends it", func() bool { return !listens(port) })
	f.mustCLI("project", "rojo", "start")
	f.mustCLI("quit")
	harness.Eventually(t, "quitting ends it", func() bool { return !listens(port) })
}

func TestSomeoneElsesServerIsNoticedAndLeftAlone(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest).Autonomous()
	f, port := servedGame(t, w, "")
	agent := f.agent()
	for _, version := range []string{"7.6.1", "7.7.0"} {
		theirs := f.serve(port, "--as", version)
		if found := serverAfter(agent, "start"); found.State != rojoserve.External || found.Version != version {
			t.Fatalf("%+v", found)
		}
		agent.Fails("not_ours", "roblox_rojo", args{"action": "stop"})
		agent.Fails("not_ours", "roblox_rojo", args{"action": "restart"})
		if !theirs.Running() {
			t.Fatal("it was stopped")
		}
		theirs.Kill()
	}

	other := newFolder(t, w, "other", map[string]string{"default.project.json": `{"name": "obby", "tree": {"$className": "DataModel"}}`})
	theirs := other.serve(port)
	mentions(t, agent.Fails("port_taken", "roblox_rojo", args{"action": "start"}).Cause, `"obby"`)
	theirs.Kill()

	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		t.Fatal(err)
	}
	web := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.NotFoundHandler()}}
	web.Start()
	defer web.Close()
	mentions(t, agent.Fails("port_taken", "roblox_rojo", args{"action": "start"}).Cause, "not Rojo")
}
