package cli

import (
	"io"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"studio-sidecar/app/tray"
	"studio-sidecar/backend/hub"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/statedir"
)

const hubLogLimit = 4 << 20

func hubCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hub", Short: "Run the background process in the foreground", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := statedir.Find()
			if err != nil {
				return err
			}
			withTray := tray.Possible()
			started, err := hub.Start(cmd.Context(), dir, withTray)
			if err != nil {
				return err
			}
			logToFile(dir.Path("hub.log"))
			if withTray {
				return tray.Run(cmd.Context(), dir, started.Serve)
			}
			return started.Serve(cmd.Context())
		},
	}
}

// logToFile keeps the log and any crash of a process that nobody watches.
func logToFile(path string) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > hubLogLimit {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		slog.Warn("logging to standard error only", "error", err)
		return
	}
	_ = debug.SetCrashOutput(file, debug.CrashOptions{})
	slog.SetDefault(slog.New(slog.NewTextHandler(io.MultiWriter(file, os.Stderr), nil)))
}

func quitCommand(t *terminal) *cobra.Command {
	return &cobra.Command{
		Use: "quit", Short: "Let the background process finish its calls and exit", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := statedir.Find()
			if err != nil {
				return err
			}
			stopped, err := hubclient.Stop(cmd.Context(), dir)
			switch {
			case err != nil:
				return err
			case t.json:
				return t.printJSON(map[string]bool{"stopped": stopped})
			case stopped:
				t.printf("Studio Sidecar has quit.")
			default:
				t.printf("Studio Sidecar was not running.")
			}
			return nil
		},
	}
}
