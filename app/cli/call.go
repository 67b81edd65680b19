package cli

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/dispatch"
	"studio-sidecar/backend/problem"
)

func callCommand(t *terminal) *cobra.Command {
	return &cobra.Command{
		Use:   "call TOOL [JSON]",
		Short: "Call any tool and print its result as JSON",
		Example: `  studio-sidecar call roblox_list_studios
  studio-sidecar call roblox_luau_safe '{"placeId":"123","code":"return workspace.Gravity"}' --yes
  studio-sidecar call roblox_luau_safe - < arguments.json`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			t.json = true
			call := dispatch.CallInput{Name: args[0]}
			if len(args) == 2 {
				if call.Arguments, err = t.readArguments(args[1]); err != nil {
					return err
				}
			}
			return show[json.RawMessage](cmd.Context(), t, dispatch.CallTool, call, nil)
		},
	}
}

func (t *terminal) readArguments(text string) (arguments json.RawMessage, err error) {
	if text == "-" {
		if text, err = t.readText("-"); err != nil {
			return nil, err
		}
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if err := json.Unmarshal([]byte(text), &arguments); err != nil {
		return nil, problem.Refuse("bad_arguments", "The arguments are not JSON: %v.", err).
			WithFix("Check that the shell kept their quotes, or pass - and send them on standard input.")
	}
	return arguments, nil
}
