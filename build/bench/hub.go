package main

import (
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"studio-sidecar/e2e/harness"
)

const idleFor = 20 * time.Second

func tenClients(t harness.T) []row {
	s := openPlace(t, t.TempDir())
	for range 9 {
		guard(s.Agent())
	}
	all, err := process.Processes()
	harness.Check(t, err)
	stubs := 0
	for _, p := range all {
		// Other users' processes, and those that have just ended, have no command line to read.
		if argv, _ := p.CmdlineSlice(); slices.Equal(argv, s.StubCommand()) {
			stubs++
		}
	}
	return []row{{work: "Ten clients: stubs", baseline: "10", measured: count.of(float64(stubs)), target: "1", verdict: verdict(stubs == 1)}}
}

// idleHub watches a hub that has worked, and still has a Studio, a client and the person's event stream.
func idleHub(t harness.T) []row {
	s := openPlace(t, library(t))
	s.Person()
	s.extract(t.TempDir())
	before := cpuSeconds(t, s.hubPID)
	calls := s.studio.LuauCalls(func() {
		select {
		case <-time.After(idleFor):
		case <-t.Context().Done():
		}
	})
	return []row{
		atMost("Idle hub, after an extraction: memory", residentMiB(t, s.hubPID), 40e6/(1<<20), mebibytes),
		atMost("  processor", 100*(cpuSeconds(t, s.hubPID)-before)/idleFor.Seconds(), 0.5, percent),
		atMost("  Luau calls", calls, 0, count),
	}
}
