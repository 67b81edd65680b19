package cli

import (
	"context"
	"fmt"
	"strings"

	"studio-sidecar/backend/clients"
)

func (t *terminal) listClients(ctx context.Context, id string) (err error) {
	in := clients.StatusInput{ID: id}
	if in.Viewpoint, err = surroundings(); err != nil {
		return err
	}
	return show(ctx, t, "clients_list", in, func(overview clients.Overview) {
		for _, client := range overview.Clients {
			state := client.State.Words()
			if client.Connected {
				state += ", connected"
			}
			t.printf("%-15s %-15s %s", client.ID, client.Name, state)
			if client.State != clients.NotInstalled || id != "" {
				t.describeClientFiles(client)
			}
		}
		if len(overview.Others) > 0 {
			t.printf("\nAlso connected: %s.", strings.Join(overview.Others, ", "))
		}
		if overview.Uncovered != "" {
			t.printf("\n%s\nTo go through Studio Sidecar alone, run: studio-sidecar clients add --alone", overview.Uncovered)
		}
	})
}

func (t *terminal) describeClientFiles(client clients.Status) {
	for _, file := range client.Files {
		line := file.Path
		if file.Label != "" {
			line += " (" + file.Label + ")"
		}
		if len(client.Files) > 1 {
			line += ": " + file.State.Words()
		}
		t.printf("  %s", line)
		for _, remark := range append([]string{file.Reason}, file.Warnings...) {
			if remark != "" {
				t.printf("    %s", remark)
			}
		}
	}
}

func (t *terminal) describeClientChanges(report clients.Report) {
	if len(report.Results) == 0 {
		t.printf("There is no client to change. `studio-sidecar clients list` shows how each stands.")
	}
	for i, result := range report.Results {
		if i > 0 {
			t.printf("")
		}
		t.printf("%s", result.Summary)
		for _, file := range result.Files {
			t.printf("%s", strings.TrimSpace("In "+file.Path+":\n"+file.Diff()))
			if file.Backup != "" {
				t.printf("Backup: %s", file.Backup)
			}
		}
		for _, note := range result.Notes {
			t.printf("%s", note)
		}
		if result.Tools > 0 {
			t.printf("The entry's command started and listed %d tools.", result.Tools)
		}
		if result.Restart != "" && !report.DryRun {
			t.printf("%s", result.Restart)
		}
		if result.Problem != nil {
			_, _ = fmt.Fprintln(t.err, plain(result.Problem.Error()))
		}
		if result.Snippet != "" {
			t.printf("The entry, to paste by hand:\n%s", strings.TrimSpace(result.Snippet))
		}
	}
}
