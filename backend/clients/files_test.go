package clients_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/problem"
)

func TestAFileThatCannotBeParsedIsLeftAloneAndASnippetIsOffered(t *testing.T) {
	for _, test := range []struct{ id, name, text, cause string }{
		{"zed", zedFile, "{\n  \"theme\": \"One\"\n  \"vim_mode\": true\n}", "line 3: invalid character"},
		{"zed", zedFile, "{\n  \"context_servers\": []\n}", `line 2: "context_servers" must be an object`},
		{"cursor", cursorFile, "\xff\xfe{\x00}\x00", "UTF-16"},
		{"codex", codexFile, "model = 'x'\ncwd = \"C:\\Users\"\n", "line 2: "},
	} {
		d := newDesk(t, "linux")
		d.write(test.name, test.text)
		d.contains(d.is(test.id, clients.Unreadable).Reason, test.cause)
		result := d.refuses("config_unreadable", named(test.id))
		d.contains(result.Problem.Cause, d.path(test.name), test.cause)
		d.contains(result.Snippet, "studio-sidecar", `"mcp"`)
		d.equal(d.files(d.machine.Home), map[string]string{test.name: test.text})
	}
}

func TestCommentsAndTrailingCommasAreReadAndKept(t *testing.T) {
	d := newDesk(t, "linux")
	d.roundTrip("vscode", vscodeFile, "// mine\n{\n\t\"servers\": {\n\t\t\"a\": {\"url\": \"http://a\",}, // first\n\t\t/* \"b\": {} */\n\t},\n} // end")
	d.roundTrip("zed", zedFile, "// Zed settings\n{\n  \"theme\": \"One\", // dark\n}\n")
}

func TestNoByteOutsideTheEntryChanges(t *testing.T) {
	d := newDesk(t, "linux")
	program, err := json.Marshal(d.machine.Program)
	d.must(err)
	const head, tail = "{\n    \"z\": \"a\\/b \\u00e9<\",\n    \"mcpServers\": {\n        \"b\":{ \"command\" : \"x\" }", "\n    },\n    \"a\": 1.0\n}"
	ours := ",\n        \"studio-sidecar\": {\n            \"command\": " + string(program) + ",\n            \"args\": [\"mcp\"]\n        }"
	d.equal(d.roundTrip("cursor", cursorFile, head+tail), head+ours+tail)
}

func TestBigIntegersAreNotRounded(t *testing.T) {
	d := newDesk(t, "linux")
	d.contains(d.roundTrip("claude-code", claudeFile, `{"id": 9007199254740993}`), "9007199254740993")
	d.write(cursorFile, `{"mcpServers": {"old": {"command": "npx", "args": ["studio-sidecar-mcp"], "timeout": 9007199254740993}}}`)
	d.add("cursor")
	d.equal(d.value(cursorFile, "mcpServers", "studio-sidecar", "timeout"), json.Number("9007199254740993"))
}

func TestAByteOrderMarkIsDroppedOnlyForClientsThatChokeOnIt(t *testing.T) {
	d := newDesk(t, "linux")
	d.contains(d.roundTrip("vscode", vscodeFile, textedit.BOM+"{}"), textedit.BOM)
	d.contains(d.roundTrip("codex", codexFile, textedit.BOM+"a = 1\n"), textedit.BOM)
	for id, name := range map[string]string{"claude-desktop": desktopFile, "gemini": ".gemini/settings.json"} {
		d.write(name, textedit.BOM+`{"a": 1}`)
		d.add(id)
		d.equal(json.Valid([]byte(d.read(name))), true)
		d.write(name, textedit.BOM+d.read(name))
		d.contains(d.is(id, clients.NeedsRepair).Reason, "byte order mark")
		d.add(id)
		d.remove(id)
		d.equal(d.read(name), `{"a": 1}`)
	}
}

func TestTheFilesOwnLineEndsAreUsed(t *testing.T) {
	d := newDesk(t, "linux")
	for _, added := range []string{
		d.roundTrip("cursor", cursorFile, "{\r\n  \"a\": 1 // one\r\n}\r\n"),
		d.roundTrip("codex", codexFile, "a = 1 # one\r\n\r\n[mcp_servers.b]\r\ncommand = 'b'"),
	} {
		d.equal(strings.ContainsAny(strings.ReplaceAll(added, "\r\n", ""), "\r\n"), false)
	}
}

