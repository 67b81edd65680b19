package editing_test

import (
	"fmt"
	"strings"
	"testing"

	"studio-sidecar/backend/scripts"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/toolbox"
)

func replacing(path, old, text string) args {
	return args{"path": path, "edits": []args{{"old": old, "new": text}}}
}

func TestEditScripts(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.person(`sim.setDraft(add(storage, "ModuleScript", "Open", "return 0"), "local a = 1\r\nlocal b = '\255'\r\nreturn a\r\n")`)
		before := d.dump()
		hash := call[scripts.ReadOutput](d, "read_scripts", args{"scripts": []args{{"path": "ServerStorage.Open"}}}).Scripts[0].Hash
		good := []args{
			{"path": "ServerStorage/Open", "expectedHash": hash, "edits": []args{{"afterLine": 0, "new": "--!strict"}, {"startLine": 3, "new": "return b"}}},
			{"path": `Workspace.Coins.Coin[3]["spin.v2"]`, "className": "Script", "source": "print('spin')"},
			replacing("ServerScriptService.Wallet", "return Wallet", "return Wallet"),
		}
		d.fails("not_unique", "edit_scripts", args{"scripts": append(good[:2:2], replacing("ServerScriptService.Shop", "local", "x"))}, "Shop", "lines 1, 3, 4")
		d.fails("stale_hash", "edit_scripts", args{"scripts": []args{{"path": "ServerStorage.Open", "source": "", "expectedHash": strings.Repeat("0", 32)}}}, hash)
		d.fails("path_not_found", "edit_scripts", args{"scripts": []args{{"path": "ServerStorage.Opne", "source": ""}}}, "game.ServerStorage.Open", "className")
		if d.preset == harness.Kindest {
			d.fails("syntax_error", "edit_scripts", args{"scripts": []args{replacing("ServerStorage.Open", "return a", "return return")}}, "Open, line 3")
		}
		d.is(before, "after refusals")

		out := d.edit(good...)
		d.equal("statuses", []string{out.Scripts[0].Status, out.Scripts[1].Status, out.Scripts[2].Status}, "[wrote created unchanged]")
		d.contains(out.Scripts[0].Diff, "-return a", "+return b")
		d.equal("the editor's text, its line ends and its bytes", d.person(`return storage.Open.Source == "--!strict\r\nlocal a = 1\r\nlocal b = '\255'\r\nreturn b\r\n"`), true)
		d.equal("created", d.person(`return workspace.Coins:GetChildren()[3]["spin.v2"].Source`), "print('spin')")
		if d.preset == harness.Harshest {
			d.contains(fmt.Sprint(out.Notes), "multi_edit", "Syntax was not checked")
		}
		d.restore(out.CheckpointID)
		d.is(before, "after the restore")
	})
}

func TestSourcesPastWhatSourceAndOneRequestTake(t *testing.T) {
	t.Parallel()
	d := open(t, harness.Kindest, "--set", "request-limit=150000", "--set", "script-globals=off")
	source := strings.Repeat("-- \"quoted\" \\ é\n", 70_000) + "return 1"
	d.edit(args{"path": "ServerStorage.Huge", "className": "ModuleScript", "source": source})
	sent := d.studio.Stats().RequestBytes
	d.edit(replacing("ServerStorage.Huge", "return 1", "return 22"))
	d.equal("size", d.person("return #storage.Huge.Source"), len(source)+1)
	// What is sent is our own Luau, a few times over, and never the source.
	if sent = d.studio.Stats().RequestBytes - sent; sent > len(source)/4 {
		t.Errorf("a one-line edit sent %d bytes", sent)
	}
}

func TestWhatChangesAfterThePreviewIsNotOverwritten(t *testing.T) {
	eachPreset(t, func(d *desk) {
		d.luau("return")
		// The third call is the write.
		d.person(`sim.onCall(function(n) if n == 3 then sim.setDraft(server.Shop, "-- typed") end end)`)
		d.fails("target_changed", "edit_scripts", args{"scripts": []args{
			{"path": "ServerScriptService.Wallet", "source": ""}, {"path": "ServerScriptService.Shop", "source": ""},
		}}, "Shop")
		d.equal("changes", d.studio.Stats().Mutations, 0)
	})
}

func TestCallsForTheLibrary(t *testing.T) {
	t.Parallel()
	library, err := toolbox.Library()
	if err != nil {
		t.Fatal(err)
	}
	d := open(t, harness.Kindest, "--load", library)
	var batch []args
	seen := map[string]bool{}
	for offset := 0; len(batch) < 50; {
		page := call[scripts.SearchOutput](d, "search", args{"query": `^return \w+$`, "regex": true, "offset": offset})
		for _, match := range page.Matches {
			if !seen[match.Path] && len(batch) < 50 {
				seen[match.Path], batch = true, append(batch, args{"path": match.Path, "edits": []args{{"afterLine": match.Line - 1, "new": "-- edited here"}}})
			}
		}
		offset = page.NextOffset
	}
	d.equal("edit", d.studio.LuauCalls(func() { d.edit(batch...) }), 3)
	d.equal("search", d.studio.LuauCalls(func() {
		d.equal("edited", call[scripts.SearchOutput](d, "search", args{"query": "-- edited here"}).Total, 50)
	}), 1)
	d.equal("guarded Luau", d.studio.LuauCalls(func() { d.luau("Instance.new('Part', workspace)") }), 1)
}
