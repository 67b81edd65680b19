package gate

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Text is the card for places that can show only text: a terminal prompt or a client's own dialog.
func (c Card) Text() string {
	var text strings.Builder
	for _, request := range c.Requests {
		preview := request.Preview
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
