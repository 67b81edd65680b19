// Package inspector_test drives the real binaries with the official MCP Inspector, a client that shares no code with ours.
package inspector_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/toolbox"
)

// inspector starts the server from Cursor's configuration file, anew for each request.
type inspector struct {
	world *harness.World
	argv  []string
}

func register(t *testing.T, w *harness.World, era string) inspector {
	t.Helper()
	argv, err := toolbox.Inspector()
	harness.Check(t, err)
	config := filepath.Join(w.Home, ".cursor", "mcp.json")
	harness.Check(t, os.Mkdir(filepath.Dir(config), 0o700))
	w.MustCLI("clients", "add", "cursor")
	w.Setenv("MCP_INSPECTOR_SECRET_STORE", "memory")
	return inspector{w, append(argv, "--cli", "--config", config, "--server", "studio-sidecar", "--protocol-era", era)}
}

func (i inspector) run(args ...string) harness.Result {
	return i.world.Run(i.world.Command(i.argv[0], slices.Concat(i.argv[1:], args)...))
}

type toolResult struct {
	IsError           bool
	Content           []struct{ Text string }
	StructuredContent map[string]any
}

func (i inspector) call(t *testing.T, tool string, arguments ...string) (result toolResult) {
	t.Helper()
	ran := i.run(append([]string{"--method", "tools/call", "--tool-name", tool, "--tool-arg"}, arguments...)...)
	if err := json.Unmarshal([]byte(ran.Stdout), &result); err != nil {
		t.Fatalf("%s: %v\n%+v", tool, err, ran)
	}
	return result
}

func TestTheMainJobFromARegisteredEntry(t *testing.T) {
	library, err := toolbox.Library()
	harness.Check(t, err)
	for _, era := range []string{"legacy", "modern"} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			w := harness.New(t, harness.Kindest).Autonomous()
			studio := w.Studio(4100, "--load", library)
			client := register(t, w, era)

			listed := client.run("--method", "tools/list", "--strict")
			// Its findings name the tool.
			warned := strings.Contains(listed.Stderr, "roblox_")
			if listed.Code != 0 || warned || !strings.Contains(listed.Stdout, `"roblox_luau_safe"`) {
				t.Fatalf("the strict listing gave exit code %d:\n%s%.2000s", listed.Code, listed.Stderr, listed.Stdout)
			}

			const code = `code=workspace:SetAttribute("Runs", (workspace:GetAttribute("Runs") or 0) + 1) return "héllo " .. game.PlaceId`
			if wrong := client.call(t, "roblox_luau_safe", "placeId=999", code); !wrong.IsError {
				t.Errorf("the wrong place was accepted: %+v", wrong)
			}
			right := client.call(t, "roblox_luau_safe", "placeId=4100", code)
			if right.StructuredContent["result"] != "héllo 4100" || !strings.Contains(right.Content[0].Text, "héllo 4100") {
				t.Errorf("Luau answered %+v", right)
			}
			if runs := studio.Luau(`return workspace:GetAttribute("Runs")`); runs != "1" {
				t.Errorf("the code ran %s times, want once", runs)
			}

			outDir := filepath.Join(w.Home, "my snapshot")
			if extracted := client.call(t, "roblox_extract_place", "placeId=4100", "outDir="+outDir); extracted.IsError {
				t.Fatalf("the extraction failed: %+v", extracted)
			}
			harness.RequireSameSources(t, library, outDir)
		})
	}
}
