package gate_test

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/gate"
	"studio-sidecar/e2e/harness"
)

func TestWithNobodyToAskACallIsRefused(t *testing.T) {
	t.Parallel()
	w, studio, agent := developing(t)
	refusal := agent.Fails("needs_approval", "roblox_luau_safe", count())
	equal(t, "the refusal names a flag", strings.Contains(refusal.Error(), "--yes"), false)
	agent.Fails("nobody_to_ask", "roblox_ask_person", args{"question": "Red or blue?"})
	encoded, _ := json.Marshal(count())
	equal(t, "exit code", w.CLI("call", "roblox_luau_safe", string(encoded)).Code, 2)
	equal(t, "runs", runs(studio), "0")
	w.MustCLI("call", "roblox_luau_safe", string(encoded), "--yes")
	equal(t, "runs", runs(studio), "1")
}

func TestElicitationOnOldAndNewProtocols(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			w, studio, _ := developing(t)
			answers, messages := make(chan *mcp.ElicitResult, 1), make(chan string, 1)
			agent := w.Connect(w.Sidecar("mcp"), harness.AgentOptions{Name: "asker", Protocol: protocol, Client: &mcp.ClientOptions{
				ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					messages <- request.Params.Message
					return <-answers, nil
				},
			}})
			asked := func(action string, content args, tool string, arguments args) (reply harness.Reply, message string) {
				answers <- &mcp.ElicitResult{Action: action, Content: content}
				return agent.Call(tool, arguments), <-messages
			}
			for _, action := range []string{"decline", "cancel"} {
				reply, message := asked(action, nil, "roblox_luau_safe", count())
				holds(t, message, counting, "place 1001", "Only scripts can be brought back")
				holds(t, reply.Text, `"denied"`, "Do not repeat")
				equal(t, "a denial is an error", reply.IsError, false)
			}
			equal(t, "runs", runs(studio), "0")
			call := args{"name": "roblox_luau_safe", "arguments": count()}
			asked("accept", args{}, "roblox_batch", args{"calls": []args{call, call}})
			equal(t, "runs after one approval of a batch", runs(studio), "2")

			reply, message := asked("accept", args{"answer": "2"}, "roblox_ask_person", args{"question": "Which?", "suggestions": []string{"Red", "Blue"}})
			holds(t, message+reply.Text, "2. Blue", `"answer":"Blue"`)

			asked("accept", args{"allowHere": true}, "roblox_luau_safe", count())
			agent.Call("roblox_luau_safe", count())
			equal(t, "runs under the grant", runs(studio), "4")
		})
	}
}

func TestAGrantDoesNotAnswerAPromptThatIsStillOpen(t *testing.T) {
	t.Parallel()
	w, studio, _ := developing(t)
	shown, later := make(chan struct{}), make(chan *mcp.ElicitResult, 1)
	agent := w.Connect(w.Sidecar("mcp"), harness.AgentOptions{Name: "asker", Client: &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			if !strings.Contains(request.Params.Message, counting) {
				return &mcp.ElicitResult{Action: "accept", Content: args{"allowHere": true}}, nil
			}
			close(shown)
			return <-later, nil
		},
	}})
	unwanted := begin(t, agent, "roblox_luau_safe", count())
	<-shown
	holds(t, agent.Call("roblox_luau_safe", args{"placeId": placeID, "code": "return 1"}).Text, `"ok":true`)
	later <- &mcp.ElicitResult{Action: "decline"}
	holds(t, unwanted().Text, `"denied"`)
	equal(t, "runs", runs(studio), "0")
}

func TestACardIsWithdrawnAndHoldsUpNobody(t *testing.T) {
	t.Parallel()
	w, studio, agent := developing(t)
	person := w.Person()
	gone := func(what string) { harness.Eventually(t, what, func() bool { return len(cards(t, person)) == 0 }) }

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = agent.Try(ctx, "roblox_luau_safe", count()) }()
	nextCard(t, person)
	set(t, person, "tools.save_place", "allow")
	equal(t, "another write, meanwhile", w.Agent().Call("save_place", args{"placeId": placeID}).IsError, false)
	cancel()
	gone("a cancelled call's card goes")

	leaver := w.Agent()
	begin(t, leaver, "roblox_luau_safe", count())
	nextCard(t, person)
	harness.Check(t, leaver.Command.Process.Kill())
	gone("a departed client's card goes")

	reply := begin(t, agent, "roblox_luau_safe", count())
	nextCard(t, person)
	restartHub(w)
	holds(t, reply().Text, `"expired"`, `"refused"`)
	equal(t, "cards after a restart", len(cards(t, person)), 0)
	equal(t, "runs", runs(studio), "0")
}

