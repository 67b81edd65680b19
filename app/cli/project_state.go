package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/overview"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/rojoserve"
	"studio-sidecar/backend/rojosync"
	"studio-sidecar/backend/validation"
)

// inProject gives a command the flag that names its project.
func inProject(ref *projects.Ref, command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&ref.Project, "project", "", "the project's folder (default: the one around the working folder)")
	return command
}

func projectListCommand(t *terminal) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "Show the known projects", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "projects_list", nil, func(list overview.List) {
				if len(list.Projects) == 0 {
					t.printf("There are no projects. Run studio-sidecar project init in a game's folder.")
				}
				for _, state := range list.Projects {
					t.describeProject(state)
				}
			})
		},
	}
}

func (t *terminal) describeProject(state overview.Project) {
	t.printf("%s", state.Dir)
	if state.Problem != nil {
		t.printf("  %v", state.Problem)
	}
	for _, target := range state.Places.Targets {
		t.printf("  %s", target)
	}
	for _, file := range state.Rojo {
		t.describeServer("  ", file.Server)
		if file.Problem != nil {
			t.printf("    %v", file.Problem)
		}
	}
	if state.NeedsTrust {
		t.printf("  Its commands are not trusted. See studio-sidecar project trust.")
	}
}

func (t *terminal) describeServer(indent string, server rojoserve.Status) {
	t.printf("%s%s", indent, strings.TrimSpace(server.File+": "+string(server.State)+" ("+server.Address+") "+server.Note))
}

func projectTrustCommand(t *terminal) *cobra.Command {
	var in projects.TrustInput
	return inProject(&in.Ref, &cobra.Command{
		Use: "trust", Short: "Read the commands that the project wants to run, and allow them", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			state, err := fetch[overview.Project](cmd.Context(), t, "roblox_project", in.Ref)
			if err != nil {
				return err
			}
			in.Digest = state.Commands.Digest
			return show(cmd.Context(), t, "projects_trust", in, func(trusted project.Commands) {
				t.printf("%s", strings.Join(append([]string{"Trusted, until they change:"}, trusted.Lines...), "\n  "))
			})
		},
	})
}

func projectValidateCommand(t *terminal) *cobra.Command {
	var in validation.Input
	return inProject(&in.Ref, &cobra.Command{
		Use: "validate [PROFILE]", Short: "Run the project's checks; anything but a pass exits non-zero", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Profile = append(args, "")[0]
			return show(cmd.Context(), t, "roblox_validate", in, func(result validation.Result) {
				for _, check := range result.Checks {
					t.printf("%s: %s", check.Name, check.Status)
					if check.Status != validation.Passed && check.Output != "" {
						t.printf("%s", strings.ReplaceAll(check.Output, "\r\n", "\n"))
					}
				}
				t.printf("%s", strings.TrimSpace("Validation: "+string(result.Status)+". "+result.Note))
			})
		},
	})
}

func projectConflictsCommand(t *terminal) *cobra.Command {
	var in projects.Ref
	return inProject(&in, &cobra.Command{
		Use: "conflicts", Short: "List the scripts that differ between the disk and Studio", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "projects_conflicts", in, func(reports rojosync.Reports) {
				if len(reports.Places) == 0 {
					t.printf("Nothing was compared: no place that Rojo syncs is open in Studio.")
				}
				for _, report := range reports.Places {
					if report.Total == 0 {
						t.printf("%s: %s", report.Place, cmp.Or(report.Unchecked, "every script matches the disk."))
					}
					for _, conflict := range report.Conflicts {
						t.printf("%s: %s %s", report.Place, conflict.Difference, cmp.Or(conflict.File, conflict.Path))
					}
				}
			})
		},
	})
}

func projectRojoCommand(t *terminal) *cobra.Command {
	var in rojoserve.Input
	return inProject(&in.Ref, &cobra.Command{
		Use: "rojo status|start|stop|restart [PROJECT-FILE]", Short: "Control rojo serve", Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Action, in.ProjectFile = args[0], append(args, "")[1]
			return show(cmd.Context(), t, "roblox_rojo", in, func(out rojoserve.Output) {
				for _, server := range out.Servers {
					t.describeServer("", server)
				}
			})
		},
	})
}
