package change

import (
	"fmt"
	"strings"

	"studio-sidecar/backend/catalog"
)

const mostPreviewed = 200

// Preview shows a plan to the person: each new text as a diff, and each other step as a line.
func (e *Engine) Preview(summary string, plan *Plan) (catalog.Preview, error) {
	preview := catalog.Preview{Summary: summary, Warning: strings.Join(plan.Losses, " ")}
	var lines []string
	for _, step := range plan.Steps {
		if step.Aspect != Source {
			lines = append(lines, step.Describe())
			continue
		}
		before, after, err := e.texts(step)
		if err != nil {
			return preview, err
		}
		preview.Diffs = append(preview.Diffs, catalog.Diff{Path: step.Target().String(), Before: before, After: after})
	}
	for i, line := range Shorten(lines, mostPreviewed) {
		preview.Facts = append(preview.Facts, catalog.Fact{Label: fmt.Sprintf("Step %d", i+1), Value: line})
	}
	return preview, nil
}

func (e *Engine) texts(step Step) (before, after string, _ error) {
	old, err := e.Mirror.Read(step.Undo[0].content())
	if err != nil {
		return "", "", err
	}
	written, err := e.Mirror.Read(step.content())
	return string(old), string(written), err
}

// Shorten keeps the first sentences of a long list, and says how many more there are.
func Shorten(sentences []string, most int) []string {
	if len(sentences) <= most {
		return sentences
	}
	return append(sentences[:most:most], fmt.Sprintf("And %d more.", len(sentences)-most))
}

// Count is a number with its noun.
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}
