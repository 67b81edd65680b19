package clients_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/toolbox"
)

// realClient is one AI client's program, in a world of its own.
type realClient struct {
	*harness.World
	program []string
	project string
}

// command runs the client in a network namespace that has no connection to anything.
func (c realClient) command(args ...string) *exec.Cmd {
	command := c.Command("unshare", slices.Concat([]string{"--map-root-user", "--net"}, c.program, args)...)
	command.Dir = c.project
	return command
}

func (c realClient) output(args ...string) string {
	result := c.Run(c.command(args...))
	return result.Stdout + result.Stderr
}

func (c realClient) listServers() string { return c.output("mcp", "list") }

// askAppServer is for Codex, whose list command only parses the file.
func (c realClient) askAppServer() string {
	command := c.command("app-server")
	input, err := command.StdinPipe()
	if err != nil {
		c.T.Fatalf("%v", err)
	}
	server := c.Start(command)
	_, _ = io.WriteString(input, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"mcpServerStatus/list","params":{}}
`)
	harness.Eventually(c.T, "Codex lists its servers", func() bool {
		output := server.Stdout.String()
		return strings.Contains(output, `"id":2`) && strings.HasSuffix(output, "\n") || !server.Running()
	})
	_ = input.Close()
	<-server.Exited
	return server.Stdout.String()
}

func TestRealClientsConnectThroughTheEntry(t *testing.T) {
	if os.Getenv("STUDIO_SIDECAR_TEST_REAL_CLIENTS") == "" {
		t.Skip("the downloads are large; run `go run ./build clients`")
	}
	programs, err := toolbox.AIClients()
	if err != nil {
		t.Fatal(err)
	}
	project := t.TempDir()
	for _, test := range []struct {
		id, file, settings string
		ask                func(realClient) string
		// connected matches the answer. The list commands exit with 0 whatever they find.
		connected string
	}{
		{
			"claude-code", ".claude.json", fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": true}}}`, project),
			realClient.listServers, `studio-sidecar: .* ✔ Connected`,
		},
		{
			"gemini", ".gemini/settings.json", "// mine\r\n" + `{"general": {"enableAutoUpdate": false}, "privacy": {"usageStatisticsEnabled": false}}`,
			realClient.listServers, `studio-sidecar: .* - Connected`,
		},
		{
			"codex", ".codex/config.toml", "check_for_update_on_startup = false\r\n\r\n[analytics]\r\nenabled = false\r\n",
			realClient.askAppServer, `"name":"studio-sidecar".*"roblox_get_status"`,
		},
		{"opencode", ".config/opencode/opencode.jsonc", "{\n  // mine\n}\n", realClient.listServers, `✓ studio-sidecar .*connected`},
	} {
		t.Run(test.id, func(t *testing.T) {
			client := realClient{World: harness.New(t, ""), program: programs[test.id], project: project}
			client.Env = append(client.Env, "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
				"GEMINI_CLI_TRUST_WORKSPACE=true", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1")
			write(t, filepath.Join(client.Home, test.file), test.settings)
			t.Logf("version: %s", strings.TrimSpace(client.Run(client.command("--version")).Stdout))

			client.MustCLI("clients", "add", test.id)
			if answer := test.ask(client); !regexp.MustCompile(test.connected).MatchString(answer) {
				t.Fatalf("not connected:\n%.3000s", answer)
			}
			// The client may have rewritten the file by now.
			expect(t, client.MustCLI("clients", "add", test.id), "needs no change")
			client.MustCLI("clients", "remove", test.id)
			if answer := test.ask(client); strings.Contains(answer, "studio-sidecar") {
				t.Fatalf("still listed:\n%.3000s", answer)
			}
		})
	}
}