func TestLinksAndModesSurviveAndDanglingOrReadOnlyFilesAreRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows needs a privilege for links, and has no modes")
	}
	d := newDesk(t, "linux")
	d.write("dotfiles/cursor.json", "{}")
	d.must(os.Mkdir(d.path(".cursor"), 0o700))
	d.must(os.Symlink("../dotfiles/cursor.json", d.path(cursorFile)))
	d.must(os.Chmod(d.path(cursorFile), 0o664))
	d.add("cursor")
	d.contains(d.read("dotfiles/cursor.json"), "studio-sidecar")
	info, err := os.Stat(d.path(cursorFile))
	d.must(err)
	d.equal(info.Mode(), fs.FileMode(0o664))

	d.remove("cursor")
	d.must(os.Chmod(d.path(cursorFile), 0o444))
	d.refuses("config_read_only", named("cursor"))
	d.must(os.Remove(d.path("dotfiles/cursor.json")))
	d.contains(d.refuses("config_unreadable", named("cursor")).Problem.Cause, "link")
	link, err := os.Readlink(d.path(cursorFile))
	d.must(err)
	d.equal(link, "../dotfiles/cursor.json")
}

func TestBlankFilesAreFineAndOneBadFileStopsNoOtherClient(t *testing.T) {
	d := newDesk(t, "linux")
	for _, blank := range []string{"", " \n", textedit.BOM, "{\n}\n", "{ }", `{"mcpServers":{ }}`, "// nothing yet"} {
		d.roundTrip("antigravity", ".gemini/config/mcp_config.json", blank)
	}
	d.write(cursorFile, "{oops")
	report := d.try(named(""))
	d.equal([]any{report.Outcome(), len(report.Results)}, []any{problem.Failed, 2})
	d.is("antigravity", clients.Registered)
	d.is("cursor", clients.Unreadable)
	d.is("gemini", clients.NotInstalled)
}

func TestStrictFilesGetStrictJSONAndAWarningIfTheyAreNot(t *testing.T) {
	d := newDesk(t, "linux")
	d.equal(json.Valid([]byte(d.roundTrip("claude-code", claudeFile, "{\n  \"a\": 1\n}"))), true)
	d.write(claudeFile, "{\n  /* mine */ \"a\": 1,\n}")
	d.contains(strings.Join(d.add("claude-code").Notes, " "), "has comments", "comma")
	d.equal(len(d.status("claude-code").Files[0].Warnings), 2)
}

func TestRemovingLeavesWhatTheClientWroteMeanwhile(t *testing.T) {
	d := newDesk(t, "linux")
	d.write(claudeFile, "{\n  \"starts\": 1\n}\n")
	d.add("claude-code")
	d.edit(claudeFile, `"starts": 1`, `"starts": 2`)
	d.remove("claude-code")
	d.equal(d.read(claudeFile), "{\n  \"starts\": 2\n}\n")
}

// Whatever is done in whatever order, undoing it all passes back through the same bytes.
func TestAnySequenceOfChangesCanBeUndoneExactly(t *testing.T) {
	files := []struct{ id, name, text string }{
		{"zed", zedFile, "// é\r\n{\r\n\t\"context_servers\": {\r\n\t},\r\n}"},
		{"cursor", cursorFile, `{"mcpServers": {"studio-sidecar": {"command": "/gone"}, "rbx": {"command": "/x/StudioMCP"}, "z": 1}}`},
		{"cursor", cursorFile, `{"mcpServers": null}`},
		{"codex", codexFile, "[mcp_servers.old] # mine\ncommand = 'studio-sidecar-mcp'\ntimeout = 1.0\n\n[other]\nx = nan"},
		{"codex", codexFile, "mcp_servers = { a = { command = 'a' } }\n"},
	}
	for seed := range uint64(25) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d, random, file := newDesk(t, "linux"), rand.New(rand.NewPCG(seed, 7)), files[seed%5]
			d.write(file.name, file.text)
			var earlier []string
			for range 6 {
				before, in := d.read(file.name), named(file.id)
				if in.Alone = random.IntN(3) == 0; random.IntN(3) == 0 {
					d.remove(file.id)
				} else {
					d.moveProgram("moved")
					d.succeeds(d.try(in), nil)
				}
				if d.read(file.name) != before {
					earlier = append(earlier, before)
				}
			}
			for _, text := range slices.Backward(earlier) {
				d.undo(file.id)
				d.equal(d.read(file.name), text)
			}
			d.equal(slices.Collect(maps.Keys(d.files(string(d.state)))), []string{"state.db"})
		})
	}
}
