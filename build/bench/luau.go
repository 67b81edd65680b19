package main

import (
	"fmt"
	"math"
	"strconv"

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
	cpuBefore, before := ourCPU(), s.studio.Stats()
	outside := timeOutsideStudio(s, run)
	cpu, after := ourCPU()-cpuBefore, s.studio.Stats()
	inStub := stubTime(s, (after.RequestBytes-before.RequestBytes)/luauRuns)
	calls := float64(after.LuauCalls-before.LuauCalls) / luauRuns
	return []row{
		atMost("Guarded Luau with a restore point: calls", math.Ceil(calls), 1, count).against(count.of(originalCalls(1))),
		atMost("  our own time in a call", outside-inStub, 3, milliseconds),
		{work: "  the same with the simulated StudioMCP's", measured: milliseconds.of(outside)},
		{work: "  processor time of hub and mcp in a call", measured: milliseconds.of(cpu * 1000 / luauRuns)},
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
