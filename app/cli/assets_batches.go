package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/assets"
	"studio-sidecar/backend/assets/queue"
)

type retryChoice struct {
	offer      queue.Offer
	flag, help string
}

func retryChoices() []retryChoice {
	return []retryChoice{
		{queue.Resume, "resume", "go on with held uploads"},
		{queue.CurrentKey, "current-key", "go on with them under the current key"},
		{queue.Again, "failed", "try failed uploads again"},
		{queue.Resend, "resend", "send indeterminate uploads again, at the risk of duplicates"},
		{queue.AsNew, "as-new", "make new assets where an update was refused"},
		{queue.NeutralName, "neutral-name", "use a neutral name where the text filter refused one"},
		{queue.Overwrite, "overwrite", "overwrite what someone else has changed"},
	}
}

func batchCommands(t *terminal) []*cobra.Command {
	var wait bool
	status := &cobra.Command{
		Use: "status [BATCH]", Short: "Show a batch of uploads (default: the newest)", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return t.showBatch(cmd.Context(), assets.BatchInput{BatchID: optional(args), Wait: wait})
		},
	}
	status.Flags().BoolVar(&wait, "wait", false, "wait until every file has its verdict")

	var format string
	export := &cobra.Command{
		Use: "export [BATCH]", Short: "Print a batch's ids as CSV or as a Luau module", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), t, "assets_export", assets.ExportInput{BatchID: optional(args), Format: format}, func(export assets.Export) {
				_, _ = fmt.Fprint(t.out, export.Text)
			})
		},
	}
	export.Flags().StringVar(&format, "format", "csv", "csv or luau")

	return []*cobra.Command{status, export, retryCommand(t), {
		Use: "batches", Short: "List the latest batches of uploads", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "assets_batches", nil, func(result assets.Batches) {
				for _, batch := range result.Batches {
					t.printf("%s  %s  %s: %s", batch.BatchID, batch.Time.Local().Format(time.DateTime), batch.Client, batch.Counts)
				}
			})
		},
	}, {
		Use: "cancel [BATCH]", Short: "Cancel a batch's uploads that have not left", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), t, "assets_cancel", assets.RowsInput{BatchID: optional(args)}, t.describeBatch)
		},
	}}
}

func (t *terminal) showBatch(ctx context.Context, in assets.BatchInput) error {
	batch, err := fetch[queue.Batch](ctx, t, "assets_batch", in)
	if err != nil {
		return err
	}
	return report(t, batch, batch.Outcome(), t.describeBatch)
}

func retryCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use: "retry [BATCH]", Short: "Go on with a batch's held, failed or indeterminate uploads", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in := assets.RetryInput{RowsInput: assets.RowsInput{BatchID: optional(args)}, Offer: queue.Resume}
			for _, choice := range retryChoices() {
				if chosen, _ := cmd.Flags().GetBool(choice.flag); chosen {
					in.Offer = choice.offer
				}
			}
			batch, err := fetch[queue.Batch](cmd.Context(), t, "assets_retry", in)
			if err != nil {
				return err
			}
			return t.showBatch(cmd.Context(), assets.BatchInput{BatchID: batch.BatchID, Wait: true})
		},
	}
	var names []string
	for _, choice := range retryChoices() {
		cmd.Flags().Bool(choice.flag, false, choice.help)
		names = append(names, choice.flag)
	}
	cmd.MarkFlagsMutuallyExclusive(names...)
	return cmd
}
