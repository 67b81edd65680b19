package restore

import (
	"context"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/change"
	"studio-sidecar/backend/files"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
)

// entries is the place's timeline, with the file transactions of the projects that claim it.
func (s *Service) entries(call *catalog.Call) []Entry {
	entries := entriesOf(s.History.Points(call.Studio.Key()))
	owners, inProject := s.Files.Projects.Context(call)
	if !inProject {
		return entries
	}
	// A damaged record is reported when it is asked for by its id.
	points, _ := s.Files.Points.List("")
	for _, point := range points {
		claims := func(mapping ownership.Mapping) bool {
			return mapping.Project != nil && mapping.Project.Dir == point.Project
		}
		if point.Project == call.Caller.Binding.Dir || slices.ContainsFunc(owners, claims) {
			entries = append(entries, fileEntry(point))
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Time.Compare(a.Time) })
	return entries
}

func fileEntry(point files.Point) Entry {
	return Entry{
		ID: point.ID, Time: point.Time, Client: point.Client, Tool: point.Tool, Label: point.Label,
		Summary: "Changed " + change.Count(len(point.Files), "file") + " on disk", Undoable: !point.Undone, Undone: point.Undone,
		open: !point.Undone && point.Undoes == "",
	}
}

// fileID returns the file transaction that an id means, or "".
func (s *Service) fileID(call *catalog.Call, id string) string {
	if id = strings.TrimSpace(id); isLast(id) {
		entries := s.entries(call)
		if i := slices.IndexFunc(entries, func(entry Entry) bool { return entry.open }); i >= 0 {
			id = entries[i].ID
		}
	}
	if !files.IsPoint(id) {
		return ""
	}
	return id
}

func (s *Service) planFiles(ctx context.Context, call *catalog.Call, in Input) (planned catalog.Plan[Output], err error) {
	point, _, err := s.Files.Find(call, in.ID)
	switch {
	case err != nil:
		return planned, err
	case in.Action == "show":
		out, err := s.showFiles(point, in.Offset)
		return reading(out), err
	case in.Action == "remove" && in.DryRun:
		return reading(Output{DryRun: true, Removed: point.ID}), nil
	case in.Action == "remove":
		planned.Preview = catalog.Preview{Summary: "Remove the restore point of: " + point.Label, Warning: "That step can then no longer be undone."}
		planned.Run = func(context.Context) (Output, error) { return Output{Removed: point.ID}, s.Files.Points.Remove(point) }
		return planned, nil
	case in.GoBack || in.Path != "":
		return planned, problem.Refuse("bad_arguments", "A change to files is undone whole, and by itself.").WithFix("Leave goBack and path out.")
	}
	undo, err := s.Files.PlanRestore(ctx, call, files.RestoreInput{ID: in.ID, Force: in.Force, DryRun: in.DryRun})
	planned.Effect, planned.Preview = undo.Effect, undo.Preview
	planned.Run = func(ctx context.Context) (Output, error) {
		done, err := undo.Run(ctx)
		restored := &Restored{Complete: true, Changes: len(done.Files), Undone: []string{point.ID}}
		if undo.Preview.Warning != "" {
			restored.Overwritten = []string{undo.Preview.Warning}
		}
		return Output{DryRun: in.DryRun, CheckpointID: done.CheckpointID, Restored: restored, Sync: done.Sync}, err
	}
	return planned, err
}

func (s *Service) showFiles(point files.Point, offset int) (Output, error) {
	detail := &Detail{Entry: fileEntry(point), Scripts: []ScriptChange{}}
	out, room := Output{Checkpoint: detail, Total: len(point.Files)}, results.PageSize
	for i := max(offset, 0); i < len(point.Files); i++ {
		file := point.Files[i]
		texts, err := s.Files.Points.Diff(point, file)
		if err != nil {
			return out, err
		}
		shown := ScriptChange{Path: file.Path, Change: "changed", Diff: change.Diff(texts.Before, texts.After)}
		if file.Before == "" {
			shown.Change = "created"
		} else if file.After == "" {
			shown.Change = "deleted"
		}
		if len(shown.Diff) > results.PageSize {
			shown.Diff = string(results.Start([]byte(shown.Diff), results.PageSize)) + "\n… The rest of this diff is left out."
		}
		if room -= len(shown.Diff) + len(shown.Path) + entrySize; room < 0 && len(detail.Scripts) > 0 {
			out.NextOffset = i
			break
		}
		detail.Scripts = append(detail.Scripts, shown)
	}
	return out, nil
}
