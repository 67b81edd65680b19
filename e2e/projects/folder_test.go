// Package projects_test runs the project features through the real binaries.
package projects_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/e2e/harness"
)

type args = harness.Args

// folder is a project on disk.
type folder struct {
	t   *testing.T
	w   *harness.World
	dir string
}

const gameProject = `{
  "name": "game",
  "servePlaceIds": [101],
  "tree": {
    "$className": "DataModel",
    "ReplicatedStorage": { "Shared": { "$path": "src/shared" }, "Packages": { "$path": {"optional": "Packages"} } },
    "ServerScriptService": { "$path": "src/server" },
    "Workspace": { "$properties": { "Gravity": 100 } }
  }
}`

// game is a small Rojo project for place 101.
func game(config string) map[string]string {
	return map[string]string{
		".sidecar/project.jsonc":      `{"version": 1, "rojo": [{"file": "default.project.json"}]` + config + `}`,
		"default.project.json":        gameProject,
		"src/shared/Prices.luau":      "return { sword = 10 }\n",
		"src/shared/Shop/init.luau":   "local Prices = require(script.Parent.Prices)\r\nreturn Prices.sword\r\n",
		"src/server/Main.server.luau": "local RS = game:GetService(\"ReplicatedStorage\")\nprint(require(RS.Shared.Shop))\n",
		"Packages/Signal.luau":        "return {}\n",
		"README.md":                   "A sword shop.\n",
	}
}

func newFolder(t *testing.T, w *harness.World, name string, files map[string]string) folder {
	t.Helper()
	f := folder{t, w, filepath.Join(w.Home, name)}
	if err := os.MkdirAll(f.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for path, content := range files {
		f.write(path, content)
	}
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) write(name, content string) {
	f.t.Helper()
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o755); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(f.path(name), []byte(content), 0o644); err != nil {
		f.t.Fatal(err)
	}
}

const absent = "(no file)"

func (f folder) read(name string) string {
	content, err := os.ReadFile(f.path(name))
	if err != nil {
		return absent
	}
	return string(content)
}

func (f folder) expect(name, want string) {
	f.t.Helper()
	if got := f.read(name); got != want {
		f.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

// cli runs studio-sidecar in the folder.
func (f folder) cli(words ...string) harness.Result {
	f.t.Helper()
	command := f.w.Sidecar(words...)
	command.Dir = f.dir
	return f.w.Run(command)
}

func (f folder) mustCLI(words ...string) string {
	f.t.Helper()
	result := f.cli(words...)
	if result.Code != 0 {
		f.t.Fatalf("%q exited with %d: %s%s", words, result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func (f folder) agent() *harness.Agent { return f.w.Agent("--project", f.dir) }

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from: %s", part, text)
		}
	}
}
