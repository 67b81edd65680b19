package assets

import (
	"context"
	"fmt"
	"slices"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/creators"
	"studio-sidecar/backend/assets/foldersync"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// notesListed bounds the skipped files and the warnings in an agent's reply.
const notesListed = 10

// SyncInput is the arguments of roblox_sync_assets.
type SyncInput struct {
	Dir    string `json:"dir" jsonschema:"Inside an allowed upload folder"`
	DryRun bool   `json:"dryRun,omitempty"`
	Module string `json:"module,omitempty" jsonschema:"Where the Luau module goes; remembered. Default: assets.luau in dir"`
	creators.Choice
}

// PersonsSyncInput adds what only the person may decide.
type PersonsSyncInput struct {
	SyncInput
	Resend          bool `json:"resend,omitempty"`
	Overwrite       bool `json:"overwrite,omitempty"`
	PatienceSeconds int  `json:"patienceSeconds,omitempty"`
}

// FolderInput names a folder.
type FolderInput struct {
	Dir string `json:"dir"`
}

// Watches are the folders that are being watched.
type Watches struct {
	Watches []foldersync.Watch `json:"watches"`
}

func (s *Service) syncOperations() []catalog.Operation {
	return []catalog.Operation{
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_sync_assets", Title: "Sync a folder of assets", Reach: catalog.Searchable, Effect: catalog.Permanent,
			Description: "Upload a folder's new and changed files, keeping ids where Roblox allows, " +
				"and write assets.lock.json and a Luau module that maps each path to its rbxassetid://.",
			Keywords: "bulk many images pictures sounds models directory asphalt tarmac lockfile",
		}, s.planAgentsSync),
		catalog.DefinePlanned(catalog.About{Name: "assets_sync", Title: "Sync a folder of assets", Effect: catalog.Permanent}, s.planPersonsSync),
		catalog.DefinePlanned(catalog.About{Name: "assets_watch", Title: "Watch a folder of assets", Effect: catalog.Permanent}, s.planWatch),
		catalog.Define(catalog.About{Name: "assets_unwatch", Title: "Stop watching a folder", Effect: catalog.Configure}, s.unwatch),
		catalog.Define(catalog.About{Name: "assets_watches", Title: "List the watched folders", Effect: catalog.Read}, s.watches),
	}
}

func (s *Service) workOut(ctx context.Context, caller catalog.Caller, in PersonsSyncInput, open assetfile.Opener) (_ *foldersync.Plan, err error) {
	request := foldersync.Request{
		Client: caller.Client, Open: open, Bleed: s.bleeds(), Resend: in.Resend, Overwrite: in.Overwrite,
		Patience: time.Duration(max(in.PatienceSeconds, 0)) * time.Second,
	}
	if request.Dir, err = caller.Abs(in.Dir); err != nil {
		return nil, err
	}
	if in.Module != "" {
		if request.Module, err = caller.Abs(in.Module); err != nil {
			return nil, err
		}
	}
	if request.Creator, err = in.Creator(); err != nil {
		return nil, err
	}
	request.DefaultCreator = func() (opencloud.Creator, error) {
		creator, _, err := s.creators.For(ctx, caller, request.Dir)
		if in.DryRun {
			return creator, unlessNoKey(err)
		}
		return creator, err
	}
	return s.syncer.Plan(request)
}

func (s *Service) previewSync(ctx context.Context, work *foldersync.Plan) catalog.Preview {
	preview := catalog.Preview{Summary: "Bring the ids of " + work.Result.Dir + " up to date"}
	if work.Sends() {
		preview = s.preview(ctx, work.Jobs)
	}
	preview.Facts = append(preview.Facts, catalog.Fact{Label: "Writes", Value: work.Result.LockFile + ", " + work.Result.Module})
	return preview
}

