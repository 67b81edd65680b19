package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/assets/creators"
	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/backend/problem"
)

func creatorFlags(cmd *cobra.Command, choice *creators.Choice) {
	cmd.Flags().StringVar(&choice.CreatorUserID, "user", "", "upload as this user (an id or a link)")
	cmd.Flags().StringVar(&choice.CreatorGroupID, "group", "", "upload as this group (an id or a link)")
}

func uploadCommand(t *terminal) *cobra.Command {
	var (
		in       assets.UploadFilesInput
		creator  creators.Choice
		link     string
		dryRun   bool
		patience time.Duration
	)
	cmd := &cobra.Command{
		Use: "upload FILE|FOLDER...", Short: "Upload files to Roblox and print their ids", Args: cobra.MinimumNArgs(1),
		Long: "Upload files to Roblox and print their ids.\n\n" +
			"A file that has changed since it was uploaded updates its asset, where Roblox allows that.\n" +
			"One that has not gives its existing id.",
		Example: `  studio-sidecar upload icons/ theme.ogg --group 1234
  studio-sidecar upload crate.fbx --update 5678`,
		RunE: func(cmd *cobra.Command, args []string) error {
			chosen, err := creator.Creator()
			if err != nil {
				return err
			}
			in.Paths, in.Creator, in.PatienceSeconds = expandPatterns(args), string(chosen), int(patience.Seconds())
			in.AssetID, in.Link = cmp.Or(in.AssetID, link), link != ""
			if dryRun {
				return t.reviewUpload(cmd.Context(), in.ReviewInput)
			}
			return show(cmd.Context(), t, "assets_upload", in, t.describeBatch)
		},
	}
	creatorFlags(cmd, &creator)
	flags := cmd.Flags()
	flags.StringVar(&in.AssetType, "type", "", "Image, Decal, Model, Animation, Audio, Video or Mesh (default: by the file)")
	flags.StringVar(&in.Name, "name", "", "the asset's name (default: the file's)")
	flags.StringVar(&in.Description, "description", "", "the asset's description")
	flags.StringVar(&in.AssetID, "update", "", "replace the content of the asset with this `id`")
	flags.StringVar(&link, "link", "", "send nothing; record that the file is the asset with this `id`")
	flags.BoolVar(&in.AsNew, "new", false, "give a changed file a new asset instead of updating its old one")
	flags.BoolVar(&in.Resend, "resend", false, "send even if an earlier attempt may have made the asset")
	flags.IntVar(&in.ExpectedPrice, "max-price", 0, "pay up to this many `Robux` for each file")
	flags.DurationVar(&patience, "patience", 5*time.Minute, "how long Roblox may work on a file")
	flags.BoolVar(&dryRun, "dry-run", false, "show what would be sent")
	cmd.MarkFlagsMutuallyExclusive("update", "link", "new")
	return cmd
}

// expandPatterns does for *.png what Windows shells leave to the program.
func expandPatterns(args []string) (paths []string) {
	for _, arg := range args {
		matches, _ := filepath.Glob(arg)
		if _, err := os.Lstat(arg); err == nil || len(matches) == 0 {
			matches = []string{arg}
		}
		paths = append(paths, matches...)
	}
	return paths
}

// near shortens a path that is under the working folder.
func near(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

func (t *terminal) reviewUpload(ctx context.Context, in assets.ReviewInput) error {
	review, err := fetch[assets.Review](ctx, t, "assets_review", in)
	if err != nil {
		return err
	}
	outcome := problem.Applied
	for _, item := range review.Items {
		if item.Problem != nil {
			outcome = problem.Failed
		}
	}
	return report(t, review, outcome, func(review assets.Review) {
		for _, item := range review.Items {
			if item.Problem != nil {
				t.describeFile("refused", "", near(item.Choice.Path), item.Problem.Error())
			} else {
				t.describeFile(string(item.Choice.Action), item.Choice.AssetID, near(item.Choice.Path), append([]string{item.Note}, item.Warnings...)...)
			}
		}
		t.describeSkipped(review.Skipped)
		for _, creator := range review.Creators {
			t.printf("Creator: %s (%s)", creator.Name, creator.Creator)
		}
		t.printf("Nothing was sent.")
	})
}

func (t *terminal) describeFile(verdict, id, path string, notes ...string) {
	t.printf("%-13s %-16s %s", verdict, cmp.Or(id, "-"), path)
	for _, note := range notes {
		if note != "" {
			t.printf("    %s", note)
		}
	}
}

func (t *terminal) describeSkipped(skipped []assetfile.Skipped) {
	for _, file := range skipped {
		t.describeFile("skipped", "", near(file.Path), file.Reason)
	}
}

func (t *terminal) describeBatch(batch queue.Batch) {
	offers := map[queue.Offer]bool{}
	for _, row := range batch.Rows {
		id, notes := "", row.Warnings
		if len(batch.Rows) == 1 || !row.Succeeded() || row.AssetType != assetfile.Image {
			notes = append([]string{row.Message}, notes...)
		}
		if row.Asset != nil {
			id = row.Asset.AssetID
			if state := row.Asset.ModerationState; state == "Rejected" || (state != "" && len(batch.Rows) == 1) {
				notes = append(notes, "Moderation: "+state)
			}
		}
		t.describeFile(cmp.Or(string(row.Verdict), string(row.State)), id, near(row.Path), notes...)
		for _, offer := range row.Offers {
			offers[offer] = true
		}
	}
	t.describeSkipped(batch.Skipped)
	t.printf("%s.", batch.Counts)
	for _, choice := range retryChoices() {
		if offers[choice.offer] {
			t.printf("To %s: studio-sidecar assets retry %s --%s", choice.help, batch.BatchID, choice.flag)
		}
	}
}
