package places_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"studio-sidecar/backend/extract"
	"studio-sidecar/e2e/harness"
)

func twoScripts(t *testing.T) (*harness.World, *harness.Studio, *harness.Agent) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Kindest, placeID)
	studio.Luau(define + `add(storage, "ModuleScript", "A", "a\n") add(storage, "ModuleScript", "B", "b\n")`)
	return w, studio, agent
}

func TestFoldersThatAreNotForASnapshotAreRefused(t *testing.T) {
	w, _, agent := twoScripts(t)
	linked, elsewhere := t.TempDir(), t.TempDir()
	if err := os.Symlink(elsewhere, filepath.Join(linked, "src")); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"/", "~", w.Home + "/x/..", string(w.State), w.State.Path("results"), linked} {
		agent.Fails("bad_out_dir", "roblox_extract_place", args{"placeId": placeID, "outDir": dir, "overwrite": true})
	}
	sameTree(t, readTree(t, elsewhere), nil)

	const project = `{"name":"x","tree":{"$className":"DataModel","ServerStorage":{"$path":"%s"}}}`
	for _, refused := range []struct {
		code, outDir string
		tree         map[string]string
	}{
		{"foreign_scene", ".", map[string]string{"scene/level.json": "{}"}},
		{"foreign_scene", ".", map[string]string{"scene/scripts.json": `{"extractedBy":"someone"}`}},
		{"foreign_scene", ".", map[string]string{"scene/scripts.json": "<<<<<<< HEAD"}},
		{"foreign_scene", "out", map[string]string{"x.luau": "", "out/scene/scripts.json": `{"extractedBy":"studio-sidecar","scripts":[{"file":"src/../../x.luau"}]}`}},
		{"newer_format", ".", map[string]string{"scene/scripts.json": `{"extractedBy":"studio-sidecar","format":99}`}},
		{"rojo_project", ".", map[string]string{"default.project.json": fmt.Sprintf(project, "src/server"), "src/server/x.luau": ""}},
		{"rojo_project", "game/dump", map[string]string{"place.project.json": fmt.Sprintf(project, "game"), "game/x.luau": ""}},
	} {
		dir := writeTree(t, t.TempDir(), refused.tree)
		agent.Fails(refused.code, "roblox_extract_place", args{"placeId": placeID, "outDir": filepath.Join(dir, refused.outDir), "overwrite": true})
		sameTree(t, readTree(t, dir), refused.tree)
	}
	beside := writeTree(t, t.TempDir(), map[string]string{"default.project.json": fmt.Sprintf(project, "src"), "src/x.luau": ""})
	equal(t, "a folder beside a Rojo project's own", extractTo(agent, filepath.Join(beside, "snapshot")).ScriptCount, 2)
}

func TestOtherPeoplesFilesAndEditsAreKept(t *testing.T) {
	_, studio, agent := twoScripts(t)
	mine := map[string]string{"src/ServerStorage/a.luau": "mine", "src/notes.txt": "notes"}
	dir := writeTree(t, t.TempDir(), mine)
	extractTo(agent, dir)
	equal(t, "a taken name", readManifest(t, dir).Scripts[0].File, "src/ServerStorage/A~2.luau")

	// What git and editors do by themselves on Windows is no edit.
	manifest := readTree(t, dir)["scene/scripts.json"]
	writeTree(t, dir, map[string]string{"src/ServerStorage/B.luau": "b\r\n", "scene/scripts.json": "\uFEFF" + strings.ReplaceAll(manifest, "\n", "\r\n")})
	equal(t, "rewritten", fmt.Sprint(extractTo(agent, dir).Written), "[src/ServerStorage/B.luau scene/scripts.json]")

	writeTree(t, dir, map[string]string{"src/ServerStorage/B.luau": "my fix"})
	studio.Luau(define + `storage:ClearAllChildren()`)
	before := readTree(t, dir)
	refusal := agent.Fails("edited_on_disk", "roblox_extract_place", args{"placeId": placeID, "outDir": dir})
	equal(t, "names the file", strings.Contains(refusal.Cause, "src/ServerStorage/B.luau"), true)
	sameTree(t, readTree(t, dir), before)

	out := harness.Must[extract.Output](agent, "roblox_extract_place", args{"placeId": placeID, "outDir": dir, "overwrite": true})
	sameTree(t, readTree(t, filepath.Join(dir, "src")), map[string]string{"ServerStorage/a.luau": "mine", "notes.txt": "notes"})
	sameTree(t, readTree(t, out.KeptCopies), map[string]string{"src/ServerStorage/B.luau": "my fix"})
}

