package places_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"studio-sidecar/backend/extract"
	"studio-sidecar/e2e/harness"
)

// define gives Luau on the control port add(parent, class, name, source).
const define = `local storage = game:GetService("ServerStorage")
local function add(parent, class, name, source)
	local made = Instance.new(class) made.Name = name
	if source then sim.setSource(made, source) end
	made.Parent = parent return made
end `

type manifest struct {
	ExtractedBy             string
	ScriptCount, TotalBytes int
	Scripts                 []struct {
		Path, ClassName, File, SHA256, RunContext string
		Bytes                                     int
	}
}

func extractTo(agent *harness.Agent, dir string) extract.Output {
	return harness.Must[extract.Output](agent, "roblox_extract_place", args{"placeId": placeID, "outDir": dir})
}

func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, name))
			tree[name] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func readManifest(t *testing.T, dir string) (m manifest) {
	t.Helper()
	if err := json.Unmarshal([]byte(readTree(t, filepath.Join(dir, "scene"))["scripts.json"]), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func writeTree(t *testing.T, dir string, tree map[string]string) string {
	t.Helper()
	for name, content := range tree {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func sameTree(t *testing.T, got, want map[string]string) {
	t.Helper()
	for name, content := range want {
		if found, exists := got[name]; !exists || found != content {
			t.Errorf("%q: got %.80q (exists: %v), want %.80q", name, found, exists, content)
		}
	}
	for name := range got {
		if _, wanted := want[name]; !wanted {
			t.Errorf("%q should not exist", name)
		}
	}
}
