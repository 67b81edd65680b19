package dispatch_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/settings"
	"studio-sidecar/backend/wire"
)

// calls turns "write:1" into a call of write with the label 1.
func calls(names ...string) string {
	var list []string
	for _, named := range names {
		name, label, _ := strings.Cut(named, ":")
		list = append(list, fmt.Sprintf(`{"name":%q,"arguments":{"label":%q}}`, name, label))
	}
	return "[" + strings.Join(list, ",") + "]"
}

func batch(names ...string) string { return `{"calls":` + calls(names...) + `}` }

func (r *rig) wantCard(card gate.Card, tools ...string) {
	r.t.Helper()
	if !slices.EqualFunc(card.Requests, tools, func(request gate.Request, tool string) bool { return request.Tool == tool }) {
		r.t.Fatalf("the card holds %+v, want %q", card.Requests, tools)
	}
}

func (r *rig) wantStop(reply wire.Reply, code string, skipped int) {
	r.t.Helper()
	var out dispatch.BatchOutput
	must(r.t, json.Unmarshal(reply.Result, &out))
	last := out.Results[len(out.Results)-1]
	if out.OK || out.Skipped != skipped || last.Problem.Code != code || !strings.Contains(out.Note, "not a transaction") {
		r.t.Fatalf("want a stop at %s with %d skipped, got %s", code, skipped, reply.Result)
	}
}

func TestABatchHasOneCardAndARecordForEachCall(t *testing.T) {
	withRig(t, func(r *rig) {
		agent := r.agent("a")
		job := r.pending(agent, "roblox_batch", batch("read:1", "write", "read:2", "code", "permanent"))
		card := r.cards(1)[0]
		r.wantCard(card, "write", "read", "code", "permanent")
		if !slices.Equal(card.Choices, []gate.Choice{gate.Deny, gate.Allow}) {
			t.Errorf("with a permanent step, the card offers %q", card.Choices)
		}
		r.answer(card, gate.Allow)
		r.wantCode(r.wait(agent, job), "")
		r.wantRan("read1", "write", "read2", "code", "permanent")
		page, err := r.Activity.Find(r.t.Context(), activity.Query{ChangesOnly: true, Client: "a"})
		must(t, err)
		var recorded []string
		for _, record := range page.Records {
			recorded = append(recorded, record.Tool+" "+record.Decision+" "+record.Within)
		}
		if want := []string{"permanent person roblox_batch", "code person roblox_batch", "write person roblox_batch"}; !slices.Equal(recorded, want) {
			t.Errorf("recorded %q", recorded)
		}
	})
}

func TestABatchStopsAtTheFirstDenialOrFailure(t *testing.T) {
	withRig(t, func(r *rig) {
		agent := r.agent("a")
		job := r.pending(agent, "roblox_batch", batch("read:1", "write", "read:2"))
		r.answer(r.cards(1)[0], gate.Deny)
		r.wantStop(r.wait(agent, job), "denied", 1)

		r.set(func(v *settings.Values) { v.Tools["code"] = settings.Deny })
		job = r.pending(agent, "roblox_batch", batch("write:1", "code", "write:2"))
		card := r.cards(1)[0]
		r.wantCard(card, "write")
		r.answer(card, gate.Allow)
		r.wantStop(r.wait(agent, job), "tool_denied", 1)

		r.wantStop(r.call(agent, "roblox_batch", batch("nothing", "read")), "unknown_tool", 1)
		r.wantStop(r.call(agent, "roblox_batch", batch("settings_get")), "unknown_tool", 0)
		r.wantStop(r.call(agent, "roblox_batch", `{"calls":[{"name":"roblox_batch","arguments":`+batch("write")+`}]}`), "nested", 0)
		r.wantCode(r.call(agent, "roblox_batch", batch()), "bad_arguments")
		r.wantRan("read1", "write1")
	})
}

