package dispatch

import (
	"context"
	"encoding/json"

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
type CallInput struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// Operations implements catalog.Service. These tools stand for other calls, so the dispatcher serves them itself.
func (d *Dispatcher) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: wire.WaitTool, Title: "Wait for a pending call", Reach: catalog.Listed, Effect: catalog.Read,
			Description: `Follow a call that answered status "pending". Returns its result, or "pending" again after 40 s.`,
			Keywords:    "job poll resume continue",
		}, notNested[WaitInput]),
		catalog.Define(catalog.About{
			Name: CallTool, Title: "Call any tool", Reach: catalog.Listed, Effect: catalog.Permanent,
			Description: "Call a tool found with roblox_search_tools. It is checked and approved as if called directly.",
		}, notNested[CallInput]),
	}
}

func notNested[In any](_ context.Context, call *catalog.Call, _ In) (catalog.None, error) {
	return catalog.None{}, problem.Refuse("nested", "%s cannot be used inside another call.", call.Tool).WithFix("Call it directly.")
}

// unwrap returns the call that roblox_call_tool stands for, or the request as it is.
func (d *Dispatcher) unwrap(caller catalog.Caller, request wire.Request) (wire.Request, error) {
	for request.Name == CallTool {
		in, err := decodeWrapper[CallInput](d, caller, request)
		if err != nil {
			return request, err
		}
		if op, found := d.Catalog.Find(in.Name); found && !op.IsTool() {
			return request, unknownTool(in.Name)
		}
		request.Name, request.Arguments = in.Name, in.Arguments
	}
	return request, nil
}

func (d *Dispatcher) resume(caller catalog.Caller, request wire.Request) (*job, error) {
	in, err := decodeWrapper[WaitInput](d, catalog.Caller{}, request)
	if err != nil {
		return nil, err
	}
	j := d.jobs.find(in.JobID)
	if j == nil {
		return nil, problem.New("unknown_job", "There is no job %q: results are kept for an hour, and not across a restart of Studio Sidecar.", in.JobID).
			WithFix("Check what the call changed before making it again.").WithOutcome(problem.Indeterminate)
	}
	if request.Answer != nil {
		// If the card has gone meanwhile, the job's own reply says why.
		_ = d.Gate.Answer(caller, *request.Answer)
	}
	return j, nil
}

func decodeWrapper[In any](d *Dispatcher, caller catalog.Caller, request wire.Request) (in In, err error) {
	if err := d.Gate.Check(caller, gate.Request{Tool: request.Name, Effect: catalog.Read}); err != nil {
		return in, err
	}
	op, _ := d.Catalog.Find(request.Name)
	decoded, err := op.Decode(request.Arguments)
	in, _ = decoded.(In)
	return in, err
}
