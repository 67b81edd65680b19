package harness

import (
	"context"
	"os/exec"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
)

// StartHub runs the hub, unless one is running, and returns its process.
func (w *World) StartHub() *Process {
	w.T.Helper()
	if w.hub != nil && w.hub.Running() {
		return w.hub
	}
	hub := w.Start(w.Command(w.Binaries.Sidecar, "hub"))
	w.hub = hub
	// An orderly end takes the stub along. Cleanups run last first, so this precedes the kill.
	w.T.Cleanup(func() { _, _ = hubclient.Stop(context.Background(), w.State) })
	Eventually(w.T, "the hub starts", func() bool {
		_, running := hubclient.Running(w.State)
		if !running && !hub.Running() {
			w.T.Fatalf("the hub exited: %s", hub.Stderr.String())
		}
		return running
	})
	return hub
}

// Sidecar prepares a studio-sidecar command, with the hub running unless AutoStart is set.
func (w *World) Sidecar(args ...string) *exec.Cmd {
	w.T.Helper()
	if !w.AutoStart {
		w.StartHub()
	}
	return w.Command(w.Binaries.Sidecar, args...)
}

// CLI runs studio-sidecar to its end.
func (w *World) CLI(args ...string) Result {
	w.T.Helper()
	return w.Run(w.Sidecar(args...))
}

// MustCLI runs studio-sidecar, requires success, and returns what it printed.
func (w *World) MustCLI(args ...string) string {
	w.T.Helper()
	result := w.CLI(args...)
	if result.Code != 0 {
		w.T.Fatalf("studio-sidecar %q exited with %d:\n%s%s", args, result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Autonomous lets agents write and run code without being asked.
func (w *World) Autonomous() *World {
	w.T.Helper()
	w.MustCLI("config", "set", "profile", "autonomous")
	return w
}

// Person connects as the window does. While it is connected, approvals wait for it as cards.
func (w *World) Person() *hubclient.Client {
	w.T.Helper()
	w.StartHub()
	client := hubclient.New(hubclient.Options{Dir: w.State, Caller: catalog.Caller{Face: catalog.FaceWindow, Client: "window"}})
	w.T.Cleanup(client.Close)
	if _, err := client.Connect(w.T.Context()); err != nil {
		w.T.Fatalf("connecting as the window: %v", err)
	}
	return client
}

// Do makes a call as the person and requires success.
func Do[Out any](t T, person *hubclient.Client, name string, in any) Out {
	t.Helper()
	out, err := hubclient.Call[Out](t.Context(), person, name, in, hubclient.Hooks{})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return out
}
