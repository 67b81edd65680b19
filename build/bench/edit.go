package main

import (
	"fmt"
	"time"

	"studio-sidecar/e2e/harness"
)

type searchPage struct {
	Total, NextOffset int
	Matches           []struct{ Path string }
}

// counted makes a call, and returns its result and two rows: its Luau calls, and its times.
func counted[Out any](s session, work string, limit int, baseline, tool string, args harness.Args) (Out, []row) {
	args["placeId"] = placeID
	before, started := s.studio.Stats(), time.Now()
	out := harness.Must[Out](s.agent, tool, args)
	elapsed, after := time.Since(started), s.studio.Stats()
	timed := extraction{elapsed: elapsed, inStudio: time.Duration(after.BusyMicros-before.BusyMicros) * time.Microsecond}
	return out, []row{atMost(work+": calls", after.LuauCalls-before.LuauCalls, limit, count).against(baseline), timed.timeRow()}
}

func editLibrary(t harness.T) []row {
	const scriptCount, operationCount = 50, 100
	s := openPlace(t, library(t))
	firstLines := harness.Must[searchPage](s.agent, "roblox_search", harness.Args{"placeId": placeID, "query": `\A.`, "regex": true})
	var edits, operations []harness.Args
	for _, match := range firstLines.Matches[:scriptCount] {
		edits = append(edits, harness.Args{"path": match.Path, "edits": []harness.Args{{"afterLine": 0, "new": "-- benchmark edit"}}})
	}
	for i := range operationCount {
		operations = append(operations, harness.Args{
			"kind": "create", "parent": "Workspace", "className": "Part", "name": fmt.Sprint("Step", i),
			"properties": harness.Args{"Anchored": true, "Position": []int{i, i, 0}},
		})
	}
	_, editRows := counted[struct{}](s, "Edit 50 scripts", 3, "50", "roblox_edit_scripts", harness.Args{"scripts": edits})
	found, rows := counted[searchPage](s, "Search the library", 1, "stops at 50 hits", "roblox_search", harness.Args{"query": "-- benchmark edit"})
	_, mutateRows := counted[struct{}](s, "100 instance operations", 2, "no undo on disk", "roblox_mutate", harness.Args{"operations": operations})
	if made := s.studio.Luau("return workspace.Step99.Position.Y"); found.Total != scriptCount || made != "99" {
		t.Fatalf("%d scripts were edited, and the last part is at %s", found.Total, made)
	}
	return append(append(rows, editRows...), mutateRows...)
}
