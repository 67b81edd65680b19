//go:build linux

package packages

import (
	"os"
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
