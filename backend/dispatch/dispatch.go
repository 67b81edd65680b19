// Package dispatch takes every call the same way:
// decode, resolve the target, preview, gate, record the intent, run, record the outcome, reply.
package dispatch

import (
	"context"
	"time"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/wire"
)

// Resolver finds the one Studio that a call means.
type Resolver interface {
	// Resolve may fall back on the sole open Studio only when forRead is set.
	Resolve(ctx context.Context, caller catalog.Caller, target place.Target, forRead bool) (place.Studio, error)
}

// Finder looks an operation up by name.
type Finder interface {
	// Ours returns one of Studio Sidecar's own.
	Ours(name string) (catalog.Operation, bool)
	// Find may also ask Studio for its tools.
	Find(ctx context.Context, name string) (catalog.Operation, bool, error)
}

// Dispatcher runs calls.
type Dispatcher struct {
	Tools    Finder
	Resolver Resolver
	// Bind adds the limits of the project that a caller works in.
	Bind     func(catalog.Caller) catalog.Caller
	Gate     *gate.Gate
	Activity *activity.Log
	Results  *results.Service
	// Explain, when set, adds to a call's error what its handler cannot know.
	Explain func(context.Context, *catalog.Call, error) error

	jobs jobs
}

// replyDeadline stays clear of the 45 s that we promise, and of clients' own timeouts.
const replyDeadline = 40 * time.Second

// Call answers within the reply deadline: with the result, or with a job to wait for.
func (d *Dispatcher) Call(ctx context.Context, from connections.Connection, request wire.Request, onProgress func(catalog.Progress)) wire.Reply {
	deadline := time.After(replyDeadline)
	if op, found := d.Tools.Ours(request.Name); !found || op.IsTool() {
		from.Caller.Roots = request.Roots
		from.Caller = d.Bind(from.Caller)
	}
	order := order{ToolCall: catalog.ToolCall{Name: request.Name, Arguments: request.Arguments}}
	// A wrapper that cannot be unwrapped fails again on the usual way, where that is recorded.
	inner, _ := d.unwrap(from.Caller, order.ToolCall)
	if inner.Name != wire.WaitTool {
		running := d.jobs.start(ctx, from, inner, func(ctx context.Context, j *job) wire.Reply {
			return (&trip{Dispatcher: d, from: from, job: j}).perform(ctx, order, nil)
		})
		return d.jobs.await(ctx, running, from.Caller, deadline, onProgress)
	}
	running, err := d.resume(from.Caller, inner, request.Answer)
	if err != nil {
		return wire.Failure(err)
	}
	return d.jobs.await(ctx, running, from.Caller, deadline, onProgress)
}

// Busy reports whether a call is running.
func (d *Dispatcher) Busy() bool { return d.jobs.busy() }
