package cli

import (
	"cmp"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/activity"
	"studio-sidecar/backend/gate"
	"studio-sidecar/backend/notes"
)

func activityCommand(t *terminal) *cobra.Command {
	var query activity.Query
	command := &cobra.Command{
		Use: "activity [TEXT]", Short: "Show the latest calls, or those that mention TEXT", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				query.Text = args[0]
			}
			return show(cmd.Context(), t, "activity_list", query, func(page activity.Page) {
				if len(page.Records) == 0 {
					t.printf("No calls were found.")
				}
				for _, record := range slices.Backward(page.Records) {
					what := cmp.Or(record.Summary, record.Tool)
					if record.Place != nil {
						what += " in " + record.Place.Label()
					}
					t.printf("%s  %-13s  %s: %s", record.Time.Local().Format(time.DateTime), cmp.Or(record.Outcome, "running"), record.Client, what)
				}
			})
		},
	}
	command.Flags().IntVarP(&query.Limit, "limit", "n", 20, "how many to show")
	command.Flags().StringVar(&query.Client, "client", "", "only this client's calls")
	command.Flags().BoolVar(&query.ChangesOnly, "changes", false, "leave out reads")
	return command
}

func grantsCommand(t *terminal) *cobra.Command {
	grants := &cobra.Command{Use: "grants", Short: "Show or end the grants that let a client work in a place unasked"}
	grants.AddCommand(&cobra.Command{
		Use: "list", Short: "Show the standing grants", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "grants_list", nil, func(standing gate.Grants) {
				if len(standing.Grants) == 0 {
					t.printf("There are no grants.")
				}
				for _, grant := range standing.Grants {
					t.printf("%s  %s in %s", grant.ID, grant.Client, grant.Place.Label())
				}
			})
		},
	}, &cobra.Command{
		Use: "revoke ID", Short: "End a grant", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), t, "grants_revoke", gate.RevokeInput{ID: args[0]}, func(struct{}) { t.printf("The grant has ended.") })
		},
	})
	return grants
}

func notesCommand(t *terminal) *cobra.Command {
	command := &cobra.Command{Use: "notes", Short: "Show or delete what agents have noted about places"}
	command.AddCommand(&cobra.Command{
		Use: "list", Short: "Show every note", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "notes_list", nil, func(all notes.All) {
				if len(all.Notes) == 0 {
					t.printf("There are no notes.")
				}
				for _, note := range all.Notes {
					t.printf("%s  %s in %s: %s", note.ID, note.Author, note.Place.Label(), note.Text)
				}
			})
		},
	}, &cobra.Command{
		Use: "remove ID", Short: "Delete a note", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), t, "notes_remove", notes.RemoveInput{ID: args[0]}, func(struct{}) { t.printf("The note is deleted.") })
		},
	})
	return command
}
