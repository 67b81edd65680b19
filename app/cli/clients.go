package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/clients"
	"studio-sidecar/backend/hubclient"
	"studio-sidecar/backend/problem"
)

func clientsCommand(t *terminal) *cobra.Command {
	list := func(cmd *cobra.Command, args []string) error { return t.listClients(cmd.Context(), clientID(args)) }
	command := &cobra.Command{
		Use: "clients", Short: "Register Studio Sidecar with AI clients", Args: cobra.NoArgs, RunE: list,
		Long: "Register Studio Sidecar with AI clients. The IDs are:\n\n  " + strings.Join(clients.IDs(), ", "),
		Example: `  studio-sidecar clients add
  studio-sidecar clients add cursor --dry-run
  studio-sidecar clients add vscode --project .`,
	}
	command.AddCommand(
		&cobra.Command{Use: "list [ID]", Short: "Show how each client stands", RunE: list},
		addClientsCommand(t),
		changeClientsCommand(t, "remove [ID]", "Remove our entry from a client, or from all", "clients_remove"),
		changeClientsCommand(t, "undo [ID]", "Take back the last change", "clients_undo"),
		&cobra.Command{
			Use: "snippet [ID]", Short: "Print our entry, to paste into any client",
			RunE: func(cmd *cobra.Command, args []string) error {
				from, err := surroundings()
				if err != nil {
					return err
				}
				in := clients.StatusInput{Viewpoint: from, ID: clientID(args)}
				return show(cmd.Context(), t, "clients_snippet", in, func(snippet clients.Snippet) { t.printf("%s", strings.TrimSpace(snippet.Text)) })
			},
		},
	)
	for _, sub := range command.Commands() {
		sub.Args, sub.ValidArgs = cobra.MaximumNArgs(1), clients.IDs()
	}
	return command
}

func clientID(args []string) string {
	if len(args) == 0 || args[0] == "all" {
		return ""
	}
	return args[0]
}

// surroundings tells the hub, whose environment is scrubbed, what this terminal's is.
func surroundings() (clients.Viewpoint, error) {
	program, err := hubclient.LightBuild()
	if err != nil {
		return clients.Viewpoint{}, err
	}
	here, err := clients.Here(program)
	return clients.Viewpoint{From: &here.Surroundings}, err
}

// requestFlags declares the flags of a change, and returns what reads them.
func requestFlags(command *cobra.Command) func(args []string) (clients.Request, error) {
	var request clients.Request
	flags := command.Flags()
	flags.BoolVar(&request.DryRun, "dry-run", false, "show the change without making it")
	wait := flags.Duration("wait", 5*time.Minute, "how long to wait for Claude Desktop to be quit")
	if command.Name() != "undo" {
		flags.StringVar(&request.Project, "project", "", "change the client's file in this project folder")
		flags.StringVar(&request.File, "file", "", "change only this one of the client's files: its path, or a VS Code profile's name")
		command.MarkFlagsMutuallyExclusive("project", "file")
	}
	return func(args []string) (_ clients.Request, err error) {
		request.ID, request.WaitSeconds = clientID(args), int(wait.Seconds())
		request.Viewpoint, err = surroundings()
		return request, err
	}
}

func changeClientsCommand(t *terminal, use, short, operation string) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short}
	read := requestFlags(command)
	command.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := read(args)
		if err != nil {
			return err
		}
		return show(cmd.Context(), t, operation, request, t.describeClientChanges)
	}
	return command
}

func addClientsCommand(t *terminal) *cobra.Command {
	var in clients.AddInput
	command := &cobra.Command{Use: "add [ID]", Aliases: []string{"repair"}, Short: "Register or repair a client, or all that are installed"}
	read := requestFlags(command)
	command.Flags().BoolVar(&in.Alone, "alone", false, "also remove Studio's own entry, so that every call goes through Studio Sidecar")
	command.Flags().StringVar(&in.Key, "key", "", "when an old entry's API key differs from the stored one: replace or keep the stored one")
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if in.Request, err = read(args); err != nil {
			return err
		}
		report, err := fetch[clients.Report](cmd.Context(), t, "clients_add", in)
		if err != nil {
			return err
		}
		if err := t.settleKeyConflicts(cmd.Context(), in, report.Results); err != nil {
			return err
		}
		if t.json {
			err = t.printJSON(report)
		} else {
			t.describeClientChanges(report)
		}
		if err == nil && report.Outcome() != problem.Applied {
			return reported(report.Outcome())
		}
		return err
	}
	return command
}

// settleKeyConflicts asks which key to keep, and tries those clients again. --yes is no answer to that.
func (t *terminal) settleKeyConflicts(ctx context.Context, in clients.AddInput, results []clients.Result) error {
	for i, result := range results {
		if result.Problem == nil || result.Problem.Code != clients.CodeKeyConflict {
			continue
		}
		in.ID, in.Key = result.ID, ""
		if isTerminal(t.in) && isTerminal(t.err) {
			in.Key = t.ask(ctx, result.Problem.Cause+"\nType replace or keep, for the stored key: ")
		}
		if in.Key != "replace" && in.Key != "keep" {
			results[i].Problem = result.Problem.WithFix("Run this again with --key replace, or with --key keep for the stored one.")
			continue
		}
		again, err := fetch[clients.Report](ctx, t, "clients_add", in)
		if err != nil {
			return err
		}
		results[i] = again.Results[0]
	}
	return nil
}
