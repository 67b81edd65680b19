// Package dispatch takes every call the same way:
// decode, resolve the target, preview, gate, record the intent, run, record the outcome, reply.
package dispatch

import (
	"context"
	"crypto/rand"
	"encoding/json"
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

// Resolver finds the one Studio that a call means.
type Resolver interface {
	// Resolve may fall back on the sole open Studio only when forRead is set.
	Resolve(ctx context.Context, caller catalog.Caller, target place.Target, forRead bool) (place.Studio, error)
}

// Dispatcher runs calls.
type Dispatcher struct {
	Catalog  catalog.Catalog
	Resolver Resolver
	// Bind adds the limits of the project that a caller works in.
	Bind     func(catalog.Caller) catalog.Caller
	Gate     *gate.Gate
	Activity *activity.Log

	jobs jobs
}

// step is one call on its way through.
type step struct {
	call    *catalog.Call
	plan    catalog.Plan[any]
	request gate.Request
	record  activity.Record
}

// Call answers within the reply deadline: with the result, or with a job to wait for.
func (d *Dispatcher) Call(ctx context.Context, from connections.Connection, request wire.Request, onProgress func(catalog.Progress)) wire.Reply {
	if op, found := d.Catalog.Find(request.Name); d.Bind != nil && (!found || op.IsTool()) {
		from.Caller.Roots = request.Roots
		from.Caller = d.Bind(from.Caller)
	}
	request, err := d.unwrap(from.Caller, request)
	if err != nil {
		return wire.Failure(err)
	}
	var running *job
	if request.Name == wire.WaitTool {
		running, err = d.resume(from.Caller, request)
	} else {
		running = d.jobs.start(ctx, from.Caller.Connection, request, func(ctx context.Context, j *job) wire.Reply {
			return d.perform(ctx, from, request, j)
		})
	}
	if err != nil {
		return wire.Failure(err)
	}
	return d.jobs.await(ctx, running, onProgress)
}

func (d *Dispatcher) perform(ctx context.Context, from connections.Connection, request wire.Request, j *job) wire.Reply {
	s := newStep(from.Caller, request, j.report)
	return d.conclude(s, func() (any, error) {
		if err := d.prepare(ctx, s, request.Arguments); err != nil {
			return nil, err
		}
		decision, err := d.Gate.Pass(ctx, from, []gate.Request{s.request}, j.waitForCard)
		if err != nil {
			return nil, err
		}
		return d.run(ctx, s, decision)
	})
}

func newStep(caller catalog.Caller, request wire.Request, onProgress func(catalog.Progress)) *step {
	call := &catalog.Call{ID: rand.Text(), Tool: request.Name, Caller: caller, OnProgress: onProgress}
	record := activity.Record{ID: call.ID, Time: time.Now(), Client: caller.Client, Face: caller.Face, Tool: request.Name}
	return &step{call: call, record: record}
}

// prepare decodes, resolves and previews. It changes nothing, so its failures are refusals.
func (d *Dispatcher) prepare(ctx context.Context, s *step, arguments json.RawMessage) (err error) {
	defer func() {
		if err != nil && s.record.Effect != catalog.Read {
			err = problem.From(err).WithOutcome(problem.Refused)
		}
	}()
	op, err := d.find(s.call.Caller, s.call.Tool)
	if err != nil {
		return err
	}
	s.record.Effect = op.Effect
	if !op.Secret {
		s.record.Arguments = string(arguments)
	}
	// A tool that is off altogether gets no preview either.
	if err := d.Gate.Check(s.call.Caller, gate.Request{Tool: op.Name, Effect: catalog.Read}); err != nil {
		return err
	}
	in, err := op.Decode(arguments)
	if err != nil {
		return err
	}
	targeted, hasTarget := in.(place.Targeted)
	if caller := s.call.Caller; caller.Binding.Fault != nil && (hasTarget || caller.ReadOnly && op.Effect != catalog.Read) {
		return caller.Binding.Fault
	}
	if hasTarget {
		if s.call.Studio, err = d.Resolver.Resolve(ctx, s.call.Caller, targeted.PlaceTarget(), op.Effect == catalog.Read); err != nil {
			return err
		}
		s.record.Place = &s.call.Studio
	}
	if s.plan, err = op.Plan(ctx, s.call, in); err != nil {
		return err
	}
	s.record.Effect, s.record.Summary = s.plan.Effect, s.plan.Preview.Summary
	s.request = gate.Request{Tool: op.Name, Effect: s.plan.Effect, Place: s.record.Place, Preview: s.plan.Preview}
	return nil
}

func (d *Dispatcher) find(caller catalog.Caller, name string) (catalog.Operation, error) {
	op, found := d.Catalog.Find(name)
	offered := op.IsTool() || caller.IsPerson() || (op.Reach == catalog.Person && caller.Face == catalog.FaceCLI)
	if !found || !offered {
		return op, unknownTool(name)
	}
	return op, nil
}

func unknownTool(name string) error {
	return problem.Refuse("unknown_tool", "There is no tool named %q.", name).WithFix("Find the right name with roblox_search_tools.")
}

func (d *Dispatcher) run(ctx context.Context, s *step, decision gate.Decision) (any, error) {
	s.record.Decision = string(decision)
	if ctx.Err() != nil {
		return nil, problem.Refuse("cancelled", "The call was cancelled before it ran.")
	}
	if s.plan.Effect != catalog.Read {
		if err := d.Activity.Append(s.record); err != nil {
			return nil, problem.Refuse("unrecorded", "Nothing ran, because %v.", err).WithFix("Free some disk space, then call again.")
		}
	}
	s.call.Report(catalog.Progress{Text: s.plan.Preview.Summary})
	return s.plan.Run(ctx)
}

// conclude turns the work's result into a reply and records the outcome.
func (d *Dispatcher) conclude(s *step, work func() (any, error)) wire.Reply {
	reply := replyOf(work)
	// The window and tray read all the time, and would bury what agents did.
	if s.record.Effect == catalog.Read && s.call.Caller.IsPerson() {
		return reply
	}
	s.record.Outcome, s.record.Millis = reply.Outcome, time.Since(s.record.Time).Milliseconds()
	if reply.Problem != nil {
		s.record.Code, s.record.Cause = reply.Problem.Code, reply.Problem.Cause
	}
	if err := d.Activity.Append(s.record); err != nil {
		slog.Error("outcome not recorded", "tool", s.call.Tool, "error", err)
	}
	return reply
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
	if reply.Result, err = wire.Encode(out); err != nil {
		return wire.Failure(err)
	}
	return reply
}

// Busy reports whether a call is running.
func (d *Dispatcher) Busy() bool { return d.jobs.busy() }
