package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/foldersync"
	"studio-sidecar/backend/problem"
)

func syncCommand(t *terminal) *cobra.Command {
	var (
		in       assets.PersonsSyncInput
		watch    bool
		patience time.Duration
	)
	cmd := &cobra.Command{
		Use: "sync DIR", Short: "Upload a folder's new and changed files, and write their ids", Args: cobra.ExactArgs(1),
		Long: "Upload a folder's new and changed files, keeping ids where Roblox allows.\n\n" +
			"The ids go into DIR/assets.lock.json, which belongs in git, and into a Luau module.",
		Example: `  studio-sidecar assets sync art --group 1234 --module src/shared/Assets.luau
  ROBLOX_API_KEY=... studio-sidecar assets sync art --yes`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Dir, in.PatienceSeconds = args[0], int(patience.Seconds())
			if watch {
				return t.watchFolder(cmd.Context(), in)
			}
			return show(cmd.Context(), t, "assets_sync", in, t.describeSync)
		},
	}
	creatorFlags(cmd, &in.Choice)
	flags := cmd.Flags()
	flags.BoolVar(&in.DryRun, "dry-run", false, "show what would be sent")
	flags.BoolVar(&watch, "watch", false, "go on syncing as files change")
	flags.StringVar(&in.Module, "module", "", "where the Luau module goes; remembered (default DIR/assets.luau)")
	flags.BoolVar(&in.Resend, "resend", false, "send files even if an earlier attempt may have made their assets")
	flags.BoolVar(&in.Overwrite, "overwrite", false, "update assets even if someone else has changed them")
	flags.DurationVar(&patience, "patience", 5*time.Minute, "how long Roblox may work on a file")
	return cmd
}

func (t *terminal) describeSync(result foldersync.Result) {
	for _, file := range result.Files {
		t.describeFile(cmp.Or(file.Verdict, file.Action), file.AssetID, file.Path, file.Message)
	}
	for _, file := range result.Asking {
		t.describeFile("needs new id", "", file.Path, file.Message)
	}
	t.describeSkipped(result.Skipped)
	for _, warning := range result.Warnings {
		t.printf("%s", warning)
	}
	if result.Imported > 0 {
		t.printf("%d ids come from Asphalt's lock file.", result.Imported)
	}
	switch {
	case result.DryRun:
		t.printf("%d unchanged, %d listed above. Creator: %s. Nothing was sent or written.", result.Unchanged, len(result.Files), cmp.Or(result.Creator, "not known yet"))
	case result.BatchID == "":
		t.printf("%d unchanged. The ids are in %s.", result.Unchanged, near(result.Module))
	default:
		t.printf("%s, %d unchanged. The ids are in %s.", result.Counts, result.Unchanged, near(result.Module))
	}
	if result.Counts.Indeterminate > 0 {
		t.printf("Sync again later. If a file stays indeterminate and its asset is not on Roblox, add --resend.")
	}
}

// watchFolder prints each sync until it is interrupted, which also ends the watch.
func (t *terminal) watchFolder(ctx context.Context, in assets.PersonsSyncInput) error {
	client, err := t.hub()
	if err != nil {
		return err
	}
	changes, err := client.Follow(ctx, foldersync.TopicWatches)
	if err != nil {
		return err
	}
	started, err := fetch[foldersync.Watch](ctx, t, "assets_watch", in)
	if err != nil {
		return err
	}
	var last foldersync.Watch
	for event := range changes {
		var watch foldersync.Watch
		if err := json.Unmarshal(event.Data, &watch); err != nil || watch.Dir != started.Dir || watch.State == "syncing" {
			continue
		}
		if watch.State == "stopped" {
			return nil
		}
		if last.Dir == "" || newsworthy(last, watch) {
			t.describeWatch(ctx, watch)
		}
		last = watch
	}
	if ctx.Err() != nil {
		return nil
	}
	return problem.New("hub_lost", "Studio Sidecar stopped, so %s is no longer watched.", started.Dir).WithFix("Start the watch again.")
}

func newsworthy(before, now foldersync.Watch) bool {
	if before.Last == nil || now.Last == nil {
		return !reflect.DeepEqual(before, now)
	}
	return len(now.Last.Files) > 0 || !reflect.DeepEqual(before.Last.Asking, now.Last.Asking)
}

func (t *terminal) describeWatch(ctx context.Context, watch foldersync.Watch) {
	switch {
	case t.json:
		_ = json.NewEncoder(t.out).Encode(watch)
	case watch.Problem != nil:
		t.printf("%s", watch.Problem.Error())
	default:
		t.describeSync(*watch.Last)
		if len(watch.Last.Asking) > 0 {
			t.offerNewIDs(ctx, watch.Dir)
		}
		t.printf("Watching %s.", near(watch.Dir))
	}
}

// offerNewIDs asks even after --yes, which approved the watch and not this.
func (t *terminal) offerNewIDs(ctx context.Context, dir string) {
	if !isTerminal(t.in) || !isTerminal(t.err) {
		t.printf("To give them new ids, sync once without --watch.")
		return
	}
	// Without --yes the sync asks for itself.
	if t.yes {
		if word := t.ask(ctx, "Give them new ids? [y/N] "); word != "y" && word != "yes" {
			return
		}
	}
	result, err := fetch[foldersync.Result](ctx, t, "assets_sync", assets.SyncInput{Dir: dir})
	if err != nil {
		t.printf("%s", err.Error())
		return
	}
	t.describeSync(result)
}
