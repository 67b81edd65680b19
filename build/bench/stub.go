package main

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"time"

	"studio-sidecar/e2e/harness"
)

// stubTime is how long the simulated StudioMCP takes to carry a request of this size to Studio and its reply back.
// The request is encoded beforehand and the reply is not decoded, so nothing but the stub's own work is in it.
func stubTime(s session, requestBytes int) float64 {
	t, command := s.T, s.StubCommand()
	stub := s.Command(command[0], command[1:]...)
	requests, err := stub.StdinPipe()
	harness.Check(t, err)
	output, err := stub.StdoutPipe()
	harness.Check(t, err)
	harness.Check(t, stub.Start())
	defer func() {
		_ = stub.Process.Kill()
		_ = stub.Wait()
	}()
	replies := bufio.NewReader(output)
	ask := func(request string) (reply string) {
		_, err := io.WriteString(requests, request)
		for err == nil && !strings.Contains(reply, `"id":`) {
			reply, err = replies.ReadString('\n')
		}
		harness.Check(t, err)
		return reply
	}
	ask(initialize)
	ask(listTools)
	call, err := json.Marshal(harness.Args{"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": harness.Args{
		"name":      "execute_luau",
		"arguments": harness.Args{"studio_id": s.studio.ID, "datamodel_type": "Edit", "code": `return "carried" --` + strings.Repeat("x", requestBytes)},
	}})
	harness.Check(t, err)
	request := string(call) + "\n"
	harness.Eventually(t, "the stub reaches Studio", func() bool { return strings.Contains(ask(request), "carried") })
	return timeOutsideStudio(s, func(int) { ask(request) })
}

// timeOutsideStudio is the median, in milliseconds, of a call's round trip less the time that Studio spent on it.
func timeOutsideStudio(s session, call func(n int)) float64 {
	var times []float64
	for n := range luauRuns {
		before, started := s.studio.Stats(), time.Now()
		call(n)
		roundTrip := time.Since(started)
		inStudio := time.Duration(s.studio.Stats().BusyMicros-before.BusyMicros) * time.Microsecond
		times = append(times, inMilliseconds(roundTrip-inStudio))
	}
	return median(times)
}
