package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/opencloud"
)

func assetsCommand(t *terminal) *cobra.Command {
	group := &cobra.Command{Use: "assets", Short: "Sync a folder, follow uploads, and manage uploaded assets"}
	group.AddCommand(syncCommand(t), uploadCommand(t), renameCommand(t))
	group.AddCommand(batchCommands(t)...)
	add := func(use, short string, args cobra.PositionalArgs, run func(context.Context, []string) error) {
		group.AddCommand(&cobra.Command{
			Use: use, Short: short, Args: args,
			RunE: func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) },
		})
	}
	add("list [WORDS]", "Search what has been uploaded", cobra.MaximumNArgs(1), func(ctx context.Context, args []string) error {
		return show(ctx, t, "roblox_find_uploads", assets.SearchInput{Query: optional(args)}, t.describeLibrary)
	})
	add("get ID", "Read an asset from Roblox", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return show(ctx, t, "roblox_get_asset", assets.AssetInput{AssetID: args[0]}, t.describeAsset)
	})
	add("archive ID", "Hide an asset from games", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return show(ctx, t, "roblox_archive_asset", assets.ArchiveInput{AssetID: args[0]}, t.describeAsset)
	})
	add("restore ID", "Bring an archived asset back", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return show(ctx, t, "roblox_archive_asset", assets.ArchiveInput{AssetID: args[0], Restore: true}, t.describeAsset)
	})
	add("versions ID [PAGE]", "List an asset's versions", cobra.RangeArgs(1, 2), func(ctx context.Context, args []string) error {
		return show(ctx, t, "roblox_list_asset_versions", assets.VersionsInput{AssetID: args[0], PageToken: optional(args[1:])}, t.describeVersions)
	})
	add("rollback ID VERSION", "Give an asset the content of an earlier version", cobra.ExactArgs(2), func(ctx context.Context, args []string) error {
		return show(ctx, t, "roblox_rollback_asset", assets.RollbackInput{AssetID: args[0], Version: args[1]}, t.describeAsset)
	})
	add("quota", "Show the audio and video quotas", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		return show(ctx, t, "roblox_get_upload_quota", nil, func(result assets.Quotas) {
			for _, quota := range result.Quotas {
				t.printf("%s: %d of %d a %s; resets %s", quota.AssetType, quota.Usage, quota.Capacity, quota.Period, quota.ResetTime)
			}
		})
	})
	add("creators", "List the users and groups to upload as", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		return show(ctx, t, "assets_creators", nil, func(result assets.Creators) {
			for _, creator := range result.Creators {
				t.printf("%-20s %s", creator.Creator, creator.Name)
			}
		})
	})
	return group
}

func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

func renameCommand(t *terminal) *cobra.Command {
	var name, description string
	cmd := &cobra.Command{
		Use: "describe ID", Short: "Change an asset's name or description", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in := assets.DescribeInput{AssetID: args[0]}
			if cmd.Flags().Changed("name") {
				in.DisplayName = &name
			}
			if cmd.Flags().Changed("description") {
				in.Description = &description
			}
			return show(cmd.Context(), t, "roblox_describe_asset", in, t.describeAsset)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the new name")
	cmd.Flags().StringVar(&description, "description", "", "the new description")
	return cmd
}

func (t *terminal) describeAsset(result assets.AssetResult) {
	asset := result.Asset
	t.printf("%s %s: %s", asset.AssetType, asset.AssetID, asset.DisplayName)
	t.printf("By %s. %s, revision %s. Moderation: %s.", asset.Creator().Label(), asset.State, asset.RevisionID, asset.ModerationState)
	for _, line := range []string{asset.Description, result.Message} {
		if line != "" {
			t.printf("%s", line)
		}
	}
}

func (t *terminal) describeVersions(page opencloud.Versions) {
	for _, version := range page.Versions {
		t.printf("%-5s %s", version.Version, version.ModerationState)
	}
	if page.NextPageToken != "" {
		t.printf("Older versions are on page %q.", page.NextPageToken)
	}
}

func (t *terminal) describeLibrary(found assets.Found) {
	for _, record := range found.Assets {
		state := record.ModerationState
		if record.State == opencloud.Archived {
			state = record.State
		}
		t.printf("%-16s %-9s %-9s %s  %s  (%s)", record.AssetID, record.AssetType, state,
			record.Uploaded.Local().Format(time.DateOnly), record.DisplayName, near(record.Path))
	}
	t.printf("%d of %d assets shown.", len(found.Assets), found.Total)
	if found.UnsettledTotal > 0 {
		t.printf(`%d uploads have no id yet; see "studio-sidecar assets batches".`, found.UnsettledTotal)
	}
}
