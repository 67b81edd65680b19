package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"time"

	"studio-sidecar/e2e/harness"
	"studio-sidecar/e2e/toolbox"
)

const (
	startRuns  = 15
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}` + "\n"
	listTools = `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" +
		`{"jsonrpc":"2.0","id":2,"method":"tools/list"}` + "\n"
)

// starts collects what one server's starts took.
type starts struct {
	times, peaks []float64
	listBytes    int
}

func startUp(t harness.T) []row {
	w := harness.New(t, "")
	w.AutoStart = true
	baseline := isolatedBaseline(t)
	var ours, theirs, budget starts
	// In turns, so that other work on the machine slows both alike.
	for range startRuns {
		ours.measure(t, w.Sidecar("mcp"))
		if baseline != nil {
			theirs.measure(t, w.Command(baseline[0], baseline[1:]...))
		}
	}
	budget.measure(t, w.Sidecar("mcp", "--tools", "budget"))

	elapsed := row{work: "Start to tools/list", measured: milliseconds.of(median(ours.times)), target: ">= 25x faster", verdict: skipped}
	memory := atMost("  peak memory", median(ours.peaks), 20, mebibytes)
	list := atMost("Tool list", ours.listBytes, 18_000, byteCount)
	if baseline != nil {
		faster := median(theirs.times) / median(ours.times)
		elapsed.baseline, elapsed.verdict = milliseconds.of(median(theirs.times)), verdict(faster >= 25)
		elapsed.measured += ", " + times.of(faster)
		memory.baseline = mebibytes.of(median(theirs.peaks))
		list.baseline = byteCount.of(float64(theirs.listBytes))
	}
	return []row{elapsed, memory, list, atMost("  with --tools budget", budget.listBytes, 3_000, byteCount)}
}

// isolatedBaseline returns the command that starts robloxstudio-mcp with no network, or nil if there is none.
func isolatedBaseline(t harness.T) []string {
	isolate := []string{"unshare", "--map-root-user", "--net"}
	if output, err := exec.Command(isolate[0], append(isolate[1:], "true")...).CombinedOutput(); err != nil {
		t.Logf("Skipping robloxstudio-mcp: it listens on every address, and unshare cannot isolate it here: %v %s", err, output)
		return nil
	}
	baseline, err := toolbox.Baseline()
	harness.Check(t, err)
	return slices.Concat(isolate, baseline)
}

// measure speaks the protocol by hand, so that no client library's time is counted.
func (s *starts) measure(t harness.T, server *exec.Cmd) {
	requests, err := server.StdinPipe()
	harness.Check(t, err)
	output, err := server.StdoutPipe()
	harness.Check(t, err)
	replies := bufio.NewReader(output)

	started := time.Now()
	harness.Check(t, server.Start())
	kill := func() { _ = server.Process.Kill() }
	defer time.AfterFunc(harness.Patience, kill).Stop()
	defer func() {
		kill()
		_ = server.Wait()
	}()
	var line []byte
	for _, request := range []string{initialize, listTools} {
		_, err = io.WriteString(requests, request)
		harness.Check(t, err)
		if line, err = replies.ReadBytes('\n'); err != nil {
			harness.Check(t, fmt.Errorf("%v did not answer: %w", server.Args, err))
		}
	}
	s.times = append(s.times, inMilliseconds(time.Since(started)))
	s.peaks = append(s.peaks, peakMiB(t, server.Process.Pid))

	var reply struct{ Result json.RawMessage }
	if json.Unmarshal(line, &reply) != nil || !bytes.Contains(reply.Result, []byte(`"inputSchema"`)) {
		t.Fatalf("%v listed no tools: %.500s", server.Args, line)
	}
	s.listBytes = len(reply.Result)
}