func TestAGrantLastsUntilItIsEndedOrStudioCloses(t *testing.T) {
	t.Parallel()
	w, studio, agent := developing(t)
	standing := func() (grants gate.Grants) {
		harness.Check(t, json.Unmarshal([]byte(w.MustCLI("grants", "list", "--json")), &grants))
		return grants
	}
	grant := func() {
		person := w.Person()
		defer person.Close()
		reply := begin(t, agent, "roblox_luau_safe", count())
		answer(t, person, nextCard(t, person), gate.AllowHere)
		reply()
	}
	grant()
	restartHub(w)
	harness.Must[args](w.Agent(), "roblox_luau_safe", count())
	w.Connect(w.Sidecar("mcp"), harness.AgentOptions{Name: "another"}).Fails("needs_approval", "roblox_luau_safe", count())
	w.MustCLI("grants", "revoke", standing().Grants[0].ID)
	agent.Fails("needs_approval", "roblox_luau_safe", count())
	equal(t, "runs", runs(studio), "2")

	grant()
	studio.Kill()
	agent.Await(w.Studio(placeID))
	harness.Eventually(t, "the grant ends", func() bool { return len(standing().Grants) == 0 })
	agent.Fails("needs_approval", "roblox_luau_safe", count())
}

func TestWritesToOneStudioTakeTurnsAndHoldUpNoOther(t *testing.T) {
	t.Parallel()
	w, busy, agent := harness.Ready(t, harness.Kindest, placeID, "--set", "calls=concurrent")
	agent.Await(w.Studio(2002))
	first := begin(t, agent, "roblox_luau_safe", args{"placeId": placeID, "code": counting + ` repeat task.wait() until workspace:GetAttribute("Go") ` + counting})
	harness.Eventually(t, "the first write runs", func() bool { return runs(busy) == "1" })
	second := begin(t, w.Agent(), "execute_luau", args{"placeId": placeID, "datamodel_type": "Edit", "code": `return workspace:GetAttribute("Runs")`})
	harness.Eventually(t, "the second write is under way", func() bool { return strings.Count(w.MustCLI("activity"), "running") == 2 })
	harness.Must[args](agent, "roblox_luau_safe", args{"placeId": 2002, "code": counting})
	busy.Luau(`workspace:SetAttribute("Go", true)`)
	first()
	equal(t, "what the second write found", second().Text, "2")
}

func TestEveryCallIsRecordedAndStreamed(t *testing.T) {
	t.Parallel()
	const key = "a-key-that-must-stay-secret"
	w, _, _ := developing(t)
	w.Setenv("ROBLOX_API_KEY", key)
	agent, stream := w.Agent(), w.Start(w.Sidecar("events", "activity"))
	harness.Eventually(t, "the stream is live", func() bool {
		agent.Call("roblox_get_status", args{})
		return stream.Stdout.String() != ""
	})
	agent.Call("roblox_luau_safe", args{"placeId": placeID, "code": "return '" + key + "'"})
	agent.Call("roblox_call_tool", args{"nam": "misspelt"})
	w.MustCLI("config", "set", "profile", "autonomous")
	agent.Call("roblox_call_tool", args{"name": "roblox_luau_safe", "arguments": count()})

	var page activity.Page
	harness.Check(t, json.Unmarshal([]byte(w.MustCLI("activity", "-n", "4", "--json")), &page))
	for i, want := range []string{
		"test-agent roblox_luau_safe policy applied ", "Terminal settings_set policy applied ",
		"test-agent roblox_call_tool  refused bad_arguments", "test-agent roblox_luau_safe  refused needs_approval",
	} {
		record := page.Records[i]
		equal(t, "record", strings.Join([]string{record.Client, record.Tool, record.Decision, string(record.Outcome), record.Code}, " "), want)
	}
	equal(t, "place", page.Records[0].Place.PlaceID, "1001")
	harness.Eventually(t, "intent and outcome are streamed", func() bool { return strings.Count(stream.Stdout.String(), page.Records[0].ID) == 2 })
	log, err := os.ReadFile(w.State.Path("activity.jsonl"))
	harness.Check(t, err)
	holds(t, string(log), "return '[secret]'")
	equal(t, "the key is written", strings.Contains(string(log)+stream.Stdout.String(), key), false)
}
