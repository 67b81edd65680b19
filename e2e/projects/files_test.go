package projects_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"studio-sidecar/backend/files"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/overview"
	"studio-sidecar/backend/rojosync"
	"studio-sidecar/e2e/harness"
)

func writing(target, content string) args {
	return args{"kind": "write", "target": target, "content": content}
}

func (f folder) replacing(target, content string) args {
	operation := writing(target, content)
	operation["expectedSha256"] = fileswap.Sum([]byte(f.read(target)))
	return operation
}

func transaction(operations ...args) args { return args{"operations": operations} }

func TestATransactionReachesStudioAndCanBeUndone(t *testing.T) {
	t.Parallel()
	for _, preset := range harness.Presets {
		g := syncedGame(t, preset, "")
		before := game("")
		if err := os.Chmod(g.path("src/server/Main.server.luau"), 0o750); err != nil {
			t.Fatal(err)
		}
		change := transaction(
			g.replacing("src/shared/Shop/init.luau", "-- new\nreturn 2\n"),
			writing("src/shared/Deep/Néw one.luau", "return 3"),
			args{"kind": "move", "from": `src\server\Main.server.luau`, "to": "src/shared/Boot.server.luau"},
			args{"kind": "delete", "target": "game.ReplicatedStorage.Shared.Prices"},
		)
		change["dryRun"] = true
		if out := harness.Must[files.Output](g.inside, "roblox_files", change); out.Applied || len(out.Files) != 5 {
			t.Fatalf("%+v", out)
		}
		g.expect("src/shared/Prices.luau", before["src/shared/Prices.luau"])

		change["dryRun"] = false
		out := harness.Must[files.Output](g.inside, "roblox_files", change)
		if !out.Applied || out.Sync.Status != rojosync.Proven {
			t.Fatalf("%+v %+v", out, out.Sync)
		}
		g.expect("src/shared/Shop/init.luau", "-- new\r\nreturn 2\r\n")
		if got := g.studio.Luau(`local s = game.ReplicatedStorage.Shared return s.Deep["Néw one"].Source .. tostring(s:FindFirstChild("Prices"))`); got != "return 3nil" {
			t.Errorf("Studio has %s", got)
		}
		if info, _ := os.Stat(g.path("src/shared/Boot.server.luau")); info.Mode().Perm() != 0o750 && runtime.GOOS != "windows" {
			t.Errorf("the moved file's mode is %v", info.Mode())
		}

		g.w.StartHub().Kill()
		g.w.StartHub()
		g.inside.Await(g.studio)
		g.write("src/shared/Shop/init.luau", "return 'later work'")
		mentions(t, g.inside.Fails("changed_since", "roblox_restore_files", args{"id": out.CheckpointID}).Cause, "src/shared/Shop/init.luau")
		undone := harness.Must[files.Output](g.inside, "roblox_restore_files", args{"id": out.CheckpointID, "force": true})
		for _, file := range out.Files {
			if content, existed := before[file.File]; existed {
				g.expect(file.File, content)
			} else {
				g.expect(file.File, absent)
			}
		}
		if _, err := os.Stat(g.path("src/shared/Deep")); err == nil || undone.Sync.Status != rojosync.Proven {
			t.Errorf("a folder was left, or %+v", undone.Sync)
		}
		harness.Must[any](g.inside, "roblox_restore_files", args{"id": undone.CheckpointID})
		g.expect("src/shared/Shop/init.luau", "return 'later work'")
	}
}

func TestASyncIsNeverClaimedWithoutProof(t *testing.T) {
	t.Parallel()
	g := syncedGame(t, harness.Kindest, "")
	g.disconnect()
	proofOf := func(operation args) rojosync.Proof {
		return *harness.Must[files.Output](g.inside, "roblox_files", transaction(operation)).Sync
	}
	for reason, operation := range map[string]args{
		"src/shared/Prices.luau (differs)":   g.replacing("src/shared/Prices.luau", "return 1"),
		"src/shared/New.luau (only-on-disk)": writing("src/shared/New.luau", ""),
		"Main (only-in-studio)":              {"kind": "delete", "target": "src/server/Main.server.luau"},
		"src/shared/Data.json was not":       writing("src/shared/Data.json", "{}"),
	} {
		proof := proofOf(operation)
		mentions(t, string(proof.Status)+proof.Reason, "not-proven", reason)
	}
	if proof := proofOf(writing("notes.md", "")); proof.Status != rojosync.NotNeeded {
		t.Errorf("%+v", proof)
	}

	g.studio.Luau(`Instance.new("Script", workspace)`)
	report := harness.Must[rojosync.Report](g.visitor, "roblox_conflicts", args{"placeId": 101})
	if got := fmt.Sprint(report.Total, report.Conflicts[0].Path, " ", report.Conflicts[2].Difference); got != "3game.ReplicatedStorage.Shared.New only-in-studio" {
		t.Errorf("%+v", report)
	}
	if result := g.cli("project", "conflicts"); result.Code != 1 || !strings.Contains(result.Stdout, "differs src/shared/Prices.luau") {
		t.Errorf("%+v", result)
	}
	g.plugin(g.studio.Control)
	g.plugin("")
	g.write("src/shared/Kit.model.json", `{"className": "Model", "children": [{"className": "Script"}, {"className": "Script"}]}`)
	g.studio.Luau(`local kit = Instance.new("Model", game.ReplicatedStorage.Shared) kit.Name = "Kit" Instance.new("Script", kit) Instance.new("Script", kit)`)
	mentions(t, g.mustCLI("project", "conflicts"), "every script matches")

	mentions(t, proofOf(writing("src/shared/Shop/init.meta.json", "{\n,")).Reason, "init.meta.json, line 2")
	g.inside.Fails("wrong_owner", "roblox_files", transaction(writing("src/shared/Other.luau", "")))
	harness.Must[any](g.inside, "roblox_files", transaction(args{"kind": "delete", "target": "src/shared/Shop/init.meta.json"}))
}

