package tomledit

import (
	"fmt"
	"slices"
	"strings"

	"studio-sidecar/backend/clients/textedit"
)

// Set puts value at path. A new table goes at the end of the file.
func Set(text string, path []string, value any) (string, error) {
	return textedit.KeepingBOM(text, func(body string) (string, error) {
		sections, err := parse(body)
		if err != nil {
			return "", err
		}
		if old := holder(sections, path); old != nil && len(old.path) == len(path) {
			return textedit.Replace(body, old.valueStart, old.end, render(value)), nil
		}
		if body, err = Delete(body, path); err != nil {
			return "", err
		}
		return insert(body, path, value)
	})
}

// insert adds a value that the file does not have.
func insert(text string, path []string, value any) (string, error) {
	sections, err := parse(text)
	if err != nil {
		return "", err
	}
	for _, section := range sections {
		if section.list && within(path, section.path) {
			return "", notATable(text, section.start, section.path)
		}
	}
	if outer := holder(sections, path); outer != nil {
		if !outer.inline {
			return "", notATable(text, outer.start, outer.path)
		}
		return insertInline(text, outer, renderPair(path[len(outer.path):], value)), nil
	}
	if table, isTable := value.(textedit.Table); isTable {
		return appendTable(text, path, table), nil
	}

	parent, newline := path[:len(path)-1], textedit.Newline(text)
	for _, section := range sections {
		if !within(parent, section.path) {
			continue
		}
		line := renderPair(path[len(section.path):], value)
		if len(path) == 1 && len(section.pairs) == 0 {
			return line + newline + text, nil
		}
		usesDottedKeys := slices.ContainsFunc(section.pairs, func(p *pair) bool { return within(p.path, parent) })
		if usesDottedKeys || len(section.path) == len(parent) {
			return textedit.Replace(text, section.end, section.end, newline+line), nil
		}
	}
	return appendTable(text, parent, textedit.Table{path[len(path)-1]: value}), nil
}

func insertInline(text string, table *pair, line string) string {
	if len(table.children) == 0 {
		return textedit.Replace(text, table.valueStart+1, table.valueStart+1, " "+line+" ")
	}
	end := table.children[len(table.children)-1].end
	return textedit.Replace(text, end, end, ", "+line)
}

// appendTable ends the file with a line end only if it had one, so that Delete can undo it exactly.
func appendTable(text string, path []string, table textedit.Table) string {
	newline := textedit.Newline(text)
	lines := []string{"[" + renderKey(path) + "]"}
	for _, key := range textedit.Keys(table) {
		lines = append(lines, renderPair([]string{key}, table[key]))
	}
	block := strings.Join(lines, newline)
	switch {
	case text == "":
		return block + newline
	case strings.HasSuffix(text, "\n"):
		return text + newline + block + newline
	default:
		return text + newline + newline + block
	}
}

func notATable(text string, offset int, path []string) error {
	return &textedit.SyntaxError{Line: textedit.Line(text, offset), Cause: fmt.Sprintf("%s must be a table", renderKey(path))}
}
