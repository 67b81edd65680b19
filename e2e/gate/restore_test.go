package gate_test

import (
	"encoding/json"
	"strings"
	"testing"

	"studio-sidecar/e2e/harness"
)

func TestStudiosToolsThatMayBuildGetARestorePointOutsideAPlaytest(t *testing.T) {
	t.Parallel()
	w, studio, agent := harness.Ready(t, harness.Kindest, 1001)
	w.MustCLI("config", "set", "tools.subagent", "allow")
	hasPoint := func() bool {
		reply := agent.Call("subagent", args{"placeId": 1001, "task": "look"})
		equal(t, "error in "+reply.Text, reply.IsError, false)
		content, _ := json.Marshal(reply.Result.Content)
		return strings.Contains(string(content), "checkpointId")
	}
	equal(t, "in Edit", hasPoint(), true)
	studio.Post("/play")
	equal(t, "in a playtest", hasPoint(), false)
}
