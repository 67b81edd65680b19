// Package restore shows a place's history, and takes its steps back.
package restore

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/files"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/rojosync"
)

const (
	toolName = "roblox_checkpoint"
	pageSize = 100
	// entrySize is about what a row takes besides its texts.
	entrySize = 60
)

// Input is one action on a place's restore points.
type Input struct {
	place.Target
	Action string `json:"action" enum:"create,list,show,restore,remove"`
	ID     string `json:"id,omitempty" jsonschema:"A checkpointId, or last."`
	GoBack bool   `json:"goBack,omitempty" jsonschema:"Also undo every later step."`
	Path   string `json:"path,omitempty" jsonschema:"Restore only this script."`
	Force  bool   `json:"force,omitempty" jsonschema:"Overwrite later work."`
	DryRun bool   `json:"dryRun,omitempty"`
	Label  string `json:"label,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// Output has the fields of the action that was asked for.
type Output struct {
	DryRun bool `json:"dryRun,omitempty"`
	// CheckpointID is the new point: the one created, or the one that undoes a restore.
	CheckpointID string    `json:"checkpointId,omitempty"`
	Removed      string    `json:"removed,omitempty"`
	Restored     *Restored `json:"restored,omitempty"`
	// Sync says whether restored files have reached Studio.
	Sync  *rojosync.Proof `json:"sync,omitempty"`
	Total int             `json:"total,omitempty"`
	// NextOffset is absent on the last page.
	NextOffset  int     `json:"nextOffset,omitempty"`
	Checkpoints []Entry `json:"checkpoints,omitzero"`
	Checkpoint  *Detail `json:"checkpoint,omitempty"`
}

// Service offers roblox_checkpoint, and the same history to the window and the tray.
type Service struct {
	History *history.History
	Files   *files.Service
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return append(s.personOperations(), catalog.DefinePlanned(catalog.About{
		Name: toolName, Title: "Restore points", Reach: catalog.Listed, Effect: catalog.Write,
		Description: "Every write makes a restore point on disk. restore undoes that write, or returns to a point you created; " +
			"it spares later work unless forced, and can be undone too.",
		Keywords: "undo revert rollback redo history snapshot backup recover deleted diff what changed",
	}, s.plan))
}

// Run prunes the history until ctx ends.
func (s *Service) Run(ctx context.Context) { s.History.Run(ctx) }

func reading(out Output) catalog.Plan[Output] {
	return catalog.Plan[Output]{Effect: catalog.Read, Run: func(context.Context) (Output, error) { return out, nil }}
}

func (s *Service) plan(ctx context.Context, call *catalog.Call, in Input) (catalog.Plan[Output], error) {
	switch {
	case in.Action == "list":
		return reading(pageOf(s.entries(call), in.Offset)), nil
	case in.Action == "create" && in.DryRun:
		return reading(Output{DryRun: true}), nil
	case in.Action == "create":
		// It changes nothing of the user's, so it needs no approval.
		return catalog.Plan[Output]{Effect: catalog.Read, Run: func(ctx context.Context) (Output, error) {
			point, err := s.History.Mark(ctx, call, in.Label)
			return Output{CheckpointID: point.ID}, err
		}}, nil
	}
	if in.Action == "restore" && isLast(in.ID) {
		if err := checkLast(s.entries(call)); err != nil {
			return catalog.Plan[Output]{}, err
		}
	}
	if id := s.fileID(call, in.ID); id != "" {
		in.ID = id
		return s.planFiles(ctx, call, in)
	}
	t, err := s.open(call.Studio.Key(), in.ID)
	switch {
	case err != nil:
		return catalog.Plan[Output]{}, err
	case in.Action == "restore":
		return s.planRestore(ctx, call, in, t)
	case in.Action == "show":
		out, err := s.showNow(ctx, call, t, in.Offset)
		return reading(out), err
	case in.DryRun:
		return reading(Output{DryRun: true, Removed: t.point().ID}), nil
	default:
		return catalog.Plan[Output]{
			Preview: catalog.Preview{Summary: "Remove the restore point of: " + title(t.point()), Warning: "That step can then no longer be undone."},
			Run: func(context.Context) (Output, error) {
				return Output{Removed: t.point().ID}, s.History.Remove(t.point().ID)
			},
		}, nil
	}
}

// showNow first looks at the place, for a point that is compared with the present.
func (s *Service) showNow(ctx context.Context, call *catalog.Call, t timeline, offset int) (Output, error) {
	if t.point().Manual || t.point().Uncertain() {
		checked, _, err := s.History.Mirror.ForReading(ctx, call)
		if err != nil {
			return Output{}, err
		}
		t.now = checked.State.ID
	}
	return s.show(t, offset)
}

func pageOf(entries []Entry, offset int) Output {
	start := min(max(offset, 0), len(entries))
	end := min(start+pageSize, len(entries))
	out := Output{Total: len(entries), Checkpoints: entries[start:end]}
	if end < len(entries) {
		out.NextOffset = end
	}
	return out
}
