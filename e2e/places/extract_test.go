package places_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"studio-sidecar/backend/extract"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/luau"
	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/toolbox"
)

func TestExtractionNamesFilesAndReadsWhatTheEditorShows(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID, "--name", "Obby")
		studio.Luau(define + `
			add(game:GetService("ServerScriptService"), "Script", "Main", "print(1)\r\n").RunContext = Enum.RunContext.Server
			add(game:GetService("Teams"), "ModuleScript", "Rare", "")
			workspace.Name = "Renamed" add(workspace, "LocalScript", "CON", "con")
			sim.setDraft(add(storage, "ModuleScript", "Open", "saved"), "typed")
			add(add(storage, "Folder", ".."), "ModuleScript", "a/b:c", "odd")
			add(storage, "ModuleScript", "Twin", "1") add(storage, "ModuleScript", "Twin", "2") add(storage, "ModuleScript", "twin", "3")
			sim.setUnreadable(add(storage, "ModuleScript", "Secret", "x"))`)
		dir := t.TempDir()
		out := extractTo(agent, dir)
		want := map[string]string{
			"ServerScriptService/Main.server.luau": "print(1)\r\n", "Teams/Rare.luau": "", "Workspace/CON_.client.luau": "con",
			"ServerStorage/Open.luau": "typed", "ServerStorage/_/a_b_c.luau": "odd",
			"ServerStorage/Twin.luau": "1", "ServerStorage/Twin~2.luau": "2", "ServerStorage/twin~3.luau": "3",
		}
		if strings.Contains(out.Note, "withholds the script editor") {
			want["ServerStorage/Open.luau"] = "saved"
		}
		sameTree(t, readTree(t, filepath.Join(dir, "src")), want)
		equal(t, "result", fmt.Sprintf("%s %s %d %d %d %v", out.PlaceID, out.GameID, out.ScriptCount, out.TotalBytes, len(out.Written), out.Unreadable),
			"1001 1002 8 24 10 [ServerStorage/Secret]")
		equal(t, "first entry", fmt.Sprint(readManifest(t, dir).Scripts[0]),
			"{ServerScriptService/Main Script src/ServerScriptService/Main.server.luau "+fileswap.Sum([]byte("print(1)\r\n"))+" Server 10}")
		settings := readTree(t, dir)["scene/place.json"]
		equal(t, "place.json", strings.Contains(settings, `"placeId": 1001`) && strings.Contains(settings, `"gravity": 196.`), true)
		equal(t, "changes to the place", studio.Stats().Mutations, 0)

		// Removing the first twin renumbers the second, which still keeps its file.
		studio.Luau(define + `storage.Twin:Destroy() storage[".."]:Destroy() sim.setUnreadable(game:GetService("Teams").Rare)`)
		out = extractTo(agent, dir)
		delete(want, "ServerStorage/Twin.luau")
		delete(want, "ServerStorage/_/a_b_c.luau")
		sameTree(t, readTree(t, filepath.Join(dir, "src")), want)
		equal(t, "rewritten", fmt.Sprint(out.Written, out.RemovedCount), "[scene/scripts.json] 2")
	})
}

func TestAnyNamesAndBytesAreExtractedAndKeepTheirFiles(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		random, outer := rand.New(rand.NewPCG(3, 4)), t.TempDir()
		dir, sources, fileOf := filepath.Join(outer, "out"), map[string]bool{}, map[string]string{}
		for round := range 4 {
			var code strings.Builder
			code.WriteString(define + "local all = storage:GetDescendants() table.insert(all, 1, storage) ")
			for i := range 40 {
				name, class := awkward(random, random.IntN(3)), []string{"Folder", "Script", "LocalScript", "ModuleScript"}[random.IntN(4)]
				if random.IntN(10) == 0 {
					name = strings.Repeat("🎮", 100)
				}
				var source any
				if class != "Folder" {
					text := fmt.Sprint(round, "-", i, awkward(random, random.IntN(400)))
					source, sources[text] = text, true
				}
				fmt.Fprintf(&code, "table.insert(all, add(all[%d %% #all + 1], %q, %s, %s)) ", random.IntN(1+random.IntN(60)), class, luau.Literal(name), luau.Literal(source))
			}
			studio.Luau(code.String())
			harness.Must[extract.Output](agent, "roblox_extract_place", args{"placeId": placeID, "outDir": dir, "chunkBytes": []int{100_000, 700, 5000, 2000}[round]})

			tree, folded := readTree(t, dir), map[string]bool{}
			equal(t, "files, all inside the folder", len(readTree(t, outer)), len(sources)+2)
			for _, script := range readManifest(t, dir).Scripts {
				content := tree[script.File]
				if !sources[content] || len(content) != script.Bytes || (fileOf[content] != "" && fileOf[content] != script.File) {
					t.Errorf("%q has the wrong content or was renamed from %q", script.File, fileOf[content])
				}
				if fileOf[content] = script.File; folded[strings.ToUpper(script.File)] || strings.ContainsAny(script.File, "<>:\"\\|?*\x00\n") || strings.Contains(script.File, "./") {
					t.Errorf("%q is not safe on Windows", script.File)
				}
				folded[strings.ToUpper(script.File)] = true
			}
			equal(t, "distinct scripts", len(fileOf), len(sources))
		}
	})
}

