// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/version"
)

// Exit codes. A script can retry after exitRefused, because nothing ran, but not after exitIndeterminate.
const (
	exitFailed        = 1
	exitRefused       = 2
	exitIndeterminate = 3
)

// reported is the outcome of a command that has already said what went wrong.
type reported problem.Outcome

func (r reported) Error() string { return string(r) }

// Run runs one command line and returns the exit code.
func Run(ctx context.Context, args []string) int {
	t := &terminal{in: os.Stdin, out: os.Stdout, err: os.Stderr}
	defer t.close()
	// Cobra would refuse to run as a child of Explorer, which the window and the hub both are.
	cobra.MousetrapHelpText = ""
	root := rootCommand(t)
	root.SetArgs(args)
	return t.exitCode(root.ExecuteContext(ctx))
}

func rootCommand(t *terminal) *cobra.Command {
	root := &cobra.Command{
		Use:     "studio-sidecar",
		Short:   "Connect AI agents to Roblox Studio safely, and upload assets",
		Long:    "Studio Sidecar connects AI agents to Roblox Studio safely, and uploads assets.\n\nExit codes: 0 done, 1 failed, 2 refused (nothing ran), 3 unknown (it may have run).",
		Version: version.Current, SilenceErrors: true, SilenceUsage: true,
	}
	root.PersistentFlags().BoolVar(&t.json, "json", false, "print the result as JSON")
	root.PersistentFlags().BoolVarP(&t.yes, "yes", "y", false, "approve without a prompt (while the tray runs, it asks there instead)")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return problem.Refuse("bad_arguments", "%v.", err).WithFix("See %s --help.", cmd.CommandPath())
	})
	offerWindow(root)
	root.AddCommand(
		mcpCommand(),
		callCommand(t),
		clientsCommand(t),
		configCommand(t),
		projectCommand(t),
		doctorCommand(t),
		eventsCommand(t),
		activityCommand(t),
		grantsCommand(t),
		notesCommand(t),
		luauCommand(t),
		extractCommand(t),
		inspectCommand(t),
		searchCommand(t),
		historyCommand(t),
		undoCommand(t),
		keyCommand(t),
		uploadCommand(t),
		assetsCommand(t),
		playtestCommand(t),
		consoleCommand(t),
		captureCommand(t),
		hubCommand(),
		openCommand(t),
		startCommand(t),
		quitCommand(t),
		addToPathCommand(),
		uninstallCommand(t),
		selftestCommand(t),
		studiosCommand(t),
	)
	return root
}

func (t *terminal) exitCode(err error) int {
	if err == nil {
		return 0
	}
	outcome, said := errors.AsType[reported](err)
	if !said {
		failure := problem.From(err)
		outcome = reported(failure.Outcome)
		if t.json {
			_ = t.printJSON(failure)
		}
		_, _ = fmt.Fprintln(t.err, plain(failure.Error()))
	}
	switch problem.Outcome(outcome) {
	case problem.Refused:
		return exitRefused
	case problem.Indeterminate:
		return exitIndeterminate
	default:
		return exitFailed
	}
}
