package dispatch

import (
	"context"
	"crypto/rand"
	"log/slog"
	"runtime/debug"
	"time"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/wire"
)

// trip is one request, with all the calls that are made as part of it.
type trip struct {
	*Dispatcher
	from connections.Connection
	job  *job
}

// order is a call to be made.
type order struct {
	catalog.ToolCall
	// within is the call that this one is a part of.
	within *attempt
	// approved is what the person has agreed to for this call, on a card that it shared.
	approved approval
}

// attempt is one call on its way through.
type attempt struct {
	*trip
	order   order
	call    *catalog.Call
	plan    catalog.Plan[any]
	record  activity.Record
	private bool
	// requests are what the gate judges: the call, and any wrapper and steps.
	requests []gate.Request
}

// perform takes a call all the way. If it needs a card, those that follow it in a batch share that.
func (t *trip) perform(ctx context.Context, o order, following []*step) wire.Reply {
	a := t.attempt(o)
	reply := replyOf(func() (_ any, err error) {
		if t.Explain != nil {
			defer func() { err = t.Explain(ctx, a.call, err) }()
		}
		if err := a.prepare(ctx); err != nil {
			return nil, err
		}
		if err := a.pass(ctx, following); err != nil {
			return nil, err
		}
		return a.run(ctx)
	})
	a.conclude(reply)
	return reply
}

func (t *trip) attempt(o order) *attempt {
	caller := t.from.Caller
	a := &attempt{trip: t, order: o}
	a.call = &catalog.Call{ID: rand.Text(), Tool: o.Name, Caller: caller, OnProgress: t.job.report, Host: a}
	a.record = activity.Record{ID: a.call.ID, Time: time.Now(), Client: caller.Client, Face: caller.Face, Tool: o.Name}
	if o.within != nil {
		a.record.Within = o.within.call.Tool
	}
	return a
}

// prepare decodes, resolves and previews. It changes nothing, so its failures are refusals.
func (a *attempt) prepare(ctx context.Context) (err error) {
	defer func() {
		if err != nil && a.record.Effect != catalog.Read {
			err = problem.From(err).WithOutcome(problem.Refused)
		}
	}()
	op, in, err := a.decode(ctx)
	if err != nil {
		return err
	}
	targeted, hasTarget := in.(place.Targeted)
	if caller := a.call.Caller; caller.Binding.Fault != nil && (hasTarget || caller.ReadOnly && op.Effect != catalog.Read) {
		return caller.Binding.Fault
	}
	if hasTarget {
		if err := a.resolve(ctx, targeted.PlaceTarget(), op.Effect == catalog.Read); err != nil {
			return err
		}
	}
	if a.plan, err = op.Plan(ctx, a.call, in); err != nil {
		return err
	}
	a.record.Effect, a.record.Summary = a.plan.Effect, a.plan.Preview.Summary
	a.requests = append(a.requests, gate.Request{Tool: op.Name, Effect: a.plan.Effect, Place: a.record.Place, Preview: a.plan.Preview, Off: op.Off})
	for _, planned := range a.steps() {
		a.requests = append(a.requests, planned.previewed...)
	}
	return nil
}

func (a *attempt) decode(ctx context.Context) (op catalog.Operation, in any, err error) {
	caller := a.call.Caller
	inner, err := a.unwrap(caller, a.order.ToolCall)
	if err != nil {
		return op, nil, err
	}
	a.call.Tool, a.record.Tool = inner.Name, inner.Name
	wrapped := inner.Name != a.order.Name
	op, found, err := a.Tools.Find(ctx, inner.Name)
	if err != nil {
		return op, nil, err
	}
	if !found || (!op.IsTool() && (wrapped || a.order.within != nil || !offered(op, caller))) {
		return op, nil, unknownTool(inner.Name)
	}
	a.private = op.Reach == catalog.Internal
	a.record.Effect, a.record.Summary = op.Effect, op.Title
	if !op.Secret {
		a.record.Arguments = string(inner.Arguments)
	}
	if wrapped {
		if wrapper := gate.Reading(callAbout()); a.Gate.Asks(caller, wrapper) {
			a.requests = append(a.requests, wrapper)
		}
	}
	// A tool that is off altogether gets no preview either.
	if err := a.Gate.Check(caller, gate.Reading(op.About)); err != nil {
		return op, nil, err
	}
	in, err = op.Decode(inner.Arguments)
	return op, in, err
}

