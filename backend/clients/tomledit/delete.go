package tomledit

import (
	"strings"

	"studio-sidecar/backend/clients/textedit"
)

// Delete removes the value at path with all its sub-tables, wherever they are in the file.
func Delete(text string, path []string) (string, error) {
	return textedit.KeepingBOM(text, func(body string) (string, error) {
		for {
			sections, err := parse(body)
			if err != nil {
				return "", err
			}
			shorter, found := deleteOne(body, sections, path)
			if !found {
				return body, nil
			}
			body = shorter
		}
	})
}

func deleteOne(text string, sections []*section, path []string) (string, bool) {
	for _, section := range sections {
		if within(section.path, path) {
			return deleteLines(text, withBlankLineAbove(text, section.start), section.end), true
		}
		for _, candidate := range section.pairs {
			if within(candidate.path, path) {
				return deleteLines(text, textedit.LineStart(text, candidate.start), textedit.LineEnd(text, candidate.end)), true
			}
			if shorter, found := deleteInline(text, candidate, path); found {
				return shorter, true
			}
		}
	}
	return text, false
}

func withBlankLineAbove(text string, start int) int {
	above := textedit.BeforeNewline(text, start)
	if textedit.LineStart(text, above) == above {
		return above
	}
	return start
}

// deleteLines removes whole lines with one line end: their own or, at the end of the file, the one before.
func deleteLines(text string, start, end int) string {
	if end == len(text) {
		return text[:textedit.BeforeNewline(text, start)]
	}
	return textedit.Replace(text, start, end+strings.IndexByte(text[end:], '\n')+1, "")
}

func deleteInline(text string, table *pair, path []string) (string, bool) {
	for index, child := range table.children {
		if within(child.path, path) {
			return deleteChild(text, table, index), true
		}
		if shorter, found := deleteInline(text, child, path); found {
			return shorter, true
		}
	}
	return text, false
}

func deleteChild(text string, table *pair, index int) string {
	child := table.children[index]
	if index > 0 {
		if gap := table.children[index-1].end; !strings.Contains(text[gap:child.start], "\n") {
			return textedit.Replace(text, gap, child.end, "")
		}
	}
	end := child.end
	if after, hasComma := strings.CutPrefix(strings.TrimLeft(text[end:], " \t\r\n"), ","); hasComma {
		end = len(text) - len(strings.TrimLeft(after, " \t"))
	}
	start := child.start
	if len(table.children) == 1 && text[start-1] == ' ' && text[end] == ' ' {
		start, end = start-1, end+1
	}
	return textedit.Replace(text, start, end, "")
}
