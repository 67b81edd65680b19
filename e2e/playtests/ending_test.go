package playtests_test

import (
	"context"
	"strings"
	"testing"

	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/playtest"
	"studio-sidecar/e2e/harness"
)

// endless never ends by itself. Its teardown leaves a mark in Edit, after a stop of its own when told to.
func endless(settings, teardown string) string {
	return `{` + settings + `"alwaysStopPlay": false, "steps": [{"kind": "play", "action": "start"},
		{"kind": "luau", "code": "workspace:SetAttribute('Waiting', true)"}, {"kind": "wait", "milliseconds": 300000}], "teardown": [` + teardown + `]}`
}

const stopAndMark = `{"kind": "play", "action": "stop"}, {"kind": "luau", "dataModelType": "Edit", "code": "workspace:SetAttribute('TornDown', true)"}`

func awaitWaiting(t *testing.T, observer *harness.Agent) {
	harness.Eventually(t, "the scenario waits", func() bool {
		return strings.Contains(observer.Call("roblox_luau_safe", args{"placeId": placeID, "dataModel": "Server", "code": "return workspace:GetAttribute('Waiting')"}).Text, `"result":"true"`)
	})
}

func TestTeardownRunsAndThePlaytestStopsHoweverItEnds(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{"timeout", "cancellation", "vanished client"} {
		for name, teardown := range map[string]string{"teardown": stopAndMark, "no teardown": ""} {
			t.Run(ending+" with "+name, func(t *testing.T) {
				t.Parallel()
				w, studio, observer := demo(t, harness.Kindest)
				agent := w.Agent()
				if ending == "timeout" {
					report := play(agent, endless(`"timeoutMs": 1000,`, teardown))
					equal(t, "the cause", !report.Passed && strings.Contains(report.Failure.Detail, "time ran out"), true)
				} else {
					ctx, cancel := context.WithCancel(t.Context())
					defer cancel()
					go func() { _, _ = agent.Try(ctx, "roblox_playtest", with(endless("", teardown))) }()
					awaitWaiting(t, observer)
					if ending == "cancellation" {
						cancel()
					} else if err := agent.Command.Process.Kill(); err != nil {
						t.Fatal(err)
					}
				}
				harness.Eventually(t, "it stops", func() bool { return !isPlaying(observer) })
				harness.Eventually(t, "teardown runs", func() bool {
					return teardown == "" || studio.Luau("return workspace:GetAttribute('TornDown')") == "true"
				})
			})
		}
	}
}

