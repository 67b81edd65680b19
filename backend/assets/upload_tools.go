package assets

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/creators"
	"studio-sidecar/backend/assets/library"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/assets/review"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// UploadInput is the arguments of roblox_upload_asset.
type UploadInput struct {
	FilePath    string `json:"filePath" jsonschema:"Inside an allowed upload folder"`
	DisplayName string `json:"displayName,omitempty"`
	Description string `json:"description,omitempty"`
	AssetType   string `json:"assetType,omitempty" jsonschema:"Default: by the file; pictures are Image" enum:"Image,Decal,Model,Animation,Audio,Video,Mesh"`
	creators.Choice
}

// UpdateInput is the arguments of roblox_update_asset.
type UpdateInput struct {
	AssetID   string `json:"assetId"`
	FilePath  string `json:"filePath" jsonschema:"Inside an allowed upload folder"`
	AssetType string `json:"assetType,omitempty" enum:"Image,Decal,Model,Animation,Audio,Video,Mesh"`
}

// Uploaded is the result of both tools.
type Uploaded struct {
	Asset          *opencloud.Asset `json:"asset"`
	Verdict        queue.Verdict    `json:"verdict" enum:"created,updated,deduplicated,indeterminate"`
	Message        string           `json:"message"`
	RevisionBefore string           `json:"revisionBefore,omitempty"`
	RevisionAfter  string           `json:"revisionAfter,omitempty"`
	Warning        string           `json:"warning,omitempty"`
}

// Outcome implements catalog.Judged.
func (u Uploaded) Outcome() problem.Outcome {
	if u.Verdict == queue.Indeterminate {
		return problem.Indeterminate
	}
	return problem.Applied
}

func (s *Service) uploadTools() []catalog.Operation {
	return []catalog.Operation{
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_upload_asset", Title: "Upload an asset", Reach: catalog.Listed, Effect: catalog.Permanent,
			Description: "Upload a picture, 3D model, rbxm, audio or video file to Roblox and get its asset id. Usually permanent. " +
				"A file that was uploaded before gives its existing id. For a whole folder, use roblox_sync_assets.",
			Keywords: "open cloud create image decal texture png fbx glb sound mp3 animation",
		}, s.planUpload),
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_update_asset", Title: "Update an asset", Reach: catalog.Listed, Effect: catalog.Permanent,
			Description: "Replace an asset's content, keeping its id; live games change too. " +
				"The verdict (updated, deduplicated or indeterminate) comes from comparing revisions.",
			Keywords: "open cloud new version revise model fbx image",
		}, s.planUpdate),
	}
}

// agentsFile reads a file that an agent named, through the upload folders.
func (s *Service) agentsFile(caller catalog.Caller, typed, assetType string) (queue.Job, error) {
	path, err := caller.Abs(typed)
	if err != nil {
		return queue.Job{}, err
	}
	subject := review.Look(s.roots(caller).Open, path)
	if subject.Problem != nil {
		return queue.Job{}, subject.Problem
	}
	job := subject.Job
	job.Bleed = s.bleeds()
	job.File, err = job.As(assetType)
	return job, err
}

func (s *Service) planUpload(ctx context.Context, call *catalog.Call, in UploadInput) (plan catalog.Plan[Uploaded], err error) {
	key, err := s.Keys.For(ctx, call.Caller)
	if err != nil {
		return plan, err
	}
	job, err := s.agentsFile(call.Caller, in.FilePath, in.AssetType)
	if err != nil {
		return plan, err
	}
	job.Action = queue.Create
	if err := describe(&job, in.DisplayName, in.Description); err != nil {
		return plan, err
	}
	if job.Creator, err = in.Creator(); err == nil && job.Creator == "" {
		job.Creator, _, err = s.creators.For(ctx, call.Caller, filepath.Dir(job.Path))
	}
	if err != nil {
		return plan, err
	}
	return s.planOne(ctx, call, key, job), nil
}

// describe gives a job the name and the description that someone typed.
func describe(job *queue.Job, name, description string) error {
	job.Name, job.Description = cmp.Or(assetfile.FitName(name), job.Name), description
	if len(job.Name) < len(strings.TrimSpace(name)) {
		job.Warnings = append(job.Warnings, "The name was shortened to \""+job.Name+"\".")
	}
	return assetfile.CheckDescription(description)
}