func TestAStepThatIsNoLongerWhatWasApprovedAsksAgain(t *testing.T) {
	withRig(t, func(r *rig) {
		agent := r.agent("a")
		job := r.pending(agent, "roblox_batch", batch("edit:A", "edit:B", "code"))
		r.answer(r.cards(1)[0], gate.Allow)
		second := r.cards(1)[0]
		r.wantRan("editA")
		if diff := second.Requests[0].Preview.Diffs[0]; diff.Before != "A" || diff.After != "AB" {
			t.Errorf("the second card shows %+v", diff)
		}
		r.answer(second, gate.Allow)
		r.wantCode(r.wait(agent, job), "")
		r.wantRan("editA", "editB", "code")
	})
}

func TestAnApprovalDoesNotOutlastATightening(t *testing.T) {
	withRig(t, func(r *rig) {
		agent := r.agent("a")
		job := r.pending(agent, "roblox_batch", batch("slow", "code"))
		r.answer(r.cards(1)[0], gate.Allow)
		r.wantRan("slow")
		r.set(func(v *settings.Values) { v.Profile = settings.Observe })
		r.release <- struct{}{}
		r.wantStop(r.wait(agent, job), "read_only", 0)
		r.wantRan("slow")
	})
}

func TestAScenarioIsJudgedWholeBeforeItStarts(t *testing.T) {
	withRig(t, func(r *rig) {
		agent := r.agent("a")
		scenario := func(steps ...string) string { return `{"placeId":"7","steps":` + calls(steps...) + `}` }
		r.set(autonomous)
		r.set(func(v *settings.Values) { v.Tools["code"] = settings.Deny })
		r.wantCode(r.call(agent, "scenario", scenario("write", "code")), "tool_denied")
		r.wantCode(r.call(agent, "scenario", scenario("write", "nothing")), "unknown_tool")
		r.wantCode(r.call(agent, "scenario", `{"steps":[{"name":"scenario","arguments":`+scenario("write")+`}]}`), "nested")
		r.wantCode(r.call(agent, "scenario", `{"steps":[{"name":"roblox_batch","arguments":`+batch("write")+`}]}`), "nested")
		r.wantRan()

		job := r.pending(agent, "roblox_batch", `{"calls":[{"name":"scenario","arguments":`+scenario("write", "permanent")+`}]}`)
		card := r.cards(1)[0]
		r.wantCard(card, "scenario", "write", "permanent")
		if got := card.Requests[2].Place.PlaceID; got != "7" {
			t.Errorf("a step that names no place got %q", got)
		}
		r.answer(card, gate.Allow)
		r.wantCode(r.wait(agent, job), "")
		r.wantRan("scenario", "write", "permanent")
	})
}

func TestLongerGrants(t *testing.T) {
	withRig(t, func(r *rig) {
		agent, here := r.agent("a"), `{"placeId":"1"}`
		r.pending(agent, "code", here)
		r.pending(agent, "write", here)
		r.answer(r.cards(2)[0], gate.AllowHere)
		r.cards(0)
		r.wantCode(r.call(agent, "code", `{"placeId":"1","label":"again"}`), "")

		r.t.Log("it covers no other place, client or effect, nor a tool that always asks")
		r.set(func(v *settings.Values) { v.Tools["edit"] = settings.Ask })
		r.pending(agent, "code", `{"placeId":"2"}`)
		r.pending(r.agent("b"), "write", here)
		r.pending(agent, "permanent", here)
		r.pending(agent, "edit", here)
		cards := r.cards(4)
		for i, want := range []string{"[deny allow allowHere]", "[deny allow allowHere allowAlways]", "[deny allow]", "[deny allow allowAlways]"} {
			if got := fmt.Sprint(cards[i].Choices); got != want {
				t.Errorf("card %d offers %s, want %s", i, got, want)
			}
		}
		r.answer(cards[1], gate.AllowAlways)
		r.cards(3)
		r.wantCode(r.call(r.agent("c"), "write", `{"placeId":"3"}`), "")
	})
}