func TestOneAgentHoldsAPlaytestAndThePersonsIsNeverStopped(t *testing.T) {
	t.Parallel()
	w, studio, agent := demo(t, harness.Kindest)
	studio.Post("/play")
	agent.Fails("playtest_held", "roblox_playtest", args{"placeId": placeID})
	equal(t, "the person's playtest", isPlaying(agent), true)
	studio.Post("/stop")

	holder := w.Connect(w.Sidecar("mcp"), harness.AgentOptions{Name: "Holder"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = holder.Try(ctx, "roblox_playtest", with(endless("", ""))) }()
	awaitWaiting(t, agent)
	equal(t, "says who", strings.Contains(agent.Fails("playtest_held", "roblox_playtest", args{"placeId": placeID}).Cause, "Holder"), true)
}

func TestStudiosStateIsTrustedOverItsReplies(t *testing.T) {
	t.Parallel()
	const startOnly = `{"steps": [{"kind": "play", "action": "start"}]}`
	for set, want := range map[string]string{"play-control=reply-lost": "", "play-control=stuck": "did not start", "play-target=unreachable": "never answered"} {
		t.Run(set, func(t *testing.T) {
			t.Parallel()
			_, _, agent := demo(t, harness.Kindest, "--set", set)
			report := play(agent, startOnly)
			if report.Passed != (want == "") || (!report.Passed && !strings.Contains(report.Failure.Detail, want)) {
				t.Errorf("%+v", report.Steps)
			}
			equal(t, "still playing", isPlaying(agent), false)
		})
	}
}

func TestAScenarioIsApprovedOnceAtItsStrongestEffect(t *testing.T) {
	t.Parallel()
	w, studio, agent := demo(t, harness.Kindest)
	const scenario = `{"steps": [{"kind": "play", "action": "start"}, {"kind": "luau", "code": "return 1"}, {"kind": "waitUntil", "code": "return 2"}]}`
	w.Agent("--disable", "roblox_luau_safe").Fails("tool_disabled", "roblox_playtest", with(scenario))
	w.MustCLI("config", "set", "profile", "develop")
	w.MustCLI("config", "set", "tools.roblox_playtest", "allow")
	agent.Fails("needs_approval", "roblox_playtest", with(scenario))
	equal(t, "playtests started", studio.Stats().CallsByTool["start_stop_play"], 0)

	person, done := w.Person(), make(chan harness.Reply, 1)
	go func() { reply, _ := agent.Try(t.Context(), "roblox_playtest", with(scenario)); done <- reply }()
	var cards []gate.Card
	harness.Eventually(t, "a card", func() bool {
		cards = harness.Do[gate.Cards](t, person, "approvals_list", nil).Cards
		return len(cards) > 0
	})
	equal(t, "the card shows the code", strings.Contains(cards[0].Text(), "return 1") && strings.Contains(cards[0].Text(), "return 2"), true)
	harness.Do[args](t, person, "approvals_answer", gate.Answer{ID: cards[0].ID, Choice: gate.Allow})
	equal(t, "passes with no second card", strings.HasPrefix((<-done).Text, `{"passed":true`), true)
	equal(t, "listed for the person", len(harness.Do[playtest.Overview](t, person, "playtests_list", nil).Runs), 1)
}

func TestAGameThatPrintsFasterThanItIsReadHoldsUpNothing(t *testing.T) {
	t.Parallel()
	_, _, agent := demo(t, harness.Kindest, "--set", "latency=67ms")
	const flood = `task.spawn(function() for frame = 1, math.huge do for i = 1, 600 do print(frame, i, string.rep('x', 60)) end task.wait() end end)`
	report := play(agent, `{"steps": [{"kind": "play", "action": "start"}, {"kind": "luau", "code": "`+flood+`"},
		{"kind": "tool", "tool": "roblox_console", "arguments": {"level": "error"}}], "timeoutMs": 30000}`)
	equal(t, "steps", statuses(report), "[steps[0]:passed steps[1]:passed steps[2]:passed after:passed output:unchecked]")
	equal(t, "still playing", isPlaying(agent), false)
}

func TestAPlaytestThatThePersonRestartedIsTheirs(t *testing.T) {
	t.Parallel()
	w, studio, _ := demo(t, harness.Kindest)
	agent := w.Connect(w.Sidecar("mcp"), harness.AgentOptions{Name: "Holder"})
	whoPlays := func() string {
		return agent.Fails("playing", "roblox_luau_safe", args{"placeId": placeID, "code": "return 1"}).Cause
	}
	for _, start := range []func(){
		func() { agent.Call("start_stop_play", args{"placeId": placeID, "is_start": true}) },
		func() { play(agent, `{"alwaysStopPlay": false, "steps": [{"kind": "play", "action": "start"}]}`) },
	} {
		start()
		equal(t, "names the agent", strings.Contains(whoPlays(), "Holder started it"), true)
		studio.Post("/stop")
		studio.Post("/play")
		agent.Fails("playtest_held", "start_stop_play", args{"placeId": placeID, "is_start": false})
		equal(t, "names the person", strings.Contains(whoPlays(), "The person started it"), true)
		studio.Post("/stop")
	}
}

func TestAScenarioLeavesAPlaytestThatThePersonStartedUnderIt(t *testing.T) {
	t.Parallel()
	w, studio, observer := demo(t, harness.Kindest)
	agent, person := w.Agent(), w.Person()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = agent.Try(ctx, "roblox_playtest", with(endless("", ""))) }()
	awaitWaiting(t, observer)
	studio.Post("/stop")
	studio.Post("/play")
	cancel()
	harness.Eventually(t, "the run ends", func() bool { return len(harness.Do[playtest.Overview](t, person, "playtests_list", nil).Runs) == 1 })
	equal(t, "the person's playtest", isPlaying(observer), true)
}
