// Package gate_test drives permissions, approvals, Studio's own tools and the tool lists through the real binaries.
package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/settings"
	"studio-sidecar/e2e/harness"
)

const placeID = 1001

type args = harness.Args

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.500q, want %.500q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.2000q", part, text)
		}
	}
}

// developing is harness.Ready with the default profile, under which changes need approval.
func developing(t *testing.T, flags ...string) (*harness.World, *harness.Studio, *harness.Agent) {
	t.Helper()
	w, studio, agent := harness.Ready(t, harness.Kindest, placeID, flags...)
	w.MustCLI("config", "set", "profile", "develop")
	return w, studio, agent
}

func set(t *testing.T, person *hubclient.Client, key, value string) {
	t.Helper()
	harness.Do[settings.Values](t, person, "settings_set", settings.SetInput{Key: key, Value: value})
}

func cards(t *testing.T, person *hubclient.Client) []gate.Card {
	t.Helper()
	return harness.Do[gate.Cards](t, person, "approvals_list", catalog.None{}).Cards
}

func nextCard(t *testing.T, person *hubclient.Client) gate.Card {
	t.Helper()
	harness.Eventually(t, "a card appears", func() bool { return len(cards(t, person)) > 0 })
	return cards(t, person)[0]
}

func answer(t *testing.T, person *hubclient.Client, card gate.Card, choice gate.Choice) {
	t.Helper()
	harness.Do[catalog.None](t, person, "approvals_answer", gate.Answer{ID: card.ID, Choice: choice})
}

// begin starts a call, and returns a wait for its reply.
func begin(t *testing.T, agent *harness.Agent, name string, arguments args) func() harness.Reply {
	var (
		reply harness.Reply
		err   error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		reply, err = agent.Try(t.Context(), name, arguments)
	}()
	return func() harness.Reply {
		t.Helper()
		<-done
		harness.Check(t, err)
		return reply
	}
}

const counting = `workspace:SetAttribute("Runs", (workspace:GetAttribute("Runs") or 0) + 1)`

func count() args { return args{"placeId": placeID, "code": counting} }

func runs(studio *harness.Studio) string {
	return studio.Luau(`return workspace:GetAttribute("Runs") or 0`)
}

func listed(t *testing.T, agent *harness.Agent) map[string]*mcp.Tool {
	t.Helper()
	result, err := agent.Session.ListTools(t.Context(), nil)
	harness.Check(t, err)
	byName := map[string]*mcp.Tool{}
	for _, tool := range result.Tools {
		byName[tool.Name] = tool
	}
	return byName
}

func restartHub(w *harness.World) {
	hub := w.StartHub()
	w.MustCLI("quit")
	<-hub.Exited
	w.StartHub()
}
