// Package files changes a project's files as one transaction, with a restore point, and follows the change into Studio.
package files

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/rojosync"
	"studio-sidecar/backend/validation"
)

// Operation is one write, move or delete.
type Operation struct {
	Kind           string  `json:"kind" enum:"write,move,delete"`
	Target         string  `json:"target,omitempty" jsonschema:"For write and delete: a path in the project, or a Rojo-owned script as game.A.B."`
	Content        *string `json:"content,omitempty" jsonschema:"For write: the whole text."`
	From           string  `json:"from,omitempty"`
	To             string  `json:"to,omitempty"`
	ExpectedSHA256 string  `json:"expectedSha256,omitempty" jsonschema:"The file's SHA-256 when you read it. Needed to replace a file that Rojo syncs."`
}

// Input is a transaction.
type Input struct {
	projects.Ref
	Operations        []Operation `json:"operations"`
	DryRun            bool        `json:"dryRun,omitempty"`
	Label             string      `json:"label,omitempty"`
	ValidationProfile string      `json:"validationProfile,omitempty" jsonschema:"Checks to run afterwards."`
	RollBackOnFailure *bool       `json:"rollBackOnFailure,omitempty" jsonschema:"Undo the transaction unless they pass."`
}

// Changed is what became of one file.
type Changed struct {
	File   string `json:"file"`
	Status string `json:"status"`
	SHA256 string `json:"sha256,omitempty"`
}

// Output is what came of a transaction.
type Output struct {
	// Applied says that the files now are as the transaction left them.
	Applied      bool               `json:"applied"`
	DryRun       bool               `json:"dryRun,omitempty"`
	RolledBack   bool               `json:"rolledBack,omitempty"`
	Note         string             `json:"note,omitempty"`
	CheckpointID string             `json:"checkpointId,omitempty"`
	Sync         *rojosync.Proof    `json:"sync,omitempty"`
	Validation   *validation.Result `json:"validation,omitempty"`
	Files        []Changed          `json:"files"`
}

// Outcome implements catalog.Judged. A change that stays is applied, whatever its checks said.
func (o Output) Outcome() problem.Outcome {
	if o.RolledBack {
		return problem.Failed
	}
	return problem.Applied
}

// Service offers roblox_files and its undo.
type Service struct {
	Projects   *projects.Service
	Swapper    *fileswap.Swapper
	Points     *Points
	Sync       *rojosync.Service
	Validation *validation.Service
	Bus        *events.Bus
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_files", Title: "Change project files", Reach: catalog.Searchable, Effect: catalog.Write,
			Description: "Write, move and delete up to 200 of a project's text files, all or none, with a restore point. " +
				"Keeps modes and line ends, then reads the scripts back from Studio and says whether Rojo's sync is proven. " +
				"roblox_ownership gives a file's sha256.",
			Keywords: "rojo disk filesystem transaction apply rename create source",
		}, s.plan),
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_restore_files", Title: "Undo a file transaction", Reach: catalog.Searchable, Effect: catalog.Write,
			Description: `Put back the files that one call changed, by its checkpointId ("files-…"). Refuses to overwrite later work unless forced.`,
			Keywords:    "rollback revert checkpoint rojo disk",
		}, s.PlanRestore),
	}
}

func (s *Service) plan(_ context.Context, call *catalog.Call, in Input) (plan catalog.Plan[Output], err error) {
	p, err := s.Projects.Of(call, in.Ref)
	if err != nil {
		return plan, err
	}
	t := s.Begin(call, p, in.Label)
	if err := t.addAll(in.Operations); err != nil {
		return plan, err
	}
	if in.DryRun {
		return t.DryRun(), nil
	}
	plan = t.Plan()
	asked := in.RollBackOnFailure != nil && *in.RollBackOnFailure
	if in.ValidationProfile == "" && !asked {
		return plan, nil
	}
	checks, err := s.Validation.Plan(call, p, in.ValidationProfile)
	plan.Preview.Facts = append(plan.Preview.Facts, checks.Preview.Facts...)
	t.validate, t.rollsBack = checks.Run, asked || in.RollBackOnFailure == nil && p.Config.Validation.RollBackOnFailure
	return plan, err
}
