package dispatch

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/wire"
)

// CallTool calls any other tool by name.
const CallTool = "roblox_call_tool"

// WaitInput names a pending call.
type WaitInput struct {
	JobID string `json:"jobId"`
}

// CallInput names a tool and its arguments.
type CallInput = catalog.ToolCall

// Operations implements catalog.Service. These tools stand for other calls, so the dispatcher serves them itself.
func (d *Dispatcher) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(callAbout(), notNested[CallInput]),
		batchOperation(),
		catalog.Define(catalog.About{
			Name: wire.WaitTool, Title: "Wait for a pending call", Reach: catalog.Listed, Effect: catalog.Read,
			Description: `Follow a call that answered status "pending". Returns its result, or "pending" again after 40 s.`,
			Keywords:    "job poll resume continue",
		}, notNested[WaitInput]),
	}
}

func callAbout() catalog.About {
	return catalog.About{
		Name: CallTool, Title: "Call a tool by name", Reach: catalog.Listed, Effect: catalog.Permanent,
		Description: "Call a tool found with roblox_search_tools. It is checked and approved as if called directly.",
	}
}

func notNested[In any](_ context.Context, call *catalog.Call, _ In) (catalog.None, error) {
	return catalog.None{}, nested(call.Tool)
}

func nested(tool string) error {
	return problem.Refuse("nested", "%s cannot be used inside another call.", tool).WithFix("Call it directly.")
}

// unwrap returns the call that roblox_call_tool stands for, or the call as it is.
func (d *Dispatcher) unwrap(caller catalog.Caller, call catalog.ToolCall) (catalog.ToolCall, error) {
	for call.Name == CallTool {
		if err := d.Gate.Check(caller, gate.Reading(callAbout())); err != nil {
			return call, err
		}
		inner, err := decodeOwn[CallInput](d, call)
		if err != nil {
			return call, err
		}
		call = inner
	}
	return call, nil
}

// resume finds a pending call. No rule applies: without it, an approved call could never be finished.
func (d *Dispatcher) resume(caller catalog.Caller, call catalog.ToolCall, answer *gate.Answer) (*job, error) {
	in, err := decodeOwn[WaitInput](d, call)
	if err != nil {
		return nil, err
	}
	j := d.jobs.find(in.JobID)
	if j == nil {
		return nil, problem.New("unknown_job", "There is no job %q: results are kept for an hour, and not across a restart of Studio Sidecar.", in.JobID).
			WithFix("If it was waiting for approval, nothing ran. Otherwise check what it changed before making it again.").WithOutcome(problem.Indeterminate)
	}
	if answer != nil && caller.Connection == j.connection {
		j.answered(answer.ID)
		// If the card has gone meanwhile, the job's own reply says why.
		_ = d.Gate.Answer(caller, *answer)
	}
	return j, nil
}

func decodeOwn[In any](d *Dispatcher, call catalog.ToolCall) (in In, err error) {
	op, _ := d.Tools.Ours(call.Name)
	decoded, err := op.Decode(call.Arguments)
	in, _ = decoded.(In)
	return in, err
}
