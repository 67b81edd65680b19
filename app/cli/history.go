package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/restore"
)

const shortID = 8

func historyCommand(t *terminal) *cobra.Command {
	history := checkpointCommand(t, "list", "history", "List a place's restore points, newest first", cobra.NoArgs)
	history.AddCommand(
		checkpointCommand(t, "show", "show [ID]", "Show what a step changed; without ID, the last", cobra.MaximumNArgs(1)),
		checkpointCommand(t, "create", "create [LABEL]", "Make a restore point now", cobra.MaximumNArgs(1)),
		checkpointCommand(t, "remove", "remove ID", "Remove a restore point", cobra.ExactArgs(1)),
	)
	return history
}

func undoCommand(t *terminal) *cobra.Command {
	return checkpointCommand(t, "restore", "undo [ID]", "Undo a step; without ID, the last", cobra.MaximumNArgs(1))
}

func checkpointCommand(t *terminal, action, use, short string, check cobra.PositionalArgs) *cobra.Command {
	in := restore.Input{Action: action}
	command := &cobra.Command{Use: use, Short: short, Args: check}
	target, flags := targetFlags(command), command.Flags()
	switch action {
	case "list", "show":
		flags.IntVar(&in.Offset, "offset", 0, "skip this many")
	case "restore":
		flags.BoolVar(&in.GoBack, "go-back", false, "also undo every later step")
		flags.BoolVar(&in.Force, "force", false, "overwrite later work")
		flags.BoolVar(&in.DryRun, "dry-run", false, "only say what would happen")
		flags.StringVar(&in.Path, "script", "", "restore only the script at this path")
	}
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if given := strings.Join(args, ""); action == "create" {
			in.Label = given
		} else if action != "list" {
			in.ID = cmp.Or(given, "last")
		}
		if in.Target, err = target(); err != nil {
			return err
		}
		return show(cmd.Context(), t, "roblox_checkpoint", in, t.describeCheckpoint)
	}
	return command
}

func (t *terminal) describeCheckpoint(out restore.Output) {
	for _, entry := range out.Checkpoints {
		t.describeStep(entry)
	}
	switch {
	case out.Checkpoints != nil && out.Total == 0:
		t.printf("Nothing has been written to this place through Studio Sidecar.")
	case out.Checkpoint != nil:
		t.describeStep(out.Checkpoint.Entry)
		t.printLines(slices.Concat(out.Checkpoint.Steps, out.Checkpoint.Losses), "")
		for _, script := range out.Checkpoint.Scripts {
			t.printf("\n%s: %s %s\n%s", script.Change, script.Path, script.MovedTo, script.Diff)
		}
	case out.Restored != nil:
		t.describeRestore(out)
	case out.Removed != "":
		t.printf("Removed %s.", out.Removed)
	case out.CheckpointID != "":
		t.printf("Made the restore point %s.", out.CheckpointID)
	}
	if out.NextOffset > 0 {
		t.printf("There are %d in all: go on with --offset %d.", out.Total, out.NextOffset)
	}
}

func (t *terminal) describeRestore(out restore.Output) {
	switch {
	case out.Restored.Changes == 0:
		t.printf("There is nothing to change.")
	case out.DryRun:
		t.printf("Changes that this would make: %d.", out.Restored.Changes)
	default:
		t.printf("Restored. To redo, undo %.*s.", shortID, out.CheckpointID)
	}
	t.printLines(out.Restored.Overwritten, "Overwritten: ")
	t.printLines(out.Restored.NotRestored, "Not restored: ")
}

func (t *terminal) describeStep(entry restore.Entry) {
	title := entry.Title
	if entry.Undone {
		title += " (undone)"
	}
	t.printf("%.*s  %s  %s: %s", shortID, entry.ID, entry.Time.Local().Format(time.DateTime), entry.Client, title)
}

func (t *terminal) printLines(lines []string, prefix string) {
	for _, line := range lines {
		t.printf("%s%s", prefix, line)
	}
}
