package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"studio-sidecar/backend/gate"
)

// asker puts cards to the person at the terminal. Anything but a typed yes is a no.
func (t *terminal) asker(ctx context.Context) func(gate.Card) gate.Answer {
	return func(card gate.Card) gate.Answer {
		t.clearProgress()
		_, _ = fmt.Fprintf(t.err, "%s\nAllow? [y/N] ", plain(card.Text()))
		typed := make(chan string, 1)
		go func() {
			line, _ := bufio.NewReader(t.in).ReadString('\n')
			typed <- strings.ToLower(strings.TrimSpace(line))
		}()
		select {
		case word := <-typed:
			if word == "y" || word == "yes" {
				return gate.Answer{ID: card.ID, Choice: gate.Allow}
			}
		case <-ctx.Done():
		}
		return gate.Answer{ID: card.ID, Choice: gate.Deny}
	}
}
