package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/rojo"
)

func projectCommand(t *terminal) *cobra.Command {
	group := &cobra.Command{Use: "project", Short: "Set up and look after project folders, with or without Rojo"}
	group.AddCommand(
		projectInitCommand(t), projectTreeCommand(t), projectRemoveCommand(t),
		projectListCommand(t), projectTrustCommand(t), projectValidateCommand(t), projectConflictsCommand(t), projectRojoCommand(t),
	)
	return group
}

// pathOrHere is a command's optional path.
func pathOrHere(args []string) string { return append(args, ".")[0] }

func projectInitCommand(t *terminal) *cobra.Command {
	var (
		in     projects.InitInput
		places []string
	)
	command := &cobra.Command{
		Use: "init [DIR]", Short: "Write .sidecar/ for a Rojo or Studio-only project, overwriting nothing", Args: cobra.MaximumNArgs(1),
		Example: "  studio-sidecar project init --place 123456",
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Dir = pathOrHere(args)
			for _, named := range places {
				target, err := parsePlace(hubclient.ThisProcess(catalog.FaceCLI), named)
				switch {
				case err != nil:
					return err
				case target.PlaceFile != "":
					in.PlaceFiles = append(in.PlaceFiles, target.PlaceFile)
				default:
					in.PlaceIDs = append(in.PlaceIDs, project.WrittenID(target.PlaceID))
				}
			}
			return show(cmd.Context(), t, "projects_init", in, t.describeInit)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&places, "place", nil, "a place of the project: an id, a link or a place file (repeatable)")
	flags.StringArrayVar(&in.RojoFiles, "rojo", nil, "use this Rojo project file, relative to the folder (repeatable)")
	flags.BoolVar(&in.StudioOnly, "studio-only", false, "use no Rojo project file")
	command.MarkFlagsMutuallyExclusive("rojo", "studio-only")
	return command
}

func (t *terminal) describeInit(done project.Initialized) {
	if len(done.RojoFiles) == 0 {
		t.printf("%s is a Studio-only project.", done.Dir)
	} else {
		t.printf("%s is a Rojo project (%s).", done.Dir, strings.Join(done.RojoFiles, ", "))
	}
	if done.Imported != "" {
		t.printf("Imported %s", done.Imported)
	}
	for _, file := range done.Written {
		t.printf("Wrote %s", file)
	}
	for _, file := range done.Kept {
		t.printf("Kept %s", file)
	}
}

func projectTreeCommand(t *terminal) *cobra.Command {
	return &cobra.Command{
		Use: "tree [PATH]", Short: "Print a Rojo project's instances as JSON, in the shape of rojo sourcemap", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			path, err := hubclient.ThisProcess(catalog.FaceCLI).Abs(pathOrHere(args))
			if err != nil {
				return err
			}
			tree, err := rojo.Resolve(path, nil)
			if err != nil {
				return err
			}
			return t.printJSON(tree.Sourcemap())
		},
	}
}

func projectRemoveCommand(t *terminal) *cobra.Command {
	return &cobra.Command{
		Use: "remove [DIR]", Short: "Forget a project until a client works in it again; its files stay", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), t, "projects_remove", projects.RemoveInput{Dir: pathOrHere(args)}, func(gone projects.RemoveInput) {
				t.printf("Forgot %s.", gone.Dir)
			})
		},
	}
}
