package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"studio-sidecar/app/mcpserver"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/projects"
)

func mcpCommand() *cobra.Command {
	var (
		list, projectDir string
		readOnly         bool
		places, disabled []string
	)
	command := &cobra.Command{
		Use: "mcp", Short: "Serve an AI client over standard input and output", Args: cobra.NoArgs,
		Example: "  studio-sidecar mcp --place 123456 --read-only",
		RunE: func(cmd *cobra.Command, _ []string) error {
			caller := hubclient.ThisProcess(catalog.FaceMCP)
			caller.ReadOnly = caller.ReadOnly || readOnly
			for _, name := range disabled {
				caller.Disabled = append(caller.Disabled, strings.TrimSpace(name))
			}
			for _, named := range places {
				target, err := parsePlace(caller, named)
				if err != nil {
					return err
				}
				caller.Places = append(caller.Places, target)
			}
			if projectDir != "" {
				var err error
				if caller.Project, err = projects.Folder(caller, projectDir); err != nil {
					return err
				}
			}
			options, err := hubclient.OwnHub(caller)
			if err != nil {
				return err
			}
			return mcpserver.Serve(cmd.Context(), mcpserver.ToolList(list), options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&list, "tools", string(mcpserver.DefaultList), "which tools to list: default, budget or full")
	flags.BoolVar(&readOnly, "read-only", false, "refuse everything that could change something")
	flags.StringArrayVar(&places, "place", nil, "reach only this place: an id, a link or a place file (repeatable)")
	flags.StringVar(&projectDir, "project", "", "work in this project folder, within its places and permissions")
	flags.StringSliceVar(&disabled, "disable", nil, "hide and refuse these tools")
	return command
}

// parsePlace reads a --place flag.
func parsePlace(caller catalog.Caller, named string) (target place.Target, err error) {
	if strings.Contains(strings.ToLower(named), ".rbxl") {
		target.PlaceFile, err = caller.Abs(named)
	} else {
		target.PlaceID, err = place.ParseID(named)
	}
	return target, err
}
