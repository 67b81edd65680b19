package tray

import (
	"fmt"
	"strings"
	"unicode"
)

const mostRunes = 72

// label makes any text one short menu line that shows as it is.
func label(text, goos string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	})
	line := strings.Join(words, " ")
	if runes := []rune(line); len(runes) > mostRunes {
		line = string(runes[:mostRunes-1]) + "…"
	}
	// Each of these would mark the next letter as a shortcut key, and vanish.
	switch goos {
	case "windows":
		return strings.ReplaceAll(line, "&", "&&")
	case "linux":
		return strings.ReplaceAll(line, "_", "__")
	default:
		return line
	}
}

// count gives "1 Studio" or "3 Studios".
func count(amount int, noun string) string {
	if amount == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", amount, noun)
}
