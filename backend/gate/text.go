package gate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Summary says in a line what the card is about.
func (c Card) Summary() string {
	if c.Question != nil {
		return c.Question.Text
	}
	first := c.Requests[0].Preview.Summary
	switch more := len(c.Requests) - 1; more {
	case 0:
		return first
	case 1:
		return first + ", and 1 more step"
	default:
		return fmt.Sprintf("%s, and %d more steps", first, more)
	}
}

// Text is the card for places that can show only text: a terminal prompt or a client's own dialog.
func (c Card) Text() string {
	var text strings.Builder
	if c.Question != nil {
		text.WriteString(c.Question.Text + "\n")
		for i, suggestion := range c.Question.Suggestions {
			fmt.Fprintf(&text, "%d. %s\n", i+1, suggestion)
		}
	}
	for i, request := range c.Requests {
		preview := request.Preview
		if len(c.Requests) > 1 {
			fmt.Fprintf(&text, "\n%d. ", i+1)
		}
		text.WriteString(preview.Summary + "\n")
		if request.Place != nil {
			fmt.Fprintf(&text, "Place: %s\n", request.Place.Label())
		}
		for _, fact := range preview.Facts {
			fmt.Fprintf(&text, "%s: %s\n", fact.Label, fact.Value)
		}
		if preview.Luau != "" {
			fmt.Fprintf(&text, "\n%s\n\n", preview.Luau)
		}
		for _, diff := range preview.Diffs {
			text.WriteString(udiff.Unified(diff.Path, diff.Path, diff.Before, diff.After))
		}
		if preview.Warning != "" {
			text.WriteString(preview.Warning + "\n")
		}
	}
	return strings.TrimSpace(text.String())
}

// Typed is the answer to a question that was shown as Text: a suggestion's number, or the person's own words.
func (c Card) Typed(line string) Answer {
	line = strings.TrimSpace(line)
	suggestions := c.Question.Suggestions
	// With suggestions that are numbers themselves, "2" means 2.
	if number, err := strconv.Atoi(line); err == nil && number >= 1 && number <= len(suggestions) && !slices.Contains(suggestions, line) {
		line = suggestions[number-1]
	}
	return Answer{ID: c.ID, Choice: Allow, Text: line}
}
