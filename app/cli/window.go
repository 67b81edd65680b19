//go:build desktop && production

package cli

import (
	"github.com/spf13/cobra"

	"studio-sidecar/app/window"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/frontend"
)

// offerWindow makes the desktop build open its window when it is given no command.
func offerWindow(root *cobra.Command) {
	screen := root.Flags().String("screen", "", "open the window at this screen, such as settings")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		hub, err := hubclient.OwnHub(hubclient.ThisProcess(catalog.FaceWindow))
		if err != nil {
			return err
		}
		return window.Run(cmd.Context(), frontend.Dist, window.Options{Options: hub, Screen: *screen})
	}
}
