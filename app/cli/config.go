package cli

import (
	"github.com/spf13/cobra"

	"studio-sidecar/backend/settings"
)

func configCommand(t *terminal) *cobra.Command {
	config := &cobra.Command{Use: "config", Short: "Show or change the settings"}
	config.AddCommand(&cobra.Command{
		Use: "list", Short: "Show every setting", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "settings_get", nil, func(values settings.Values) {
				for _, line := range values.Lines() {
					t.printf("%s", line)
				}
			})
		},
	}, &cobra.Command{
		Use: "set KEY VALUE", Short: "Change a setting", Args: cobra.ExactArgs(2),
		Long: "Change a setting. The keys are:\n\n" + settings.Help(),
		Example: `  studio-sidecar config set profile autonomous
  studio-sidecar config set tools.roblox_extract_place allow`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), t, "settings_set", settings.SetInput{Key: args[0], Value: args[1]}, func(settings.Values) {
				t.printf("%s is now %s.", args[0], args[1])
			})
		},
	})
	return config
}
