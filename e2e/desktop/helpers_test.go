package desktop_test

import (
	"testing"

	"studio-sidecar/e2e/harness"
)

const demoPlace = 4815162342

// ask has the agent make a call that waits for the person, and returns a way to wait for its reply.
func ask(t *testing.T, agent *harness.Agent, tool string, args harness.Args) func() harness.Reply {
	replies := make(chan harness.Reply, 1)
	go func() {
		reply, err := agent.Try(t.Context(), tool, args)
		if err != nil {
			reply = harness.Reply{IsError: true, Text: err.Error()}
		}
		replies <- reply
	}()
	return func() harness.Reply {
		t.Helper()
		harness.Eventually(t, "the agent gets its reply", func() bool { return len(replies) > 0 })
		return <-replies
	}
}

func askToRun(t *testing.T, agent *harness.Agent, code string) func() harness.Reply {
	return ask(t, agent, "roblox_luau_safe", harness.Args{"placeId": demoPlace, "code": code})
}
