// Package jsonc changes one value in a JSON file that may have comments and trailing commas,
// and leaves every other byte as it was. Of two equal keys the last counts, as in JavaScript.
package jsonc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"studio-sidecar/backend/clients/textedit"
)

// document is a parsed file whose root is an object.
type document struct {
	text string
	root hujson.Value
}

// parse reads text without a byte order mark. A file with no value in it gets an empty object.
func parse(text string) (*document, error) {
	// The parser wants a line end after a last line comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		filled := withEmptyObject(text)
		if empty, emptyErr := hujson.Parse([]byte(filled)); emptyErr == nil {
			return &document{text: filled, root: empty}, nil
		}
		last := len(strings.TrimRight(text, " \t\r\n"))
		return nil, &textedit.SyntaxError{Line: textedit.Line(text, last), Cause: "the file ends before a bracket, string or comment is closed"}
	}
	if err != nil {
		return nil, syntaxError(err)
	}
	if root.Value.Kind() != '{' {
		return nil, &textedit.SyntaxError{Line: textedit.Line(text, root.StartOffset), Cause: "the file must hold an object in { }"}
	}
	return &document{text: text, root: root}, nil
}

func withEmptyObject(text string) string {
	newline := textedit.Newline(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	return text + "{}" + newline
}

// syntaxError rewords the parser's error, which may quote a whole value and so a secret.
func syntaxError(err error) error {
	found := &textedit.SyntaxError{}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &found.Line)
	found.Cause = errors.Unwrap(err).Error()
	switch {
	case strings.HasPrefix(found.Cause, `invalid literal: "`):
		found.Cause = `a string has a line break or a single backslash in it (write \\ in paths)`
	case strings.HasPrefix(found.Cause, "invalid literal"):
		found.Cause = "a name or value is not in straight double quotes"
	}
	return found
}

// Decode returns the file's values. Numbers stay json.Number, so that none is rounded.
func Decode(text string) (textedit.Table, error) {
	doc, err := parse(strings.TrimPrefix(text, textedit.BOM))
	if err != nil {
		return nil, err
	}
	table, _ := decode(doc.root).(textedit.Table)
	return table, nil
}

func decode(value hujson.Value) any {
	switch node := value.Value.(type) {
	case *hujson.Object:
		table := make(textedit.Table, len(node.Members))
		for _, member := range node.Members {
			table[name(member)] = decode(member.Value)
		}
		return table
	case *hujson.Array:
		list := make([]any, len(node.Elements))
		for i, element := range node.Elements {
			list[i] = decode(element)
		}
		return list
	case hujson.Literal:
		switch node.Kind() {
		case '"':
			return node.String()
		case '0':
			return json.Number(node)
		case 't', 'f':
			return node.Bool()
		}
	}
	return nil
}

// Extensions reports what a file uses beyond standard JSON.
func Extensions(text string) (comments, trailingCommas bool) {
	doc, err := parse(strings.TrimPrefix(text, textedit.BOM))
	if err != nil {
		return false, false
	}
	for value := range doc.root.All() {
		var inside hujson.Extra
		switch node := value.Value.(type) {
		case *hujson.Object:
			inside = node.AfterExtra
			trailingCommas = trailingCommas || endsWithComma(node)
		case *hujson.Array:
			inside = node.AfterExtra
			count := len(node.Elements)
			trailingCommas = trailingCommas || count > 0 && node.Elements[count-1].AfterExtra != nil
		}
		comments = comments || !value.BeforeExtra.IsStandard() || !value.AfterExtra.IsStandard() || !inside.IsStandard()
	}
	return comments, trailingCommas
}

// descend follows path as far as it exists, and returns the value there and the keys left over.
func (d *document) descend(path []string) (value *hujson.Value, rest []string) {
	value = &d.root
	for depth, key := range path {
		object, isObject := value.Value.(*hujson.Object)
		if !isObject {
			return value, path[depth:]
		}
		index := find(object, key)
		if index < 0 {
			return value, path[depth:]
		}
		value = &object.Members[index].Value
	}
	return value, nil
}

func find(object *hujson.Object, key string) int {
	for index, member := range slices.Backward(object.Members) {
		if name(member) == key {
			return index
		}
	}
	return -1
}

func name(member hujson.ObjectMember) string {
	literal, _ := member.Name.Value.(hujson.Literal)
	return literal.String()
}

func endsWithComma(object *hujson.Object) bool {
	count := len(object.Members)
	return count > 0 && object.Members[count-1].Value.AfterExtra != nil
}

// commaAfter is the offset of the comma that follows member.
func commaAfter(member hujson.ObjectMember) int {
	return member.Value.EndOffset + len(member.Value.AfterExtra)
}