func TestAnotherPlacesSnapshotNeedsOverwrite(t *testing.T) {
	w, _, agent := twoScripts(t)
	dir := t.TempDir()
	extractTo(agent, dir)
	before := readTree(t, dir)
	agent.Await(w.Studio(2002))
	agent.Fails("other_place", "roblox_extract_place", args{"placeId": 2002, "outDir": dir})
	sameTree(t, readTree(t, dir), before)
	equal(t, "removed", harness.Must[extract.Output](agent, "roblox_extract_place", args{"placeId": 2002, "outDir": dir, "overwrite": true}).RemovedCount, 2)
}

func TestASnapshotWithoutHashesIsTakenOverWithCopies(t *testing.T) {
	_, _, agent := twoScripts(t)
	entry := `{"path":"ServerStorage/%[1]s","className":"ModuleScript","file":"src/ServerStorage/%[1]s.luau","bytes":2}`
	replaced := map[string]string{
		"scene/place.json": `{"placeName":"Old","placeId":1001,"gameId":1002}`,
		"scene/scripts.json": `{"extractedBy":"studio-sidecar extract_place (read-only)","scriptCount":3,"totalBytes":6,"scripts":[` +
			fmt.Sprintf(entry, "A") + "," + fmt.Sprintf(entry, "B") + "," + fmt.Sprintf(entry, "Gone") + "]}",
		"src/ServerStorage/B.luau": "maybe edited", "src/ServerStorage/Gone.luau": "g\n",
	}
	dir := writeTree(t, writeTree(t, t.TempDir(), replaced), map[string]string{"src/ServerStorage/A.luau": "a\n"})
	out := extractTo(agent, dir)
	sameTree(t, readTree(t, filepath.Join(dir, "src", "ServerStorage")), map[string]string{"A.luau": "a\n", "B.luau": "b\n"})
	sameTree(t, readTree(t, out.KeptCopies), replaced)
}

func TestRunsIntoOneFolderTakeTurns(t *testing.T) {
	_, _, agent := twoScripts(t)
	dir := t.TempDir()
	var runs sync.WaitGroup
	for range 6 {
		runs.Go(func() {
			if reply, err := agent.Try(t.Context(), "roblox_extract_place", args{"placeId": placeID, "outDir": dir}); err != nil || reply.IsError {
				t.Errorf("%s %v", reply.Text, err)
			}
		})
	}
	runs.Wait()
	sameTree(t, readTree(t, filepath.Join(dir, "src", "ServerStorage")), map[string]string{"A.luau": "a\n", "B.luau": "b\n"})
}

func TestAFailedOrKilledRunLeavesAWholeSnapshot(t *testing.T) {
	w, studio, agent := twoScripts(t)
	studio.Luau(define + `for i = 1, 600 do add(storage, "ModuleScript", "M" .. i, "old " .. i) end`)
	dir := t.TempDir()
	extractTo(agent, dir)
	before := readTree(t, dir)
	studio.Luau(define + `for _, s in storage:GetChildren() do sim.setSource(s, "new " .. s.Name) end`)

	hub, ended := w.StartHub(), make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = agent.Try(t.Context(), "roblox_extract_place", args{"placeId": placeID, "outDir": dir})
	}()
	// The first file has been replaced, and nearly always hundreds are still to come.
	for content := "a\n"; content == "a\n"; {
		read, _ := os.ReadFile(filepath.Join(dir, "src", "ServerStorage", "A.luau"))
		content = string(read)
	}
	hub.Kill()
	<-ended
	w.StartHub()
	afterKill := readTree(t, dir)
	agent.Await(studio)
	extractTo(agent, dir)
	finished := readTree(t, dir)
	equal(t, "the new text", finished["src/ServerStorage/M600.luau"], "new M600")
	if !maps.Equal(afterKill, finished) {
		sameTree(t, afterKill, before)
	}

	studio.Luau(define + `sim.setSource(storage.A, "newest")`)
	studio.Post("/fault?kind=exit-mid-call&skip=1")
	equal(t, "fails", agent.Call("roblox_extract_place", args{"placeId": placeID, "outDir": dir}).IsError, true)
	sameTree(t, readTree(t, dir), finished)
}
