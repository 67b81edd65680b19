// Package mutate changes instances in batches that apply whole or not at all.
package mutate

import (
	"context"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/change"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
)

const (
	mostOperations = 5000
	mostReported   = 300
)

// Input is a batch.
type Input struct {
	place.Target
	Operations []Operation `json:"operations"`
	DryRun     bool        `json:"dryRun,omitempty"`
	Label      string      `json:"label,omitempty"`
}

// Output says what the batch did, or for a dry run would do.
type Output struct {
	DryRun bool `json:"dryRun,omitempty"`
	// CheckpointID is absent when nothing changed.
	CheckpointID string `json:"checkpointId,omitempty"`
	// Changes counts the single changes. Setting a value that is there already is none.
	Changes int      `json:"changes"`
	Notes   []string `json:"notes,omitempty"`
	// Paths gives, for each operation, where its instance is after the batch. It is empty for one that is deleted.
	Paths []string `json:"paths"`
	Steps []string `json:"steps,omitempty"`
}

// Service offers roblox_mutate.
type Service struct {
	History  *history.History
	Projects *projects.Service
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.DefinePlanned(catalog.About{
		Name: "roblox_mutate", Title: "Change instances", Reach: catalog.Listed, Effect: catalog.Write,
		Description: "Change instances, all or nothing, with a restore point. Later operations see earlier ones; twins keep their [n]. " +
			`Values are plain JSON where the property shows the type ([1,2,3], "Neon", "#ff0000", a path), ` +
			`or as roblox_inspect gives them: {"$type":"Vector3","value":[1,2,3]}. null clears.`,
		Keywords: "create insert add build part clone duplicate copy set property attribute tag rename move reparent delete remove destroy instance transaction",
	}, s.plan)}
}

func (s *Service) plan(ctx context.Context, call *catalog.Call, in Input) (planned catalog.Plan[Output], err error) {
	if count := len(in.Operations); count == 0 || count > mostOperations {
		return planned, problem.Refuse("bad_arguments", "A batch takes from 1 to %d operations, and this has %d.", mostOperations, count)
	}
	batch, err := lower(in.Operations)
	if err != nil {
		return planned, err
	}
	plan, err := s.History.Engine.Plan(ctx, call, batch)
	if err != nil {
		return planned, err
	}
	owners := s.Projects.Owners(call.Caller, call.Studio)
	for _, step := range plan.Steps {
		if err := owners.InStudio(step.Target(), step.Destination()); err != nil {
			return planned, err
		}
	}
	out := report(in, plan)
	summary := "Make " + change.Count(len(plan.Steps), "change") + " to instances"
	if len(plan.Steps) == 1 {
		summary = plan.Steps[0].Describe()
	}
	if in.DryRun || len(plan.Steps) == 0 {
		return catalog.Plan[Output]{Effect: catalog.Read, Run: func(context.Context) (Output, error) { return out, nil }}, nil
	}
	planned.Run = func(ctx context.Context) (_ Output, err error) {
		out.CheckpointID, err = s.History.Commit(ctx, call, plan, history.Batch{Label: in.Label, Summary: summary})
		return out, err
	}
	planned.Preview, err = s.History.Engine.Preview(summary, plan)
	return planned, err
}

func report(in Input, plan *change.Plan) Output {
	out := Output{DryRun: in.DryRun, Changes: len(plan.Steps), Notes: change.Shorten(slices.Concat(plan.Losses, plan.Notes), mostReported)}
	for i := range in.Operations {
		out.Paths = append(out.Paths, plan.Paths[i+1])
	}
	if in.DryRun {
		for _, step := range plan.Steps {
			out.Steps = append(out.Steps, step.Describe())
		}
	}
	out.Paths, out.Steps = change.Shorten(out.Paths, mostReported), change.Shorten(out.Steps, mostReported)
	return out
}
