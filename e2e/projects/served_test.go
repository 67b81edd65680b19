package projects_test

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"testing"

	"studio-sidecar/e2e/harness"
)

// servedGame is the game with a port of its own, so that no test asks Rojo's usual one.
func servedGame(t *testing.T, w *harness.World, config string) (folder, int) {
	t.Helper()
	port, files := harness.FreePort(t), game("")
	files[".sidecar/project.jsonc"] = fmt.Sprintf(`{"version": 1, "rojo": [{"file": "default.project.json", "port": %d}]%s}`, port, config)
	return newFolder(t, w, "my game", files), port
}

func listens(port int) bool {
	connection, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	if err == nil {
		_ = connection.Close()
	}
	return err == nil
}

// serve is the person running rojo serve in a terminal.
func (f folder) serve(port int, flags ...string) *harness.Process {
	words := append([]string{"rojo", "serve", f.path("default.project.json"), "--port", strconv.Itoa(port)}, flags...)
	server := f.w.Start(f.w.Command(f.w.Binaries.Simulator, words...))
	harness.Eventually(f.t, "Rojo listens", func() bool { return listens(port) })
	return server
}

// synced is the game in Studio, with Rojo's plugin connected.
type synced struct {
	folder
	port   int
	studio *harness.Studio
	// inside works in the project's folder, and visitor does not.
	inside, visitor *harness.Agent
}

func syncedGame(t *testing.T, preset, config string) synced {
	t.Helper()
	w, studio, visitor := harness.Ready(t, preset, 101)
	f, port := servedGame(t, w, `, "syncTimeoutMs": 60000`+config)
	f.serve(port)
	g := synced{f, port, studio, f.agent(), visitor}
	g.plugin(studio.Control)
	harness.Must[any](g.inside, "roblox_project", nil)
	return g
}

// plugin connects Rojo's plugin to a Studio's control port, or with "" disconnects it.
func (g synced) plugin(control string) {
	g.t.Helper()
	response, err := http.Post(fmt.Sprintf("http://127.0.0.1:%d/sim/plugin?control=%s", g.port, url.QueryEscape(control)), "", nil)
	if err != nil {
		g.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		g.t.Fatalf("connecting the plugin: %s", response.Status)
	}
}

// disconnect also shortens the wait for a sync that will not come.
func (g synced) disconnect() {
	g.plugin("")
	g.write(".sidecar/project.jsonc", fmt.Sprintf(`{"version": 1, "syncTimeoutMs": 100, "rojo": [{"file": "default.project.json", "port": %d}]}`, g.port))
}
