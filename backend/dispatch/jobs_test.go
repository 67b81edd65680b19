package dispatch_test

import (
	"context"
	"testing"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/settings"
)

func autonomous(values *settings.Values) { values.Profile = settings.Autonomous }

func TestASlowCallBecomesAJob(t *testing.T) {
	withRig(t, func(r *rig) {
		r.set(autonomous)
		agent, start := r.agent("a"), time.Now()
		job := r.pending(agent, "slow", `{}`)
		if took := time.Since(start); took > 45*time.Second {
			t.Errorf("on the fake clock, the reply took %s", took)
		}
		if again := r.wait(agent, job); again.Pending == nil || again.Pending.JobID != job {
			t.Errorf("waiting again gave %+v", again)
		}
		r.release <- struct{}{}
		r.wantCode(r.wait(agent, job), "")
		time.Sleep(59 * time.Minute)
		r.wantCode(r.call(r.agent("b"), "roblox_call_tool", `{"name":"roblox_wait","arguments":{"jobId":"`+job+`"}}`), "")
		time.Sleep(2 * time.Minute)
		r.wantCode(r.wait(agent, job), "unknown_job")
		r.wantRan("slow")
	})
}

func TestARepeatJoinsItsJobUntilTheResultIsDelivered(t *testing.T) {
	withRig(t, func(r *rig) {
		agent := r.agent("a")
		job := r.pending(agent, "write", `{"placeId":"1","label":"1"}`)
		if r.pending(agent, "roblox_call_tool", `{"name":"write","arguments":{ "label":"1", "placeId":"1" }}`) != job {
			t.Error("the same call in other words made a second job")
		}
		r.answer(r.cards(1)[0], gate.Allow)
		r.wantRan("write1")
		r.wantCode(r.call(agent, "write", `{"placeId":"1","label":"1"}`), "")
		r.wantRan("write1")

		r.pending(agent, "write", `{"placeId":"1","label":"1"}`)
		r.pending(agent, "write", `{"placeId":"2","label":"1"}`)
		r.pending(r.agent("b"), "write", `{"placeId":"1","label":"1"}`)
		r.cards(3)
	})
}

func TestACardGoesWithoutRunning(t *testing.T) {
	for name, test := range map[string]struct {
		end  func(r *rig, cancelWait, leave func())
		code string
	}{
		"cancelled": {func(_ *rig, cancelWait, _ func()) { cancelWait() }, "cancelled"},
		"departed":  {func(_ *rig, _, leave func()) { leave() }, "cancelled"},
		"expired":   {func(*rig, func(), func()) { time.Sleep(10 * time.Minute) }, "expired"},
		"paused":    {func(r *rig, _, _ func()) { r.set(func(v *settings.Values) { v.Paused = true }) }, "paused"},
		"forbidden": {func(r *rig, _, _ func()) { r.set(func(v *settings.Values) { v.Tools["code"] = settings.Deny }) }, "tool_denied"},
		"hub stops": {func(r *rig, _, _ func()) { r.Gate.Close() }, "expired"},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				agent, leave := r.connect(catalog.Caller{Client: "a", Face: catalog.FaceMCP})
				job := r.pending(agent, "code", `{}`)
				ctx, cancelWait := context.WithCancel(r.t.Context())
				defer cancelWait()
				go r.send(ctx, agent, "roblox_wait", `{"jobId":"`+job+`"}`)
				card := r.cards(1)[0]
				test.end(r, cancelWait, leave)
				r.cards(0)
				if r.Gate.Answer(r.window.Caller, gate.Answer{ID: card.ID, Choice: gate.Allow}) == nil {
					t.Error("a card that has gone took an answer")
				}
				reply := r.wait(r.agent("b"), job)
				r.wantCode(reply, test.code)
				if reply.Outcome != "refused" || r.Busy() {
					t.Errorf("the outcome is %s, and busy is %t", reply.Outcome, r.Busy())
				}
				r.wantRan()
			})
		})
	}
}

func TestARunningCallStopsOnPauseOrWhenItsClientLeaves(t *testing.T) {
	withRig(t, func(r *rig) {
		r.set(autonomous)
		leaver, leave := r.connect(catalog.Caller{Client: "a", Face: catalog.FaceMCP})
		stayer := r.agent("b")
		left, paused, persons := r.pending(leaver, "slow", `{}`), r.pending(stayer, "slow", `{}`), r.pending(r.window, "slow", `{}`)
		leave()
		r.wantCode(r.wait(stayer, left), "cancelled")
		r.set(func(v *settings.Values) { v.Paused = true })
		r.wantCode(r.wait(stayer, paused), "paused")
		r.release <- struct{}{}
		r.wantCode(r.wait(r.window, persons), "")
	})
}

func TestOnlyThePersonAnswersACard(t *testing.T) {
	withRig(t, func(r *rig) {
		agent := r.agent("a")
		r.pending(agent, "code", `{}`)
		card := r.cards(1)[0]
		answer := `{"id":"` + card.ID + `","choice":"allow"}`
		terminal, _ := r.connect(catalog.Caller{Client: "terminal", Face: catalog.FaceCLI, Asking: catalog.AskYes})
		r.wantCode(r.call(agent, "approvals_answer", answer), "unknown_tool")
		r.wantCode(r.call(terminal, "approvals_answer", answer), "unknown_tool")
		r.wantCode(r.call(agent, "roblox_call_tool", `{"name":"approvals_answer","arguments":`+answer+`}`), "unknown_tool")
		if r.Gate.Answer(agent.Caller, gate.Answer{ID: card.ID, Choice: gate.Allow}) == nil {
			t.Error("the agent approved its own call")
		}
		r.wantCode(r.call(r.window, "approvals_answer", `{"id":"`+card.ID+`","choice":"allowAlways"}`), "no_such_card")

		r.t.Log("while the window is open, neither --yes nor a script's loosening goes round it")
		r.pending(terminal, "code", `{}`)
		r.pending(terminal, "settings_set", `{"key":"profile","value":"autonomous"}`)
		r.cards(3)
		r.wantCode(r.call(terminal, "settings_set", `{"key":"profile","value":"observe"}`), "")
		r.wantRan()
	})
}
