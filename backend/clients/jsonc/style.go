package jsonc

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"studio-sidecar/backend/clients/textedit"
)

// style is how new text is laid out. With no newline it stays on one line.
type style struct {
	newline string
	indent  string
	step    string
}

// style is the file's layout on the line that holds offset.
func (d *document) style(offset int) style {
	found := style{newline: textedit.Newline(d.text), indent: textedit.Indent(d.text, offset), step: "  "}
	root, _ := d.root.Value.(*hujson.Object)
	if len(root.Members) == 0 {
		return found
	}
	if !strings.Contains(d.text[d.root.StartOffset:d.root.EndOffset], "\n") {
		found.newline = ""
	}
	if step := textedit.Indent(d.text, root.Members[0].Name.StartOffset); step != "" {
		found.step = step
	}
	return found
}

func (s style) deeper() style {
	s.indent += s.step
	return s
}

func (s style) lineBreak() string {
	if s.newline == "" {
		return ""
	}
	return s.newline + s.indent
}

func (s style) member(key string, value any) string {
	return string(hujson.String(key)) + ": " + s.value(value)
}

func (s style) value(value any) string {
	var parts []string
	switch value := value.(type) {
	case textedit.Table:
		if len(value) == 0 {
			return "{}"
		}
		inner := s.deeper()
		for _, key := range textedit.Keys(value) {
			parts = append(parts, inner.lineBreak()+inner.member(key, value[key]))
		}
		return "{" + strings.Join(parts, ",") + s.lineBreak() + "}"
	case []any:
		for _, element := range value {
			parts = append(parts, s.value(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		return string(hujson.String(value))
	case nil:
		return "null"
	default:
		return fmt.Sprint(value)
	}
}
