package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/cleanup"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/opening"
	"studio-sidecar/backend/problem"
)

func studiosCommand(t *terminal) *cobra.Command {
	command := &cobra.Command{
		Use: "studios", Short: "List the Studios and StudioMCP processes", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "roblox_list_studios", catalog.None{}, t.describeStudios)
		},
	}
	command.AddCommand(cleanCommand(t), &cobra.Command{
		Use: "reset-broker", Short: "End a stuck broker, so that a fresh one takes over", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "broker_reset", cleanup.ResetInput{}, func(out cleanup.Reset) {
				t.printf("Ended process %d. Places connected now: %d.", out.EndedPID, out.Attached)
			})
		},
	})
	return command
}

func (t *terminal) describeStudios(overview inventory.Overview) {
	if overview.ListProblem != nil {
		t.printf("%s", overview.ListProblem.Error())
	}
	if len(overview.Studios) == 0 {
		t.printf("No Studio is attached or seen running.")
	}
	for _, w := range overview.Studios {
		indent := ""
		if w.ParentPID != 0 || w.ParentStudioID != "" {
			indent = "    "
		}
		t.printf("%s%s: %s", indent, w.Label(), cmp.Or(w.Unavailable, w.State.Words()))
		var facts []string
		if w.StudioID != "" {
			facts = append(facts, "studioId "+w.StudioID)
		}
		if w.PID != 0 {
			facts = append(facts, fmt.Sprintf("process %d, %d MB, %s old", w.PID, w.MemoryBytes>>20, age(w.StartedAt)))
		}
		t.printf("%s  %s", indent, strings.Join(facts, ", "))
	}
	if len(overview.MCPProcesses) > 0 || overview.PortOwner != nil {
		t.printf("\nStudioMCP on port %d:", overview.BrokerPort)
	}
	if owner := overview.PortOwner; owner != nil {
		t.printf("  The port is held by %s (process %d), which is not StudioMCP.", owner.Name, owner.PID)
	}
	for _, stub := range overview.MCPProcesses {
		t.printf("  %-7s %7d  %s, %s old", stub.Role, stub.PID, stub.Owner(), age(stub.StartedAt))
	}
}

func age(since time.Time) time.Duration { return time.Since(since).Round(time.Second) }

func cleanCommand(t *terminal) *cobra.Command {
	var in cleanup.Input
	command := &cobra.Command{Use: "clean", Short: "Report, or end, StudioMCP processes that clients left behind", Args: cobra.NoArgs}
	hours := command.Flags().Float64("older-than", 12, "the least age, in hours")
	command.Flags().BoolVar(&in.Orphans, "orphans", false, "only those whose client has gone, by default of any age")
	command.Flags().BoolVar(&in.Apply, "apply", false, "end them")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("older-than") {
			in.OlderThanHours = hours
		}
		return show(cmd.Context(), t, "roblox_cleanup_stubs", in, t.describeCleanup)
	}
	return command
}

func (t *terminal) describeCleanup(out cleanup.Output) {
	switch {
	case len(out.Planned) == 0:
		t.printf("%s", cmp.Or(out.Note, "There is nothing to clean up."))
	case out.DryRun:
		for _, stub := range out.Planned {
			t.printf("Process %d: %s, %s old", stub.PID, inventory.Stub{Client: stub.Client, Orphaned: stub.Orphaned}.Owner(), age(stub.StartedAt))
		}
		t.printf("Nothing was ended. Add --apply to end these.")
	default:
		t.printf("Ended %d of %d.", len(out.Terminated), len(out.Planned))
		for _, failure := range out.Failures {
			t.printf("Process %d was not ended: %s.", failure.PID, failure.Reason)
		}
	}
}

func openCommand(t *terminal) *cobra.Command {
	var in opening.Input
	command := &cobra.Command{
		Use: "open [PLACE]", Short: "Open a place in Studio, or list the recent ones", Args: cobra.MaximumNArgs(1),
		Long: "Open a place by id, link or file, without taking focus. With none, list the recent places.\nThe exit code is 1 if the place is not connected when the wait ends.",
		Example: `  studio-sidecar open https://www.roblox.com/games/123456/My-Obby
  studio-sidecar open Obby.rbxl`,
	}
	command.Flags().StringVar(&in.UniverseID, "universe", "", "the place's universe id, which is otherwise looked up")
	wait := command.Flags().Duration("wait", 2*time.Minute, "how long to wait for it; 0 only starts Studio")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return show(cmd.Context(), t, "roblox_list_recent_places", catalog.None{}, t.describeRecent)
		}
		target, err := parsePlace(hubclient.ThisProcess(catalog.FaceCLI), args[0])
		if err != nil {
			return err
		}
		in.PlaceID, in.PlaceFile, in.WaitMs = target.PlaceID, target.PlaceFile, new(int(wait.Milliseconds()))
		return showAndJudge(cmd.Context(), t, "roblox_open_place", in, func(out opening.Output) { t.printf("%s", out.Sentence()) },
			func(out opening.Output) bool { return out.Connected || *wait == 0 })
	}
	return command
}

// showAndJudge is show for an operation that succeeds even when its news is bad. Bad news exits with 1.
func showAndJudge[Out any](ctx context.Context, t *terminal, name string, in any, describe func(Out), good func(Out) bool) error {
	out, err := fetch[Out](ctx, t, name, in)
	switch {
	case err != nil:
	case t.json:
		err = t.printJSON(out)
	default:
		describe(out)
	}
	if err == nil && !good(out) {
		return reported(problem.Failed)
	}
	return err
}

func (t *terminal) describeRecent(recent opening.RecentPlaces) {
	if len(recent.Places) == 0 {
		t.printf("No place has been seen yet. Give a place's id, link or file.")
	}
	for _, p := range recent.Places {
		t.printf("%s  %s", p.LastSeen.Local().Format("2006-01-02 15:04"), p.Label())
	}
}