func (s *Service) planUpdate(ctx context.Context, call *catalog.Call, in UpdateInput) (plan catalog.Plan[Uploaded], err error) {
	key, err := s.Keys.For(ctx, call.Caller)
	if err != nil {
		return plan, err
	}
	job, err := s.agentsFile(call.Caller, in.FilePath, in.AssetType)
	if err != nil {
		return plan, err
	}
	asset, err := s.aim(ctx, call, &job, in.AssetID)
	if err != nil {
		return plan, err
	}
	if in.AssetType != "" && in.AssetType != job.AssetType {
		return plan, problem.Refuse("bad_arguments", "Asset %s is of type %s, not %s.", job.Target, job.AssetType, in.AssetType).WithFix("Check the id.")
	}
	plan = s.planOne(ctx, call, key, job)
	plan.Preview.Facts = append(plan.Preview.Facts, catalog.Fact{Label: "Replaces", Value: asset.DisplayName + ", revision " + asset.RevisionID})
	return plan, nil
}

// aim makes a job an update of an asset that someone named.
func (s *Service) aim(ctx context.Context, call *catalog.Call, job *queue.Job, typedID string) (opencloud.Asset, error) {
	asset, err := s.read(ctx, call, typedID)
	if err != nil {
		return asset, err
	}
	job.Action, job.Target, job.Revision, job.Creator, job.Name = queue.Update, asset.AssetID, "", asset.Creator(), asset.DisplayName
	if job.File, err = job.As(asset.AssetType); err != nil {
		return asset, problem.Refuse("bad_file", "Asset %s is of type %s, which %s cannot be.", asset.AssetID, asset.AssetType, filepath.Base(job.Path)).
			WithFix("Check the id and the file.")
	}
	if warning := job.UpdateWarning(); warning != "" {
		job.Warnings = append(job.Warnings, warning)
	}
	sharers, err := s.library.Sharers(library.Link{Path: job.Path, AssetID: asset.AssetID})
	if len(sharers) > 1 {
		job.Warnings = append(job.Warnings, "These files all stand for the asset: "+strings.Join(sharers, ", ")+".")
	}
	return asset, err
}

func (s *Service) planOne(ctx context.Context, call *catalog.Call, key opencloud.Key, job queue.Job) catalog.Plan[Uploaded] {
	order := queue.Order{Key: key, Client: call.Caller.Client, Quiet: true, Open: s.roots(call.Caller).Open, Jobs: []queue.Job{job}}
	return catalog.Plan[Uploaded]{Preview: s.preview(ctx, order.Jobs), Run: func(ctx context.Context) (Uploaded, error) {
		id, err := s.queue.Add(ctx, order)
		if err != nil {
			return Uploaded{}, err
		}
		batch, err := s.queue.Finish(ctx, id, call.Report)
		if err != nil {
			return Uploaded{}, err
		}
		return s.resultOf(batch.Rows[0])
	}}
}

func (s *Service) resultOf(row queue.Row) (Uploaded, error) {
	switch {
	case row.State == queue.Held && row.Attempt == nil:
		// The agent is told that it failed, so it must not be sent later.
		return Uploaded{}, cmp.Or(s.queue.Cancel(row.BatchID, nil), error(row.Problem))
	case row.State == queue.Held:
		return Uploaded{}, row.Problem.WithOutcome(problem.Indeterminate).WithDetails(detailsOf(row))
	case row.Asset == nil || row.Verdict == queue.Failed:
		return Uploaded{}, row.Problem.WithDetails(detailsOf(row))
	}
	switch row.Asset.ModerationState {
	case opencloud.Reviewing:
		row.Warnings = append(row.Warnings, "Players cannot see it until moderation approves it; roblox_get_asset shows when.")
	case opencloud.Rejected:
		row.Warnings = append(row.Warnings, "Moderation rejected it, so players cannot see it.")
	}
	result := Uploaded{Asset: row.Asset, Verdict: row.Verdict, Message: row.Message, Warning: strings.Join(row.Warnings, " ")}
	if row.Action == queue.Update {
		result.RevisionBefore, result.RevisionAfter = row.RevisionBefore, row.Asset.RevisionID
	}
	return result, nil
}

// Unsettled is an upload that has no id to show.
type Unsettled struct {
	Path        string        `json:"path"`
	Verdict     queue.Verdict `json:"verdict,omitempty"`
	State       queue.State   `json:"state"`
	OperationID string        `json:"operationId,omitempty"`
	BatchID     string        `json:"batchId"`
}

func detailsOf(row queue.Row) Unsettled {
	return Unsettled{Path: row.Path, Verdict: row.Verdict, State: row.State, OperationID: row.OperationID(), BatchID: row.BatchID}
}
