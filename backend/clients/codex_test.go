package clients_test

import (
	"fmt"
	"strings"
	"testing"

	"studio-sidecar/backend/clients"
)

func TestBackslashesAndApostrophesInThePathAreEscaped(t *testing.T) {
	d := newDesk(t, "windows")
	d.moveProgram(`Users\O'Neil\x`)
	d.roundTrip("codex", codexFile, "model = 'x'\n")
	d.add("codex")
	d.equal(d.value(codexFile, "mcp_servers", "studio-sidecar", "command"), d.machine.Program)
}

func TestQuotedAndBareTableNamesAreTheSameEntry(t *testing.T) {
	for _, header := range []string{`[mcp_servers."studio-sidecar"]`, `[ 'mcp_servers' . studio-sidecar ]`} {
		d := newDesk(t, "linux")
		d.write(codexFile, header+"\ncommand = \"/gone\" # mine\nargs = ['mcp']\n")
		d.equal(d.add("codex").Action, clients.Repaired)
		d.equal(d.read(codexFile), fmt.Sprintf("%s\ncommand = %q # mine\nargs = ['mcp']\n", header, d.machine.Program))
	}
}

func TestSubTablesDottedKeysAndInlineTablesAreRepairedAndRemoved(t *testing.T) {
	for text, left := range map[string]string{
		"[mcp_servers.studio-sidecar]\ncommand = '/gone'\n[tui]\n[mcp_servers.studio-sidecar.env]\nMINE = 'x'\n": "[tui]\n",
		"[mcp_servers]\nstudio-sidecar.command = '/gone'\nstudio-sidecar.env.MINE = 'x'\n":                       "[mcp_servers]\n",
		"mcp_servers = { a = {}, studio-sidecar = { command = '/gone', env = { MINE = 'x' } } }\n":               "mcp_servers = { a = {} }\n",
	} {
		d := newDesk(t, "linux")
		d.machine.Env["STUDIO_SIDECAR_HOME"] = "/elsewhere"
		d.write(codexFile, text)
		d.add("codex")
		d.equal(d.value(codexFile, "mcp_servers", "studio-sidecar"), map[string]any{
			"command": d.machine.Program, "args": []any{"mcp"}, "env": map[string]any{"MINE": "x", "STUDIO_SIDECAR_HOME": "/elsewhere"},
		})
		d.remove("codex")
		d.equal(d.read(codexFile), left)
	}
}

func TestLiteralStringsAreUnderstood(t *testing.T) {
	d := newDesk(t, "linux")
	d.write(codexFile, "[mcp_servers.studio-sidecar]\ncommand = '"+d.machine.Program+"'\nargs = [\n  'mcp',\n]\n")
	d.is("codex", clients.Registered)
	d.equal(d.add("codex").Action, clients.Unchanged)
}

func TestTheEntryNeedsNoMarkerAndSurvivesARewriteOfTheFile(t *testing.T) {
	d := newDesk(t, "linux")
	d.equal(strings.Contains(d.roundTrip("codex", codexFile, "model = 'x'\n"), "#"), false)
	d.add("codex")
	d.write(codexFile, fmt.Sprintf("[mcp_servers.studio-sidecar]\r\nargs = ['mcp']\r\ncommand = '%s'\r\n[tui]\r\n", d.machine.Program))
	d.is("codex", clients.Registered)
	d.remove("codex")
	d.equal(d.read(codexFile), "[tui]\r\n")
}
