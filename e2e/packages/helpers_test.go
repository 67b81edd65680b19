//go:build linux || windows

package packages

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"studio-sidecar/e2e/harness"
)

const otherServers = `{"mcpServers": {"other": {"command": "other"}}}`

// registerCursor adds our entry beside another, and returns the file.
func registerCursor(t *testing.T, w *harness.World) string {
	t.Helper()
	config := filepath.Join(w.Home, ".cursor", "mcp.json")
	harness.Check(t, os.Mkdir(filepath.Dir(config), 0o700))
	harness.Check(t, os.WriteFile(config, []byte(otherServers), 0o600))
	w.MustCLI("clients", "add", "cursor")
	if !strings.Contains(read(t, config), "studio-sidecar") {
		t.Fatal("Cursor is not registered")
	}
	return config
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	harness.Check(t, err)
	return string(text)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// built returns the one file in build/dist that matches.
func built(t *testing.T, pattern string) string {
	t.Helper()
	needPackages(t)
	found, _ := filepath.Glob(filepath.Join(harness.Root(), "build", "dist", pattern))
	if len(found) != 1 {
		t.Fatalf("%s matches %q", pattern, found)
	}
	return found[0]
}

func needPackages(t *testing.T) {
	t.Helper()
	if os.Getenv("STUDIO_SIDECAR_TEST_PACKAGES") == "" {
		t.Skip("it takes minutes: go run ./build check-packages")
	}
}

func run(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}
