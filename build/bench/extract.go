package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"studio-sidecar/e2e/harness"
)

const (
	libraryCallLimit = 12
	// tenfoldCopies of the library make 50 MB.
	tenfoldCopies    = 16
	tenfoldInstances = 200_000
	changeMark       = "\n-- changed"
)

// extraction is what one call of roblox_extract_place did and took.
type extraction struct {
	ScriptCount, TotalBytes, WrittenCount int

	calls             int
	elapsed, inStudio time.Duration
}

func (s session) extract(outDir string) extraction {
	before, started := s.studio.Stats(), time.Now()
	e := harness.Must[extraction](s.agent, "roblox_extract_place", harness.Args{"placeId": placeID, "outDir": outDir})
	e.elapsed = time.Since(started)
	after := s.studio.Stats()
	e.calls, e.inStudio = after.LuauCalls-before.LuauCalls, time.Duration(after.BusyMicros-before.BusyMicros)*time.Microsecond
	return e
}

func (e extraction) callsRow(work string, limit int) row {
	return atMost(work, e.calls, limit, count).against(">= " + count.of(originalCalls(e.TotalBytes)))
}

func (e extraction) timeRow() row {
	return row{work: "  our own time; the simulator's", measured: fmt.Sprintf("%d ms; %d ms", (e.elapsed - e.inStudio).Milliseconds(), e.inStudio.Milliseconds())}
}

func extractLibrary(t harness.T) []row {
	s, outDir := openPlace(t, library(t)), t.TempDir()
	first := s.extract(outDir)
	harness.RequireSameSources(t, library(t), outDir)
	unchanged := s.extract(outDir)

	s.studio.Luau(fmt.Sprintf(`
		local seen = 0
		for _, instance in game:GetService("ReplicatedStorage"):GetDescendants() do
			if instance:IsA("ModuleScript") then
				seen += 1
				if seen %% 46 == 0 then
					instance.Source ..= %q
				end
			end
		end`, changeMark))
	changed := s.extract(outDir)
	marked := 0
	for _, source := range harness.LuauFiles(t, outDir) {
		if strings.HasSuffix(source, changeMark) {
			marked++
		}
	}
	if marked != 10 {
		t.Fatalf("10 scripts changed in Studio, but %d on disk", marked)
	}
	return []row{
		first.callsRow(fmt.Sprintf("Extract the library (%s): calls", first.size()), libraryCallLimit),
		first.timeRow(),
		unchanged.callsRow("Extract again, unchanged: calls", 1),
		unchanged.timeRow(),
		changed.callsRow("Extract again, 10 scripts changed: calls", 3),
	}
}

func (e extraction) size() string {
	return fmt.Sprintf("%d scripts, %.1f MB", e.ScriptCount, float64(e.TotalBytes)/1e6)
}

func extractTenfold(t harness.T) []row {
	scriptsDir, outDir := t.TempDir(), t.TempDir()
	files := harness.LuauFiles(t, library(t))
	for n := range tenfoldCopies {
		for name, source := range files {
			path := filepath.Join(scriptsDir, fmt.Sprintf("copy%d", n), name)
			harness.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
			// The mirror would fetch and store identical copies only once.
			harness.Check(t, os.WriteFile(path, fmt.Appendf(nil, "-- copy %d\n%s", n, source), 0o600))
		}
	}
	s := openPlace(t, scriptsDir)
	s.studio.Luau(fmt.Sprintf(`
		for _ = 1, %d / 100 do
			local model = Instance.new("Model", workspace)
			for _ = 1, 99 do
				Instance.new("Part", model)
			end
		end`, tenfoldInstances))
	e := s.extract(outDir)
	harness.RequireSameSources(t, scriptsDir, outDir)
	return []row{
		e.callsRow(fmt.Sprintf("Extract %s among %d instances: calls", e.size(), tenfoldInstances), tenfoldCopies*libraryCallLimit),
		e.timeRow(),
		atMost("  hub's peak memory", peakMiB(t, s.hubPID), 300, mebibytes),
	}
}