// offered reports whether a caller may use an operation that is no tool.
func offered(op catalog.Operation, caller catalog.Caller) bool {
	return caller.IsPerson() || op.Reach == catalog.Internal || (op.Reach == catalog.Person && caller.Face == catalog.FaceCLI)
}

func unknownTool(name string) error {
	return problem.Refuse("unknown_tool", "There is no tool named %.100q.", name).WithFix("Find the right name with roblox_search_tools.")
}

func (a *attempt) resolve(ctx context.Context, target place.Target, forRead bool) (err error) {
	if outer := a.order.within; outer != nil && target == (place.Target{}) {
		target.StudioID = outer.call.Studio.StudioID
		if outer.call.Studio.PlaceID.Published() {
			target.PlaceID = outer.call.Studio.PlaceID
		}
	}
	if a.call.Studio, err = a.Resolver.Resolve(ctx, a.call.Caller, target, forRead); err == nil {
		a.record.Place = &a.call.Studio
	}
	return err
}

func (a *attempt) run(ctx context.Context) (any, error) {
	if ctx.Err() != nil {
		return nil, problem.Refuse("cancelled", "The call was cancelled before it ran.")
	}
	if a.plan.Effect == catalog.Read {
		a.call.Report(catalog.Progress{Text: a.plan.Preview.Summary})
		return a.plan.Run(ctx)
	}
	ctx, release := a.Gate.UntilPaused(ctx, a.call.Caller, a.plan.Effect)
	defer release()
	if err := a.Activity.Append(a.record); err != nil {
		return nil, problem.Refuse("unrecorded", "Nothing ran, because %v.", err).WithFix("Free some disk space, then call again.")
	}
	a.call.Report(catalog.Progress{Text: a.plan.Preview.Summary})
	out, err := a.plan.Run(ctx)
	return out, gate.BlamePause(ctx, err)
}

// conclude records the outcome.
func (a *attempt) conclude(reply wire.Reply) {
	// The window and tray read all the time, and would bury what agents did.
	if a.private || (a.record.Effect == catalog.Read && a.call.Caller.IsPerson()) {
		return
	}
	a.record.Outcome, a.record.Millis = reply.Outcome, time.Since(a.record.Time).Milliseconds()
	if reply.Problem != nil {
		a.record.Code, a.record.Cause = reply.Problem.Code, reply.Problem.Cause
	}
	if err := a.Activity.Append(a.record); err != nil {
		slog.Error("outcome not recorded", "tool", a.call.Tool, "error", err)
	}
}

func replyOf(work func() (any, error)) (reply wire.Reply) {
	// One faulty handler must not cost every client its connection.
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("handler panicked", "fault", fault, "stack", string(debug.Stack()))
			reply = wire.Failure(problem.New("internal", "Studio Sidecar met a fault of its own: %v.", fault).
				WithFix("Check what the call changed, and report this with hub.log.").WithOutcome(problem.Indeterminate))
		}
	}()
	out, err := work()
	if err != nil {
		return wire.Failure(err)
	}
	reply.Outcome = problem.Applied
	if judged, ok := out.(catalog.Judged); ok {
		reply.Outcome = judged.Outcome()
	}
	if illustrated, ok := out.(catalog.Illustrated); ok {
		reply.Images = illustrated.Images()
	}
	if verbatim, ok := out.(catalog.Verbatim); ok {
		reply.Texts = append([]string{}, verbatim.Texts()...)
	}
	if reply.Result, err = wire.Encode(out); err != nil {
		return wire.Failure(err)
	}
	return reply
}
