package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"studio-sidecar/backend/problem"
)

func eventsCommand(t *terminal) *cobra.Command {
	return &cobra.Command{
		Use:     "events [TOPIC]...",
		Short:   "Follow what happens, as JSON lines",
		Example: "  studio-sidecar events activity approvals",
		RunE: func(cmd *cobra.Command, topics []string) error {
			client, err := t.hub()
			if err != nil {
				return err
			}
			stream, err := client.Follow(cmd.Context(), topics...)
			if err != nil {
				return err
			}
			lines := json.NewEncoder(t.out)
			for event := range stream {
				if err := lines.Encode(event); err != nil {
					return err
				}
			}
			if cmd.Context().Err() == nil {
				return problem.New("hub_lost", "Studio Sidecar stopped, or these events were read too slowly.").WithFix("Run the command again.")
			}
			return nil
		},
	}
}
