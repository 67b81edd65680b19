// Package edit changes the text of many scripts at once, all or nothing.
package edit

import (
	"context"
	"fmt"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/change"
	"studio-sidecar/backend/files"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/rojosync"
)

// Input is edits to scripts.
type Input struct {
	place.Target
	Scripts []Script `json:"scripts"`
	DryRun  bool     `json:"dryRun,omitempty"`
	Label   string   `json:"label,omitempty"`
}

// Script is what to do to one script.
type Script struct {
	Path         string  `json:"path"`
	Edits        []Edit  `json:"edits,omitempty"`
	Source       *string `json:"source,omitempty" jsonschema:"The whole text."`
	ClassName    string  `json:"className,omitempty" enum:"Script,LocalScript,ModuleScript" jsonschema:"Create it if missing."`
	ExpectedHash string  `json:"expectedHash,omitempty"`
}

// Result is what became of one script.
type Result struct {
	Path string `json:"path"`
	// File is where the edit was made, for a script that Rojo owns.
	File string `json:"file,omitempty"`
	// Status is created, wrote or unchanged.
	Status string `json:"status"`
	// Hash is of the text that was read back.
	Hash string `json:"hash"`
	Diff string `json:"diff,omitempty"`
}

// Output says what the edits did, or for a dry run would do.
type Output struct {
	DryRun bool `json:"dryRun,omitempty"`
	// CheckpointID is absent when nothing changed.
	CheckpointID string   `json:"checkpointId,omitempty"`
	Notes        []string `json:"notes,omitempty"`
	// Sync says whether edits to files have reached Studio.
	Sync    *rojosync.Proof `json:"sync,omitempty"`
	Scripts []Result        `json:"scripts"`
}

// Service offers roblox_edit_scripts.
type Service struct {
	History *history.History
	Files   *files.Service
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.DefinePlanned(catalog.About{
		Name: "roblox_edit_scripts", Title: "Edit scripts", Reach: catalog.Listed, Effect: catalog.Write,
		Description: "Edit or create many scripts, all or nothing, with a syntax check and a restore point. " +
			"An edit is {old,new} (unique unless all), {startLine,endLine,new} (no new deletes) or {afterLine,new}. Line numbers are as you read them.",
		Keywords: "write replace modify change fix refactor insert delete lines source code create new script module",
	}, s.plan)}
}

func (s *Service) plan(ctx context.Context, call *catalog.Call, in Input) (planned catalog.Plan[Output], err error) {
	checked, err := s.History.Mirror.Current(ctx, call)
	if err != nil {
		return planned, err
	}
	index := paths.NewIndex(checked.State)
	onDisk, err := s.fileEdits(call, index, in.Scripts)
	if err != nil {
		return planned, err
	}
	if onDisk != nil {
		return s.planOnDisk(ctx, call, in, onDisk)
	}
	rewrites, err := s.rewriteAll(index, in.Scripts)
	if err != nil {
		return planned, err
	}
	plan, err := s.planInStudio(ctx, call, rewrites)
	if err != nil {
		return planned, err
	}
	out := report(rewrites, plan)
	if out.DryRun = in.DryRun; in.DryRun || len(plan.Steps) == 0 {
		return catalog.Plan[Output]{Effect: catalog.Read, Run: func(context.Context) (Output, error) { return out, nil }}, nil
	}
	planned.Preview = preview(rewrites)
	planned.Run = func(ctx context.Context) (_ Output, err error) {
		out.CheckpointID, err = s.History.Commit(ctx, call, plan, history.Batch{Label: in.Label, Summary: planned.Preview.Summary})
		return out, err
	}
	return planned, nil
}

// planInStudio tries the rewrites, and has Studio compile them. A script that was broken may stay so.
func (s *Service) planInStudio(ctx context.Context, call *catalog.Call, rewrites []rewrite) (*change.Plan, error) {
	batch := change.Batch{Sources: map[string][]byte{}}
	for i, r := range rewrites {
		if r.status() != statusUnchanged {
			batch.Ops, batch.Sources[r.hash()] = append(batch.Ops, r.ops(i+1)...), []byte(r.after)
		}
	}
	if len(batch.Ops) == 0 {
		return &change.Plan{}, nil
	}
	plan, err := s.History.Engine.Plan(ctx, call, batch)
	if err != nil {
		return nil, err
	}
	var broken []string
	for _, fault := range plan.Syntax {
		sentence := fmt.Sprintf("%s, %s.", fault.Path, strings.Replace(string(fault.Message), "line:", "line ", 1))
		if fault.WasBroken {
			plan.Notes = append(plan.Notes, "There is still a syntax error in "+sentence)
		} else {
			broken = append(broken, sentence)
		}
	}
	if len(broken) > 0 {
		return nil, problem.Refuse("syntax_error", "Nothing was written, because there would be a syntax error in %s", strings.Join(change.Shorten(broken, 20), " ")).
			WithFix("Line numbers are of the edited text.")
	}
	return plan, nil
}

func preview(rewrites []rewrite) (preview catalog.Preview) {
	for _, r := range rewrites {
		if r.status() == statusUnchanged {
			continue
		}
		preview.Diffs = append(preview.Diffs, catalog.Diff{Path: r.path, Before: r.before, After: r.after})
		if preview.Summary = "Edit " + r.name; r.status() == statusCreated {
			preview.Summary = "Create " + r.name
			preview.Facts = append(preview.Facts, catalog.Fact{Label: "New " + r.className, Value: r.path})
		}
	}
	if len(preview.Diffs) > 1 {
		preview.Summary = "Edit " + change.Count(len(preview.Diffs), "script")
	}
	return preview
}

func report(rewrites []rewrite, plan *change.Plan) Output {
	out, room, omitted := Output{Notes: plan.Notes}, results.PageSize, 0
	for i, r := range rewrites {
		result := Result{Path: r.path, Status: r.status(), Hash: r.hash()}
		if result.Status == statusCreated {
			result.Path = plan.Paths[i+1]
		}
		if diff := change.Diff(r.before, r.after); len(diff) <= room {
			result.Diff, room = diff, room-len(diff)
		} else {
			omitted++
		}
		out.Scripts = append(out.Scripts, result)
	}
	if omitted > 0 {
		out.Notes = append(out.Notes, fmt.Sprintf("The diff of %s is left out for its size; roblox_checkpoint shows a write's diffs.", change.Count(omitted, "script")))
	}
	return out
}

func (r rewrite) hash() string { return luau.Hash([]byte(r.after)) }
