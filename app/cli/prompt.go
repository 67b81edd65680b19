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
		if card.Question != nil {
			return card.Typed(t.askLine(ctx, card.Text()+"\nAnswer: "))
		}
		if word := t.ask(ctx, card.Text()+"\nAllow? [y/N] "); word == "y" || word == "yes" {
			return gate.Answer{ID: card.ID, Choice: gate.Allow}
		}
		return gate.Answer{ID: card.ID, Choice: gate.Deny}
	}
}

// ask is askLine in lower case.
func (t *terminal) ask(ctx context.Context, question string) string {
	return strings.ToLower(t.askLine(ctx, question))
}

// askLine returns the line that the person types, or nothing when ctx ends first.
func (t *terminal) askLine(ctx context.Context, question string) string {
	t.clearProgress()
	_, _ = fmt.Fprint(t.err, plain(question))
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(t.in).ReadString('\n')
		typed <- strings.TrimSpace(line)
	}()
	select {
	case word := <-typed:
		return word
	case <-ctx.Done():
		return ""
	}
}
