package skills

import (
	"cmp"
	"strings"
)

// parse takes the description from front matter, or else from the first line.
func parse(text string) (description, body string) {
	body = strings.TrimSpace(text)
	if rest, opens := strings.CutPrefix(body, "---\n"); opens {
		if matter, after, closes := strings.Cut(rest, "\n---"); closes {
			description, body = describedIn(matter), strings.TrimSpace(after)
		}
	}
	firstLine, _, _ := strings.Cut(body, "\n")
	return cmp.Or(description, strings.TrimLeft(firstLine, "# ")), body
}

// describedIn reads the description key, whose value may go on over indented lines.
func describedIn(matter string) string {
	_, value, _ := strings.Cut("\n"+matter, "\ndescription:")
	var words []string
	for i, line := range strings.Split(value, "\n") {
		if i > 0 && !strings.HasPrefix(line, " ") {
			break
		}
		words = append(words, strings.Fields(line)...)
	}
	return strings.Trim(strings.TrimLeft(strings.Join(words, " "), ">|- "), `"'`)
}
