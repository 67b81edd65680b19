package tomledit

import (
	"fmt"
	"strings"
	"unicode"

	"studio-sidecar/backend/clients/textedit"
)

func renderPair(path []string, value any) string {
	return renderKey(path) + " = " + render(value)
}

func renderKey(path []string) string {
	const bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	parts := make([]string, len(path))
	for i, part := range path {
		parts[i] = part
		if part == "" || strings.Trim(part, bare) != "" {
			parts[i] = quote(part)
		}
	}
	return strings.Join(parts, ".")
}

// render writes a value on one line.
func render(value any) string {
	var parts []string
	switch value := value.(type) {
	case textedit.Table:
		if len(value) == 0 {
			return "{}"
		}
		for _, key := range textedit.Keys(value) {
			parts = append(parts, renderPair([]string{key}, value[key]))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []any:
		for _, element := range value {
			parts = append(parts, render(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		return quote(value)
	case float64:
		return fmt.Sprintf("%#g", value)
	default:
		return fmt.Sprint(value)
	}
}

// quote writes a basic string, the only kind that can hold both backslashes and apostrophes.
func quote(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, char := range text {
		switch {
		case char == '"' || char == '\\':
			quoted.WriteString(`\` + string(char))
		case unicode.IsControl(char):
			fmt.Fprintf(&quoted, `\u%04X`, char)
		default:
			quoted.WriteRune(char)
		}
	}
	return quoted.String() + `"`
}
