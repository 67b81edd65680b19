package gui

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"

	"studio-sidecar/app/window"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/e2e/harness"
)

// Page is the window's page in Chromium at 900 by 600, with the real bridge and hub behind it.
// The test plays the part of the OS: its pickers, clipboard and browser.
type Page struct {
	*shell
	t       harness.T
	stderr  harness.Output
	steps   *json.Encoder
	replies *json.Decoder
}

// OpenPage starts the hub, and opens the page at a screen.
func OpenPage(w *harness.World, screen string) *Page {
	t := w.T
	t.Helper()
	must(t, buildFrontend())
	w.StartHub()
	p := &Page{t: t, shell: &shell{signals: make(chan signal, 4096)}}

	ctx, disconnect := context.WithCancel(t.Context())
	caller := catalog.Caller{Face: catalog.FaceWindow, Client: "window", Dir: w.Home, Path: w.Getenv("PATH")}
	bridge := window.Connect(ctx, p.shell, window.Options{Options: hubclient.Options{Dir: w.State, Caller: caller}, Screen: screen})
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(frontendPath("dist"))))
	routes.HandleFunc("GET /signals", p.streamSignals)
	routes.Handle("POST /bridge/{method}", bind(bridge))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	t.Cleanup(disconnect)

	p.startDriver(server.URL)
	return p
}

func (p *Page) startDriver(address string) {
	p.t.Helper()
	driver := exec.Command("node", "--import", "tsx", "tests/driver.ts", address, cachePath("screenshots"))
	driver.Dir, driver.Stderr = frontendPath(), &p.stderr
	home := p.t.TempDir()
	driver.Env = append(os.Environ(), "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
	stdin, err := driver.StdinPipe()
	must(p.t, err)
	stdout, err := driver.StdoutPipe()
	must(p.t, err)
	must(p.t, driver.Start())
	p.t.Cleanup(func() {
		_ = stdin.Close()
		_, _ = io.Copy(io.Discard, stdout)
		if err := driver.Wait(); err != nil {
			p.t.Fatalf("the browser's driver: %v\n%s", err, p.stderr.String())
		}
	})
	p.steps, p.replies = json.NewEncoder(stdin), json.NewDecoder(stdout)
}

// Step runs a function that frontend/tests/<spec>.ts exports, with the page and then these arguments.
// It fails the test if that throws, or if the page has.
func (p *Page) Step(spec, function string, args ...any) {
	p.t.Helper()
	var reply struct{ Error string }
	err := p.steps.Encode(map[string]any{"spec": spec, "step": function, "args": append([]any{}, args...)})
	if err == nil {
		err = p.replies.Decode(&reply)
	}
	if err != nil {
		p.t.Fatalf("the browser's driver: %v\n%s", err, p.stderr.String())
	}
	if reply.Error != "" {
		p.t.Fatalf("%s.%s%q: %s", spec, function, args, reply.Error)
	}
}

// See waits until the page shows this text.
func (p *Page) See(text string) {
	p.t.Helper()
	p.Step("common", "see", text)
}

// SeeNo waits until the page does not show this text.
func (p *Page) SeeNo(text string) {
	p.t.Helper()
	p.Step("common", "seeNo", text)
}

// Click clicks the one button with this name.
func (p *Page) Click(button string) {
	p.t.Helper()
	p.Step("common", "click", button)
}

// Fill types into the field with this label.
func (p *Page) Fill(label, text string) {
	p.t.Helper()
	p.Step("common", "fill", label, text)
}

// Drop drops files on the middle of the page.
func (p *Page) Drop(paths ...string) {
	p.t.Helper()
	p.Step("common", "drop", paths)
}

// Check requires, in light and in dark, that axe finds nothing serious and that nothing scrolls sideways.
// It saves build/cache/screenshots/<name>-light.png and <name>-dark.png.
func (p *Page) Check(name string) {
	p.t.Helper()
	p.Step("common", "check", name)
}