func (s *Service) planSync(ctx context.Context, call *catalog.Call, in PersonsSyncInput, open assetfile.Opener) (plan catalog.Plan[foldersync.Result], err error) {
	work, err := s.workOut(ctx, call.Caller, in, open)
	if err != nil {
		return plan, err
	}
	if in.DryRun || (!work.Sends() && !work.Rewrites) {
		work.Result.DryRun = in.DryRun
		plan.Effect, plan.Run = catalog.Read, func(context.Context) (foldersync.Result, error) { return work.Result, nil }
		return plan, nil
	}
	var key opencloud.Key
	if !work.Sends() {
		plan.Effect = catalog.Write
	} else if key, err = s.Keys.For(ctx, call.Caller); err != nil {
		return plan, err
	}
	plan.Preview = s.previewSync(ctx, work)
	plan.Run = func(ctx context.Context) (foldersync.Result, error) { return work.Run(ctx, key, call.Report) }
	return plan, nil
}

func (s *Service) planPersonsSync(ctx context.Context, call *catalog.Call, in PersonsSyncInput) (catalog.Plan[foldersync.Result], error) {
	return s.planSync(ctx, call, in, assetfile.Open)
}

func (s *Service) planAgentsSync(ctx context.Context, call *catalog.Call, in SyncInput) (plan catalog.Plan[foldersync.Result], err error) {
	roots := s.roots(call.Caller)
	dir, err := call.Caller.Abs(in.Dir)
	if err == nil {
		_, err = roots.Resolve(dir)
	}
	if err != nil {
		return plan, err
	}
	plan, err = s.planSync(ctx, call, PersonsSyncInput{SyncInput: in}, roots.Open)
	run := plan.Run
	plan.Run = func(ctx context.Context) (foldersync.Result, error) {
		result, err := run(ctx)
		return shortened(result), err
	}
	return plan, err
}

// shortened fits a result into one page, the troubled files first, and says what it left out.
func shortened(result foldersync.Result) foldersync.Result {
	troubled := slices.DeleteFunc(slices.Clone(result.Files), func(file foldersync.File) bool { return !file.Troubled() })
	files := slices.Concat(troubled, slices.DeleteFunc(slices.Clone(result.Files), foldersync.File.Troubled))
	listed := len(files) + len(result.Skipped) + len(result.Warnings)
	result.Files = files[:fitting(files)]
	result.Skipped = result.Skipped[:min(len(result.Skipped), notesListed)]
	result.Warnings = result.Warnings[:min(len(result.Warnings), notesListed)]
	if omitted := listed - len(result.Files) - len(result.Skipped) - len(result.Warnings); omitted > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%d more entries are not listed. The lock file and roblox_find_uploads have every id.", omitted))
	}
	return result
}

func (s *Service) planWatch(ctx context.Context, call *catalog.Call, in PersonsSyncInput) (plan catalog.Plan[foldersync.Watch], err error) {
	if in.DryRun {
		return plan, problem.Refuse("bad_arguments", "A watch cannot be a dry run.").WithFix("Leave one of them out.")
	}
	if _, err := s.Keys.For(ctx, call.Caller); err != nil {
		return plan, err
	}
	work, err := s.workOut(ctx, call.Caller, in, assetfile.Open)
	if err != nil {
		return plan, err
	}
	caller := call.Caller
	terms := foldersync.Terms{
		Key: func(ctx context.Context) (opencloud.Key, error) { return s.Keys.For(ctx, caller) },
		// A terminal's watch ends with its command. The window's goes on after the window has closed.
		Wanted: func() bool {
			return caller.IsPerson() || slices.ContainsFunc(s.Callers(), func(c catalog.Caller) bool { return c.Connection == caller.Connection })
		},
	}
	plan.Preview = s.previewSync(ctx, work)
	plan.Preview.Facts = append(plan.Preview.Facts, catalog.Fact{
		Label: "Then", Value: "uploads every new or changed file in " + work.Result.Dir + " without asking, unless it would get another id",
	})
	plan.Run = func(context.Context) (foldersync.Watch, error) { return s.watcher.Start(work, terms) }
	return plan, nil
}

func (s *Service) unwatch(ctx context.Context, call *catalog.Call, in FolderInput) (Watches, error) {
	dir, err := call.Caller.Abs(in.Dir)
	if err != nil {
		return Watches{}, err
	}
	s.watcher.Stop(dir)
	return s.watches(ctx, call, catalog.None{})
}

func (s *Service) watches(context.Context, *catalog.Call, catalog.None) (Watches, error) {
	return Watches{s.watcher.List()}, nil
}
