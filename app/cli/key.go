package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"studio-sidecar/backend/apikey"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
)

func keyCommand(t *terminal) *cobra.Command {
	key := &cobra.Command{Use: "key", Short: "Keep the Open Cloud key in the system keychain", Args: noKeyArgument, RunE: showHelp}
	key.AddCommand(&cobra.Command{
		Use: "set", Short: "Store a key, pasted at the prompt or piped in", Args: noKeyArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			secret, err := t.readSecret("Paste the key (it is not shown): ")
			if err != nil {
				return err
			}
			return show(cmd.Context(), t, "key_set", apikey.SetInput{Key: secret}, t.describeKey)
		},
	}, &cobra.Command{
		Use: "status", Short: "Ask Roblox about the key; fails unless it can upload", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			status, err := fetch[apikey.Status](cmd.Context(), t, "key_status", nil)
			if err != nil {
				return err
			}
			if status.Ready {
				return report(t, status, problem.Applied, t.describeKey)
			}
			return report(t, status, problem.Failed, t.describeKey)
		},
	}, &cobra.Command{
		Use: "remove", Short: "Remove the key from the keychain", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), t, "key_remove", nil, func(catalog.None) { t.printf("No key is stored now.") })
		},
	})
	return key
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

// noKeyArgument does not repeat what it refuses, as cobra's own check would.
func noKeyArgument(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return problem.Refuse("bad_arguments", "The key commands are set, status and remove. None takes the key as an argument, where other programs can see it.").
		WithFix(`Run "studio-sidecar key set" and paste the key, or pipe it in.`)
}

func (t *terminal) readSecret(prompt string) (string, error) {
	if !isTerminal(t.in) {
		return t.readText("-")
	}
	// A line editor in raw mode, because a macOS terminal's own lines end at 1,024 bytes and keys come close.
	before, err := term.MakeRaw(int(t.in.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(t.in.Fd()), before) }()
	secret, err := term.NewTerminal(keyboard{t}, "").ReadPassword(prompt)
	if err != nil {
		_, _ = fmt.Fprint(t.err, "\r\n")
		return "", problem.Refuse("cancelled", "No key was entered.")
	}
	return secret, nil
}

// keyboard reads what is typed, and writes beside the output.
type keyboard struct{ t *terminal }

func (c keyboard) Read(data []byte) (int, error)  { return c.t.in.Read(data) }
func (c keyboard) Write(data []byte) (int, error) { return c.t.err.Write(data) }

func (t *terminal) describeKey(status apikey.Status) {
	switch status.Source {
	case "keychain":
		t.printf("The key is kept in the system keychain.")
	case "environment":
		t.printf("The key comes from %s.", apikey.Variable)
	}
	if status.Owner != nil {
		t.printf("Name:    %s\nOwner:   %s (%s)", status.Name, status.Owner.Name, status.Owner.Creator)
	}
	if len(status.Scopes) > 0 {
		t.printf("Scopes:  %s", strings.Join(status.Scopes, ", "))
	}
	if status.Expires != "" {
		t.printf("Expires: %s", status.Expires)
	}
	for _, shortcoming := range status.Problems {
		t.printf("%s", shortcoming.Error())
	}
	if status.Ready {
		t.printf("It can upload.")
	}
}
