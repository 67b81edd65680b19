package history

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/change"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
)

const mostLosses = 50

// Write is a write under way, which holds Exclusive. Its point is stored before it is sent, so the way back
// never depends on the reply.
type Write struct {
	Point Point
	// Before is the state that the point holds.
	Before mirror.Checked
	// Changed is the scripts that the write changed, once it has finished.
	Changed []mirror.Pair

	history *History
	call    *catalog.Call
	losses  []string
}

// Begin prepares the point of a call.
func (h *History) Begin(call *catalog.Call, label string) *Write {
	point := Point{ID: call.ID, Client: call.Caller.Client, Tool: call.Tool, Label: label, Place: call.Studio}
	return &Write{Point: point, history: h, call: call}
}

// BeforeSend stores the point. It is the hook of mirror.Options.
func (w *Write) BeforeSend(checked mirror.Checked) (err error) {
	w.Before, w.Point.Time, w.Point.Before, w.Point.Losses = checked, time.Now(), checked.State.ID, w.losses
	for _, route := range checked.LeftOut {
		w.Point.Losses = append(slices.Clip(w.Point.Losses),
			fmt.Sprintf("The restore point may hold an older text of %s, which kept changing.", paths.OfRoute(route)))
	}
	if w.Point.SavedCopy == "" {
		w.Point.SavedCopy, err = w.history.copySavedFile(w.call.Studio)
	}
	if err == nil {
		err = w.history.put(w.Point)
	}
	if err != nil {
		return problem.Refuse("no_restore_point", "Nothing ran, because no restore point could be stored: %v.", err).
			WithFix("Free some disk space, then call again.")
	}
	return nil
}

// Drop takes away the point of a write that changed nothing.
func (w *Write) Drop() {
	if w.Point.Before != "" {
		w.logged(w.history.put(Point{ID: w.Point.ID, Removed: true}))
	}
}

// Fail ends a write that did not succeed. If it may have run, its point stays, and the problem names it.
func (w *Write) Fail(err error) error {
	failure := problem.From(err)
	if failure.Outcome != problem.Indeterminate || w.Point.Before == "" {
		w.Drop()
		return failure
	}
	w.history.bus.Publish(Topic, nil)
	return failure.WithDetails(map[string]string{"checkpointId": w.Point.ID})
}

// Finish records what the write changed. after is the word of the write's own call, if it gave any.
// A failure here leaves the point uncertain, and does not fail the write.
func (w *Write) Finish(ctx context.Context, after *mirror.After) {
	h := w.history
	state, err := h.Mirror.Follow(context.WithoutCancel(ctx), w.call, w.Before, after)
	if err == nil && state.ID != w.Before.State.ID {
		w.Changed, err = h.Mirror.Compare(w.Before.State, state)
		w.Changed = slices.DeleteFunc(w.Changed, func(pair mirror.Pair) bool { return !pair.Changed })
	}
	if err == nil {
		if after == nil {
			after = &mirror.After{}
		}
		w.Point.After, w.Point.Losses = state.ID, append(w.Point.Losses, beyondScripts(*after)...)
		if w.Point.Summary == "" {
			w.Point.Summary = summarise(w.Changed, *after)
		}
		err = h.put(w.Point)
	}
	w.logged(err)
	if err != nil || w.Point.Summary != "" || w.Point.SavedCopy != "" {
		h.bus.Publish(Topic, nil)
	}
}

func (w *Write) logged(err error) {
	if err != nil {
		slog.Warn("restore point not completed", "id", w.Point.ID, "error", err)
	}
}

// Around makes a restore point for a write that is not our Luau, such as Studio's multi_edit. Hold Exclusive.
// It checks the place, stores the point, calls send, and records what changed.
func (h *History) Around(ctx context.Context, call *catalog.Call, label string, send func(before mirror.Checked) error) (*Write, error) {
	w := h.Begin(call, label)
	checked, err := h.Mirror.Current(ctx, call)
	if err == nil {
		err = w.BeforeSend(checked)
	}
	if err != nil {
		return w, problem.From(err).WithOutcome(problem.Refused)
	}
	// A tool that reports a failure may have done part of its work.
	if err = send(checked); err != nil && problem.From(err).Outcome != problem.Failed {
		return w, w.Fail(err)
	}
	w.Finish(ctx, nil)
	return w, err
}

// Batch describes a planned batch for the timeline.
type Batch struct {
	Label, Summary string
	Undoes         []string
}

// Commit applies a plan, with a restore point that holds its inverse, and returns the point's id.
// A plan with no steps needs none.
func (h *History) Commit(ctx context.Context, call *catalog.Call, plan *change.Plan, batch Batch) (string, error) {
	if len(plan.Steps) == 0 {
		return "", nil
	}
	release, err := h.Mirror.Link.Exclusive(ctx, call.Studio)
	if err != nil {
		return "", err
	}
	defer release()
	w := h.Begin(call, batch.Label)
	w.Point.Summary, w.Point.Undoes = batch.Summary, batch.Undoes
	if batch.Undoes == nil {
		w.losses = change.Shorten(plan.Losses, mostLosses)
	}
	if w.Point.Record, err = h.storeRecord(plan); err != nil {
		return "", problem.From(err).WithOutcome(problem.Refused)
	}
	after, err := h.Engine.Apply(ctx, call, plan, w.BeforeSend)
	if err != nil {
		return "", w.Fail(err)
	}
	w.Finish(ctx, after)
	return w.Point.ID, nil
}

// Mark makes a point of the place's scripts as they are.
func (h *History) Mark(ctx context.Context, call *catalog.Call, label string) (Point, error) {
	checked, err := h.Mirror.Current(ctx, call)
	if err != nil {
		return Point{}, err
	}
	w := h.Begin(call, label)
	w.Point.Manual, w.Point.After = true, checked.State.ID
	w.Point.Summary = "Kept " + change.Count(len(checked.State.Scripts()), "script")
	defer h.bus.Publish(Topic, nil)
	err = w.BeforeSend(checked)
	return w.Point, err
}
