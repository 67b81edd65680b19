package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/hub"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
	"studio-sidecar/platform/loginitem"
	"studio-sidecar/platform/userpath"
)

func startCommand(t *terminal) *cobra.Command {
	command := &cobra.Command{Use: "start", Short: "Start the background process and its tray, with no window", Args: cobra.NoArgs}
	state := command.Flags().String("state", os.Getenv(statedir.Variable), "the state folder")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := os.Setenv(statedir.Variable, *state); err != nil {
			return err
		}
		client, err := t.hub()
		if err != nil {
			return err
		}
		_, err = client.Connect(cmd.Context())
		return err
	}
	return command
}

func addToPathCommand() *cobra.Command {
	return &cobra.Command{
		Use: "add-to-path", Short: "Let terminals find this copy as studio-sidecar", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			program, err := hubclient.LightBuild()
			if err != nil {
				return err
			}
			if err = userpath.Add(program); errors.Is(err, os.ErrPermission) {
				return problem.Refuse("not_permitted", "PATH was not changed: %v.", err).WithFix("Run this again with sudo.")
			}
			return err
		},
	}
}

func uninstallCommand(t *terminal) *cobra.Command {
	command := &cobra.Command{
		Use: "uninstall", Short: "Remove our entries from AI clients, the login item and PATH, then quit", Args: cobra.NoArgs,
		Long: "Remove our entries from AI clients, the login item and PATH, then quit. The programs themselves stay.\n" +
			"The key and your history are kept unless you say otherwise, at the prompt or with a flag; --yes does not.",
	}
	deleteKey := command.Flags().Bool("delete-key", false, "also delete the Open Cloud key from the keychain")
	deleteHistory := command.Flags().Bool("delete-history", false, "also delete restore points, the upload library, activity and settings")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		wanted := func(flag bool, question string) bool {
			if flag || !isTerminal(t.in) || !isTerminal(t.err) {
				return flag
			}
			word := t.ask(ctx, question+" [y/N] ")
			return word == "y" || word == "yes"
		}
		key := wanted(*deleteKey, "Delete the Open Cloud key? Roblox cannot show it again.")
		history := wanted(*deleteHistory, "Delete restore points, the upload library, activity and settings?")
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return t.uninstall(ctx, key, history)
	}
	return command
}

// uninstall goes on after a failure, so that one stubborn client leaves nothing else behind.
func (t *terminal) uninstall(ctx context.Context, deleteKey, deleteHistory bool) error {
	from, err := surroundings()
	if err != nil {
		return err
	}
	dir, err := statedir.Find()
	if err != nil {
		return err
	}
	failures := []error{
		show(ctx, t, "clients_remove", clients.Request{Viewpoint: from}, t.describeClientChanges),
		loginitem.Disable(),
		userpath.Remove(from.From.Program),
	}
	if deleteKey {
		_, err := t.finish(ctx, "key_remove", catalog.None{})
		failures = append(failures, err)
	}
	// The mark keeps connected clients from starting the hub again.
	failures = append(failures, hub.MarkQuit(dir))
	_, err = hubclient.Stop(ctx, dir)
	if err == nil && deleteHistory {
		err = deleteState(dir)
	}
	return t.reportAll(append(failures, err))
}

// deleteState spares a folder that the person named, which may hold other things.
func deleteState(dir statedir.Dir) error {
	if filepath.Base(string(dir)) != statedir.Name {
		return problem.New("state_kept", "The state folder %s is one that you chose, so it was not deleted.", dir).
			WithFix("Delete it yourself if it holds nothing else.")
	}
	return os.RemoveAll(string(dir))
}

// reportAll prints every failure.
func (t *terminal) reportAll(failures []error) (err error) {
	for _, failure := range failures {
		if t.exitCode(failure) != 0 {
			err = reported(problem.Failed)
		}
	}
	return err
}
