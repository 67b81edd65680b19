package change

import (
	"context"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

// application is one batch on its way into Studio.
type application struct {
	*Engine
	call       *catalog.Call
	beforeSend func(mirror.Checked) error
	// after is set when the batch's own call said which scripts it changed.
	after *mirror.After
	// made counts the steps that are in the place.
	made int
}

// Apply makes a plan's steps, in one call unless the sandbox needs multi_edit. Hold Exclusive around it.
// Unless its failure is indeterminate, the place is then as it was.
func (e *Engine) Apply(ctx context.Context, call *catalog.Call, plan *Plan, beforeSend func(mirror.Checked) error) (*mirror.After, error) {
	a := &application{Engine: e, call: call, beforeSend: beforeSend}
	err := a.run(ctx, plan.Steps)
	if err == nil || a.made == 0 {
		return a.after, err
	}
	failure := problem.From(err)
	if failure.Outcome == problem.Indeterminate {
		return nil, failure
	}
	losses, err := e.rollBack(context.WithoutCancel(ctx), call, plan.Steps[:a.made])
	if err != nil {
		return nil, problem.New(failure.Code, "%s The steps before it could not be taken back: %s", failure.Cause, problem.From(err).Cause).
			WithFix("Look at the place, and restore the checkpoint with force.").WithOutcome(problem.Indeterminate)
	}
	if len(losses) > 0 {
		failure = failure.WithFix("%s Except: %s", failure.Fix, strings.Join(losses, " "))
	}
	return nil, failure.WithOutcome(problem.Failed)
}

func (e *Engine) rollBack(ctx context.Context, call *catalog.Call, made []Step) (losses []string, _ error) {
	plan, err := e.Plan(ctx, call, Batch{Ops: Undo(made), Restoring: true})
	if err != nil {
		return nil, err
	}
	if len(plan.Conflicts) > 0 {
		return nil, problem.New(CodeChanged, "%s", strings.Join(plan.Conflicts, " "))
	}
	return plan.Losses, (&application{Engine: e, call: call}).run(ctx, plan.Steps)
}

func (a *application) run(ctx context.Context, steps []Step) error {
	// The first call carries the guard and the mirror's check, even if it has no step to make.
	for first := true; first || a.made < len(steps); first = false {
		rest := steps[a.made:]
		count := slices.IndexFunc(rest, func(step Step) bool { return step.ToolPath != "" })
		var err error
		switch {
		case count < 0:
			err = a.send(ctx, rest, first, true)
		case count > 0 || first:
			err = a.send(ctx, rest[:count], first, false)
		default:
			a.call.Report(catalog.Progress{Text: "Creating scripts", Done: int64(a.made), Total: int64(len(steps))})
			err = a.makeScript(ctx, rest[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *application) send(ctx context.Context, steps []Step, isFirst, isLast bool) error {
	ops, err := a.compact(steps)
	if err != nil {
		return problem.From(err).WithOutcome(problem.Refused)
	}
	args, release, err := a.arguments(ctx, a.call, firstProgram, ops)
	if err != nil {
		return err
	}
	defer release()
	args["isLast"] = isLast
	var reply luau.Reply
	if isFirst {
		var result mirror.Result
		result, err = a.Mirror.Run(ctx, a.call.Studio, studio.Call{Program: firstProgram, Args: args, Write: true},
			mirror.Options{BeforeSend: a.beforeSend, OnProgress: a.call.Report})
		reply = result.Reply
	} else {
		reply, err = a.Mirror.Link.Luau(ctx, a.call.Studio, studio.Call{Program: laterProgram, Args: args, Write: true})
	}
	if err == nil {
		err = expired(reply)
	}
	if err != nil {
		return err
	}
	return a.read(reply, steps)
}

func (a *application) read(reply luau.Reply, steps []Step) error {
	var answer struct {
		Failure   *failure
		Untouched bool
		Kept      int
		After     *mirror.After
	}
	// Luau writes an empty table as a list.
	if string(reply.Value) != "[]" {
		if err := reply.Decode(&answer); err != nil {
			return problem.From(err).WithOutcome(problem.Indeterminate)
		}
	}
	if answer.Failure == nil {
		a.made, a.after = a.made+len(steps), answer.After
		return nil
	}
	a.made += answer.Kept
	failure := answer.Failure.problem(steps[answer.Failure.Index].Op)
	if failure.Fix += " The place is as it was."; answer.Untouched {
		return failure
	}
	return failure.WithOutcome(problem.Failed)
}

// makeScript has Studio's own tool make an empty script. That tool wants at least one edit that changes something.
func (a *application) makeScript(ctx context.Context, step Step) error {
	_, err := a.Mirror.Link.Send(ctx, "multi_edit", map[string]any{
		"studio_id": a.call.Studio.StudioID, "datamodel_type": place.Edit, "file_path": step.ToolPath, "className": step.ClassName,
		"edits": []map[string]string{{"old_string": "", "new_string": "--"}, {"old_string": "--", "new_string": ""}},
	})
	if err == nil {
		a.made++
	} else if problem.From(err).Outcome == problem.Indeterminate {
		a.Mirror.Link.Doubt(a.call.Studio.StudioID)
	}
	return err
}

// compact makes steps small to send: a new source is a patch against the old, a run of sets names its instance once,
// and setting a property goes without saying.
func (a *application) compact(steps []Step) ([]Op, error) {
	ops := make([]Op, len(steps))
	for i, step := range steps {
		ops[i] = step.Op
		if i > 0 && step.Kind == Set && steps[i-1].Kind == Set && step.At.Route == steps[i-1].At.Route {
			ops[i].At = nil
		}
		if step.Aspect == Property {
			ops[i].Kind, ops[i].Aspect = "", ""
		}
		if ops[i].Number = 0; step.Aspect != Source {
			continue
		}
		before, after, err := a.texts(step)
		if err != nil {
			return nil, err
		}
		ops[i].Patch = Patch(before, after)
	}
	return ops, nil
}
