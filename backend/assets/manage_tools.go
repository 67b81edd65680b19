package assets

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/review"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
)

// describeLimit is how long a change of name may take before its outcome is called unknown.
const describeLimit = 30 * time.Second

// AssetInput names an asset.
type AssetInput struct {
	AssetID string `json:"assetId"`
}

// ArchiveInput is the arguments of roblox_archive_asset.
type ArchiveInput struct {
	AssetID string `json:"assetId"`
	Restore bool   `json:"restore,omitempty"`
}

// DescribeInput is the arguments of roblox_describe_asset. What is left out stays as it is.
type DescribeInput struct {
	AssetID     string  `json:"assetId"`
	DisplayName *string `json:"displayName,omitempty"`
	Description *string `json:"description,omitempty"`
}

// VersionsInput is the arguments of roblox_list_asset_versions.
type VersionsInput struct {
	AssetID   string `json:"assetId"`
	PageToken string `json:"pageToken,omitempty" jsonschema:"The nextPageToken of the page before"`
}

// RollbackInput is the arguments of roblox_rollback_asset.
type RollbackInput struct {
	AssetID string `json:"assetId"`
	Version string `json:"version" jsonschema:"From roblox_list_asset_versions"`
}

// AssetResult is an asset as Roblox now has it.
type AssetResult struct {
	Asset   opencloud.Asset `json:"asset"`
	Message string          `json:"message,omitempty"`
}

// Quotas is the result of roblox_get_upload_quota.
type Quotas struct {
	UserID string            `json:"userId"`
	Quotas []opencloud.Quota `json:"quotas"`
}

func (s *Service) manageTools() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: "roblox_get_asset", Title: "Read an asset", Reach: catalog.Listed, Effect: catalog.Read,
			Description: "Read an asset from Open Cloud: name, type, revision, moderation state and its true author.",
			Keywords:    "creator owner metadata approved rejected",
		}, s.get),
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_archive_asset", Title: "Archive or restore an asset", Reach: catalog.Listed, Effect: catalog.Permanent,
			Description: "Archive an asset, which hides it from games, or restore it. Roblox cannot delete assets, nor archive Models and Images.",
			Keywords:    "delete remove hide unarchive",
		}, s.planArchive),
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_describe_asset", Title: "Rename or describe an asset", Reach: catalog.Searchable, Effect: catalog.Permanent,
			Description: "Change an asset's name, its description or both. Its content and revision stay as they are.",
			Keywords:    "rename metadata title edit",
		}, s.planDescribe),
		catalog.Define(catalog.About{
			Name: "roblox_list_asset_versions", Title: "List an asset's versions", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "List an asset's versions, newest first, with the moderation state of each.",
			Keywords:    "history revisions",
		}, s.versions),
		catalog.DefinePlanned(catalog.About{
			Name: "roblox_rollback_asset", Title: "Roll an asset back", Reach: catalog.Searchable, Effect: catalog.Permanent,
			Description: "Give an asset the content of an earlier version, as a new version. Live games change too.",
			Keywords:    "revert undo update",
		}, s.planRollback),
		catalog.Define(catalog.About{
			Name: "roblox_get_upload_quota", Title: "Show the upload quota", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "Show how many audio and video uploads the key's owner has used and may make, and when that resets.",
			Keywords:    "limit monthly remaining asset",
		}, s.quotas),
	}
}

func (s *Service) read(ctx context.Context, call *catalog.Call, typedID string) (opencloud.Asset, error) {
	id, err := opencloud.ParseAssetID(typedID)
	if err != nil {
		return opencloud.Asset{}, err
	}
	session, err := s.session(ctx, call)
	if err != nil {
		return opencloud.Asset{}, err
	}
	asset, err := session.Get(ctx, id)
	if err != nil {
		return asset, err
	}
	return asset, s.library.Refresh(asset)
}

func (s *Service) get(ctx context.Context, call *catalog.Call, in AssetInput) (AssetResult, error) {
	asset, err := s.read(ctx, call, in.AssetID)
	return AssetResult{Asset: asset}, err
}

type change func(context.Context, opencloud.Session, opencloud.Asset) (AssetResult, error)

// planChange reads an asset for the card, and keeps the library in step with what the change makes of it.
func (s *Service) planChange(ctx context.Context, call *catalog.Call, typedID, verb string, apply change) (catalog.Plan[AssetResult], opencloud.Asset, error) {
	var plan catalog.Plan[AssetResult]
	asset, err := s.read(ctx, call, typedID)
	if err != nil {
		return plan, asset, err
	}
	session, err := s.session(ctx, call)
	plan.Preview = catalog.Preview{
		Summary: fmt.Sprintf("%s %s %q", verb, asset.AssetType, asset.DisplayName),
		Facts:   []catalog.Fact{{Label: "Asset", Value: asset.AssetID}, {Label: "Creator", Value: s.creators.Describe(ctx, asset.Creator())}},
	}
	plan.Run = func(ctx context.Context) (AssetResult, error) {
		result, err := apply(ctx, session, asset)
		if err != nil {
			return result, err
		}
		return result, s.library.Refresh(result.Asset)
	}
	return plan, asset, err
}

