// Package harness runs the real binaries against the simulator, in a throwaway home.
package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/statedir"
)

// T is the part of testing.T that the harness uses, so that plain programs can use the harness too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Logf(format string, args ...any)
	Cleanup(func())
	TempDir() string
	Context() context.Context
}

// Patience is how long a test waits for anything. It is far more than anything takes.
const Patience = 90 * time.Second

// The simulator's presets.
const (
	Kindest  = "kindest"
	Harshest = "harshest"
)

// Presets are those that the main tests run under.
var Presets = []string{Kindest, Harshest}

// World is one user's machine: a home folder, a hub, a broker port and any Studios.
type World struct {
	T        T
	Binaries Binaries
	Home     string
	State    statedir.Dir
	// Port is the broker's.
	Port int
	// Env is the whole environment of what is started from here on.
	Env []string
	// AutoStart leaves starting the hub to the product. Otherwise the harness runs it, and fails on a race or crash.
	AutoStart bool

	simulatorFlags []string
	hub            *Process
}

// New makes a world whose simulator has a preset ("" for none) and then switches given as "name=value".
func New(t T, preset string, switches ...string) *World {
	t.Helper()
	// Users' home folders have spaces and accents.
	home := filepath.Join(t.TempDir(), "my homé")
	if err := os.Mkdir(home, 0o700); err != nil {
		t.Fatalf("%v", err)
	}
	w := &World{T: t, Binaries: Built(t), Home: home, State: statedir.Dir(filepath.Join(home, ".studio-sidecar")), Port: FreePort(t)}
	w.simulatorFlags = []string{"--port", strconv.Itoa(w.Port)}
	if preset != "" {
		w.simulatorFlags = append(w.simulatorFlags, "--preset", preset)
	}
	// The matrix task's switch comes first, so that a test which depends on one can still set it.
	for _, set := range append(strings.Fields(os.Getenv("STUDIOSIM_SET")), switches...) {
		w.simulatorFlags = append(w.simulatorFlags, "--set", set)
	}
	stub, _ := json.Marshal(w.StubCommand())
	for _, inherited := range []string{"PATH", "TMPDIR", "TEMP", "SYSTEMROOT"} {
		if value, set := os.LookupEnv(inherited); set {
			w.Setenv(inherited, value)
		}
	}
	w.Env = append(w.Env,
		"HOME="+home, "USERPROFILE="+home, "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0",
		"APPDATA="+filepath.Join(home, "AppData", "Roaming"), "LOCALAPPDATA="+filepath.Join(home, "AppData", "Local"),
		"DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(t.TempDir(), "no-bus"),
		"STUDIO_SIDECAR_HOME="+string(w.State),
		"STUDIO_SIDECAR_STUB="+string(stub),
		"STUDIO_SIDECAR_BROKER_PORT="+strconv.Itoa(w.Port),
		// Nothing listens here until a test starts the simulated cloud, so no test can reach Roblox.
		"STUDIO_SIDECAR_CLOUD_URL=http://127.0.0.1:"+strconv.Itoa(FreePort(t)),
	)
	t.Cleanup(func() {
		if _, err := hubclient.Stop(context.Background(), w.State); err != nil {
			t.Fatalf("stopping the hub: %v", err)
		}
	})
	return w
}

// StubCommand starts a simulated StudioMCP of this world.
func (w *World) StubCommand() []string {
	return append([]string{w.Binaries.Simulator, "mcp"}, w.simulatorFlags...)
}

// Setenv sets a variable for what is started from here on.
func (w *World) Setenv(name, value string) { w.Env = append(w.Env, name+"="+value) }

// Getenv reads a variable of the world.
func (w *World) Getenv(name string) (value string) {
	for _, variable := range w.Env {
		if rest, found := strings.CutPrefix(variable, name+"="); found {
			value = rest
		}
	}
	return value
}

// FreePort reserves a loopback port against other tests, below the range that the system hands out.
func FreePort(t T) int {
	t.Helper()
	for range 1000 {
		port := 20000 + rand.IntN(12000)
		lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("studio-sidecar-test-port-%d", port)))
		if locked, _ := lock.TryLock(); !locked {
			continue
		}
		t.Cleanup(func() {
			_ = os.Remove(lock.Path())
			_ = lock.Close()
		})
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
			_ = listener.Close()
			return port
		}
	}
	t.Fatalf("no free port")
	return 0
}

// Eventually waits until holds is true.
func Eventually(t T, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
