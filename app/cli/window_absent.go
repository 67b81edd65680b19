//go:build !(desktop && production)

package cli

import "github.com/spf13/cobra"

// offerWindow does nothing in the light build, which prints its help when it is given no command.
func offerWindow(*cobra.Command) {}