func (s *Service) planArchive(ctx context.Context, call *catalog.Call, in ArchiveInput) (catalog.Plan[AssetResult], error) {
	verb, warning := "Archive", "Games that use it will no longer show it."
	if in.Restore {
		verb, warning = "Restore", ""
	}
	plan, asset, err := s.planChange(ctx, call, in.AssetID, verb, func(ctx context.Context, session opencloud.Session, asset opencloud.Asset) (AssetResult, error) {
		changed, err := session.Archive(ctx, asset.AssetID, in.Restore)
		return AssetResult{Asset: changed}, err
	})
	if asset.AssetType == assetfile.Model || asset.AssetType == assetfile.Image || asset.AssetType == assetfile.Animation {
		warning = "Roblox usually refuses this for " + asset.AssetType + " assets."
	}
	plan.Preview.Warning = warning
	return plan, err
}

func (s *Service) planDescribe(ctx context.Context, call *catalog.Call, in DescribeInput) (plan catalog.Plan[AssetResult], err error) {
	var facts []catalog.Fact
	if in.DisplayName != nil {
		in.DisplayName = new(assetfile.FitName(*in.DisplayName))
		facts = append(facts, catalog.Fact{Label: "New name", Value: *in.DisplayName})
	}
	if in.Description != nil {
		err = assetfile.CheckDescription(*in.Description)
		facts = append(facts, catalog.Fact{Label: "New description", Value: *in.Description})
	}
	if len(facts) == 0 || (in.DisplayName != nil && *in.DisplayName == "") {
		err = problem.Refuse("bad_arguments", "There is nothing to change it to.").WithFix("Give a displayName that is not blank, a description, or both.")
	}
	if err != nil {
		return plan, err
	}
	plan, _, err = s.planChange(ctx, call, in.AssetID, "Edit", func(ctx context.Context, session opencloud.Session, asset opencloud.Asset) (AssetResult, error) {
		operation, err := session.Describe(ctx, asset.AssetID, in.DisplayName, in.Description)
		if err != nil {
			return AssetResult{}, err
		}
		return awaitDescription(ctx, session, operation)
	})
	plan.Preview.Facts = append(plan.Preview.Facts, facts...)
	return plan, err
}

func awaitDescription(ctx context.Context, session opencloud.Session, id string) (AssetResult, error) {
	ctx, cancel := context.WithTimeout(ctx, describeLimit)
	defer cancel()
	for delay := 100 * time.Millisecond; ; delay *= 2 {
		select {
		case <-ctx.Done():
			return AssetResult{}, problem.New("still_processing", "Roblox took the change but has not confirmed it.").
				WithFix("Read the asset again shortly.").WithOutcome(problem.Indeterminate)
		case <-time.After(delay):
		}
		if operation, _ := session.Poll(ctx, id); operation.Failure != nil {
			return AssetResult{}, operation.Failure
		} else if operation.Done {
			return AssetResult{Asset: operation.Asset}, nil
		}
	}
}

func (s *Service) versions(ctx context.Context, call *catalog.Call, in VersionsInput) (opencloud.Versions, error) {
	id, err := opencloud.ParseAssetID(in.AssetID)
	if err != nil {
		return opencloud.Versions{}, err
	}
	session, err := s.session(ctx, call)
	if err != nil {
		return opencloud.Versions{}, err
	}
	return session.Versions(ctx, id, in.PageToken)
}

func (s *Service) planRollback(ctx context.Context, call *catalog.Call, in RollbackInput) (plan catalog.Plan[AssetResult], err error) {
	if number, err := strconv.ParseUint(in.Version, 10, 31); err != nil || number == 0 {
		return plan, problem.Refuse("bad_arguments", "%q is not a version number.", in.Version).WithFix("Take one from the asset's list of versions.")
	}
	plan, _, err = s.planChange(ctx, call, in.AssetID, "Roll back", func(ctx context.Context, session opencloud.Session, asset opencloud.Asset) (AssetResult, error) {
		added, err := session.Rollback(ctx, asset.AssetID, in.Version)
		if err != nil {
			return AssetResult{}, err
		}
		// The rollback has happened, so a failed read must not make it look as if it had not.
		if after, err := session.Get(ctx, asset.AssetID); err == nil {
			asset = after
		} else {
			asset.RevisionID, asset.ModerationState = added.Version, added.ModerationState
		}
		message := fmt.Sprintf("Version %s of asset %s has the content of version %s.", added.Version, asset.AssetID, in.Version)
		return AssetResult{asset, message}, s.library.ForgetContent(asset.AssetID, cmp.Or(asset.RevisionID, added.Version))
	})
	plan.Preview.Facts = append(plan.Preview.Facts, catalog.Fact{Label: "To version", Value: in.Version})
	plan.Preview.Warning = review.LiveWarning
	return plan, err
}

func (s *Service) quotas(ctx context.Context, call *catalog.Call, _ catalog.None) (Quotas, error) {
	owner, err := s.creators.Owner(ctx, call.Caller)
	if err != nil {
		return Quotas{}, err
	}
	session, err := s.session(ctx, call)
	if err != nil {
		return Quotas{}, err
	}
	quotas, err := session.Quotas(ctx, owner.ID())
	return Quotas{UserID: owner.ID(), Quotas: quotas}, err
}