func TestWhatATransactionRefuses(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest).Autonomous()
	f, _ := servedGame(t, w, `, "ownership": {"generated": ["src/shared/Gen*.luau"]}`)
	agent := f.agent()
	f.write("../outside/secret.txt", "secret")
	if err := os.Symlink(f.path("../outside"), f.path("linked")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	stale := writing("src/shared/Prices.luau", "")
	stale["expectedSha256"] = strings.Repeat("0", 64)
	for _, refused := range []struct {
		code, says string
		operation  args
	}{
		{"stale_hash", "Prices.luau", stale},
		{"hash_required", "expectedSha256", writing("src/shared/Prices.luau", "")},
		{"overlap", "first.luau", writing("src/FIRST.luau", "")},
		{"overlap", "first.luau", writing("src/first.luau/inner.luau", "")},
		{"wrong_owner", "outside-workspace", writing("src/../../outside/secret.txt", "")},
		{"wrong_owner", "outside-workspace", args{"kind": "move", "from": "README.md", "to": filepath.Join(w.Home, "x")}},
		{"wrong_owner", "symbolic-link", writing("linked/secret.txt", "")},
		{"wrong_owner", "symbolic-link", args{"kind": "delete", "target": "linked"}},
		{"wrong_owner", "external-package", writing("Packages/Signal.luau", "")},
		{"wrong_owner", "external-package", writing("game.ReplicatedStorage.Packages.Signal", "")},
		{"wrong_owner", "generated-output", writing("out/a.luau", "")},
		{"wrong_owner", "generated-output", writing("src/shared/Generated.luau", "")},
		{"wrong_owner", "git", writing(".GIT/hooks/pre-commit", "")},
		{"wrong_owner", "configuration", args{"kind": "delete", "target": ".sidecar/project.jsonc"}},
		{"wrong_owner", "configuration", writing("src/.sidecar/project.jsonc", "")},
		{"wrong_owner", "configuration", writing(".sidecar/scenarios/../project.jsonc", "")},
		{"wrong_owner", "binary-asset", writing("icon.PNG", "")},
		{"wrong_owner", "studio-owned", writing("game.Workspace.Part", "")},
		{"bad_path", "every system", writing(".git./config", "")},
		{"bad_path", "every system", writing("src/aux.luau", "")},
		{"bad_path", "not a plain file", args{"kind": "delete", "target": "src/shared"}},
		{"no_such_file", "gone.luau", args{"kind": "delete", "target": "gone.luau"}},
		{"file_exists", "README.md", args{"kind": "move", "from": "src/shared/Prices.luau", "to": "README.md"}},
		{"bad_arguments", "content", args{"kind": "write", "target": "README.md"}},
	} {
		refusal := agent.Fails(refused.code, "roblox_files", transaction(writing("src/first.luau", ""), refused.operation))
		mentions(t, refusal.Error(), "Operation 2", refused.says)
		f.expect("src/first.luau", absent)
	}
	f.expect("../outside/secret.txt", "secret")
	agent.Fails("bad_arguments", "roblox_files", transaction(manyWrites(201, "")...))

	elsewhere := transaction(writing("a.txt", ""))
	elsewhere["project"] = f.path("../outside")
	agent.Fails("wrong_project", "roblox_files", elsewhere)
	w.Agent().Fails("no_project", "roblox_files", elsewhere)
}

func manyWrites(count int, content string) (operations []args) {
	for i := range count {
		operations = append(operations, writing(fmt.Sprintf("many/%03d.txt", i), content))
	}
	return operations
}

func TestAKillMidwayIsRolledBackAtTheNextStart(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.Kindest).Autonomous()
	f := newFolder(t, w, "game", map[string]string{".sidecar/project.jsonc": `{"version": 1}`})
	agent, old := f.agent(), strings.Repeat("old\n", 20_000)
	// The kill may come too late, which must leave the new state. It is tried until it comes midway.
	for range 20 {
		for i := range 200 {
			f.write(fmt.Sprintf("many/%03d.txt", i), old)
		}
		points := len(harness.Must[overview.Project](agent, "roblox_project", nil).Changes)
		hub, ended := w.StartHub(), make(chan struct{})
		go func() {
			defer close(ended)
			_, _ = agent.Try(t.Context(), "roblox_files", transaction(manyWrites(200, "new\n")...))
		}()
		for end := time.Now().Add(harness.Patience); f.read("many/000.txt") == old; runtime.Gosched() {
			if time.Now().After(end) {
				t.Fatal("the transaction never began to swap")
			}
		}
		hub.Kill()
		midway := f.read("many/199.txt") == old
		w.StartHub()
		<-ended
		after := harness.Must[overview.Project](agent, "roblox_project", nil)
		want := f.read("many/000.txt")
		for i := range 200 {
			f.expect(fmt.Sprintf("many/%03d.txt", i), want)
		}
		if midway {
			if entries, _ := os.ReadDir(f.dir); want != old || len(entries) != 2 || len(after.Changes) != points {
				t.Fatalf("not rolled back cleanly: %v, %d points", entries, len(after.Changes))
			}
			return
		}
	}
	t.Log("no kill came midway")
}