func TestTheLibraryTakesTwelveCallsAtMostAndThenOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	library, err := toolbox.Library()
	if err != nil {
		t.Fatal(err)
	}
	_, studio, agent := harness.Ready(t, harness.Kindest, placeID, "--load", library, "--set", "encoding-service=on", "--set", "reply-limit=100000")
	dir := t.TempDir()
	if calls := studio.LuauCalls(func() { extractTo(agent, dir) }); calls > 12 {
		t.Errorf("%d calls", calls)
	}
	originals := readTree(t, library)
	maps.DeleteFunc(originals, func(name, _ string) bool {
		return !strings.HasSuffix(name, ".lua") && !strings.HasSuffix(name, ".luau")
	})
	equal(t, "files", len(originals), 462)
	equal(t, "byte for byte", slices.Equal(slices.Sorted(maps.Values(readTree(t, filepath.Join(dir, "src")))), slices.Sorted(maps.Values(originals))), true)

	equal(t, "calls when unchanged", studio.LuauCalls(func() { equal(t, "written", extractTo(agent, dir).WrittenCount, 0) }), 1)
	studio.Luau(`local n = 0 for _, s in game:GetService("ReplicatedStorage"):GetDescendants() do
		if s:IsA("ModuleScript") then n += 1 if n % 46 == 0 then sim.setSource(s, s.Source .. "--" .. n) end end end`)
	equal(t, "calls for ten changes", studio.LuauCalls(func() { equal(t, "written", extractTo(agent, dir).WrittenCount, 11) }), 2)
}

func TestAScriptThatChangesMeanwhileIsFetchedAgain(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		// The first is changed after it has been fetched, and the second between two of its own pages.
		studio.Luau(define + noise + `local first, big, calls = add(storage, "ModuleScript", "A", "old"), add(storage, "ModuleScript", "Big", noise(250000)), 0
			sim.onCall(function() calls += 1 if calls == 3 then sim.setSource(first, "new") sim.setSource(big, "!" .. noise(249999)) end end)`)
		dir := t.TempDir()
		out := extractTo(agent, dir)
		sameTree(t, readTree(t, filepath.Join(dir, "src", "ServerStorage")), map[string]string{"A.luau": "new", "Big.luau": "!" + noiseText(249_999)})
		equal(t, "named", len(out.Unsettled)+len(out.Unreadable), 0)
	})
}

func TestAScriptThatSomeoneIsTypingInIsNamed(t *testing.T) {
	harness.EachPreset(t, func(t *testing.T, preset string) {
		_, studio, agent := harness.Ready(t, preset, placeID)
		studio.Luau(define + `add(storage, "ModuleScript", "Calm", "calm") local busy = add(storage, "ModuleScript", "Busy", "")
			sim.onCall(function(n) sim.setSource(busy, "typing " .. n) end)`)
		dir := t.TempDir()
		equal(t, "unsettled", fmt.Sprint(extractTo(agent, dir).Unsettled), "[ServerStorage/Busy]")
		tree := readTree(t, filepath.Join(dir, "src", "ServerStorage"))
		equal(t, "files", tree["Calm.luau"] == "calm" && strings.HasPrefix(tree["Busy.luau"], "typing "), true)
		out := run(agent, "return 1")
		equal(t, "Luau still runs, and its restore point names the script", out.OK && strings.Contains(out.Note, "game.ServerStorage.Busy"), true)
	})
}

func TestADamagedOrCutPageIsAskedForAgain(t *testing.T) {
	t.Parallel()
	_, studio, agent := harness.Ready(t, harness.Kindest, placeID, "--set", "reply-limit=20000")
	studio.Luau(define + noise + `add(storage, "ModuleScript", "Big", noise(150000))`)
	studio.Post("/fault?kind=corrupt-reply&skip=3")
	dir := t.TempDir()
	extractTo(agent, dir)
	sameTree(t, readTree(t, filepath.Join(dir, "src")), map[string]string{"ServerStorage/Big.luau": noiseText(150_000)})
}
