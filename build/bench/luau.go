package main

import (
	"fmt"
	"strconv"
	"time"

	"studio-sidecar/e2e/harness"
)

const luauRuns = 201

func guardedLuau(t harness.T) []row {
	s := openPlace(t, library(t))
	run := func(n int) {
		out := harness.Must[struct{ Result, CheckpointID string }](s.agent, "roblox_luau_safe",
			harness.Args{"placeId": placeID, "code": fmt.Sprintf("return %d + 1", n)})
		if out.Result != strconv.Itoa(n+1) || out.CheckpointID == "" {
			t.Fatalf("want the result %d and a restore point, got %+v", n+1, out)
		}
	}
	run(0) // From here on the place is known.

	ourCPU := func() float64 { return cpuSeconds(t, s.hubPID) + cpuSeconds(t, s.agent.Command.Process.Pid) }
	cpuBefore, mostCalls := ourCPU(), 0
	var ownTimes []float64
	for n := range luauRuns {
		before, started := s.studio.Stats(), time.Now()
		run(n)
		roundTrip, after := time.Since(started), s.studio.Stats()
		inStudio := time.Duration(after.BusyMicros-before.BusyMicros) * time.Microsecond
		ownTimes = append(ownTimes, inMilliseconds(roundTrip-inStudio))
		mostCalls = max(mostCalls, after.LuauCalls-before.LuauCalls)
	}
	return []row{
		atMost("Guarded Luau with a restore point: calls", mostCalls, 1, count).against(count.of(originalCalls(1))),
		atMost("  our own time in a call", median(ownTimes), 3, milliseconds),
		{work: "  processor time of hub and mcp in a call", measured: milliseconds.of((ourCPU() - cpuBefore) * 1000 / luauRuns)},
	}
}

// originalCalls is the fewest Luau calls in which the Node.js Studio Sidecar, going by its documentation, can fetch
// this many bytes: a guard, one call to stage them, one for each reply, and one to release them. It allows nothing
// for escaping or file names, and takes every reply to be as full as Studio permits.
func originalCalls(bytes int) float64 {
	const replyLimit = 100_000
	replies := (bytes + replyLimit - 1) / replyLimit
	return float64(2 + replies + 1)
}
