// Package tomledit changes one value in a TOML file and leaves every other byte as it was.
// It finds values by their parsed keys, whether written as tables, dotted keys or inline tables.
package tomledit

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"studio-sidecar/backend/clients/textedit"
)

// section is a table header and the pairs under it. The first section has no header.
type section struct {
	path  []string
	start int // of the header's line
	end   int // of the last pair's line, before its line end
	list  bool
	pairs []*pair
}

// pair is one `key = value`, with the key's full path from the root.
type pair struct {
	path       []string
	start      int
	valueStart int
	end        int
	inline     bool
	children   []*pair
}

// Decode returns the file's values.
func Decode(text string) (textedit.Table, error) {
	table := textedit.Table{}
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, textedit.BOM)), &table)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		cause := strings.TrimPrefix(located.Error(), "toml: ")
		if strings.Contains(cause, "escape") {
			cause += ` (between double quotes, write \\ in paths)`
		}
		return nil, &textedit.SyntaxError{Line: line, Cause: cause}
	}
	return table, err
}

// parse lays out a valid file that has no byte order mark.
func parse(text string) ([]*section, error) {
	if _, err := Decode(text); err != nil {
		return nil, err
	}
	current := &section{}
	sections := []*section{current}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			found := readPair(text, current.path, node)
			current.pairs = append(current.pairs, found)
			current.end = textedit.LineEnd(text, found.end)
			continue
		}
		path, end := readKey(nil, node)
		current = &section{
			path:  path,
			start: textedit.LineStart(text, end),
			end:   textedit.LineEnd(text, end),
			list:  node.Kind == unstable.ArrayTable,
		}
		sections = append(sections, current)
	}
	return sections, parser.Error()
}

func readKey(parent []string, node *unstable.Node) (path []string, end int) {
	path = slices.Clone(parent)
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		path = append(path, string(part.Data))
		end = int(part.Raw.Offset + part.Raw.Length)
	}
	return path, end
}

func readPair(text string, parent []string, node *unstable.Node) *pair {
	path, keyEnd := readKey(parent, node)
	found := &pair{
		path:       path,
		start:      int(node.Raw.Offset),
		valueStart: len(text) - len(strings.TrimLeft(text[keyEnd:], " \t=")),
		end:        int(node.Raw.Offset + node.Raw.Length),
		inline:     node.Value().Kind == unstable.InlineTable,
	}
	if found.inline {
		for children := node.Value().Children(); children.Next(); {
			found.children = append(found.children, readPair(text, path, children.Node()))
		}
	}
	return found
}

// holder is the innermost pair whose value is the one at path or contains it.
func holder(sections []*section, path []string) *pair {
	var found *pair
	var visit func(pairs []*pair)
	visit = func(pairs []*pair) {
		for _, candidate := range pairs {
			if within(path, candidate.path) {
				found = candidate
				visit(candidate.children)
			}
		}
	}
	for _, section := range sections {
		visit(section.pairs)
	}
	return found
}

// within reports whether path is outer or lies inside it.
func within(path, outer []string) bool {
	return len(path) >= len(outer) && slices.Equal(path[:len(outer)], outer)
}
