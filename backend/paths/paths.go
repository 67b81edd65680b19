// Package paths reads and writes the paths by which agents and people name instances.
package paths

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/problem"
)

//go:embed paths/*.luau
var files embed.FS

// Library finds instances by path inside Studio.
func Library() luau.Library { return files }

// Segment is one name on a path. Ordinal picks among twins, from 1; 0 means any.
type Segment struct {
	Name    string `json:"name"`
	Ordinal int    `json:"ordinal,omitempty"`
}

// Path runs from a service down. The empty path is game.
type Path []Segment

// Parse reads game.Workspace.Part or Workspace/Part. The first separator decides, so the other is part of names.
// ["a.b"] is a name as it is, and [2] is the second of twins.
func Parse(text string) (Path, error) {
	rest := strings.TrimPrefix(strings.Trim(text, " \t\r\n"), "/")
	if after, isCall := strings.CutPrefix(rest, "game:GetService("); isCall {
		service, tail, _ := strings.Cut(after, ")")
		rest = strings.Trim(service, `"'`) + tail
	}
	if strings.TrimSpace(text) == "" {
		return nil, badPath(text, "it is empty")
	}
	path, separator := Path{}, "./"
	for rest != "" {
		segment, after, fault := cutSegment(rest, separator)
		if fault != "" {
			return nil, badPath(text, fault)
		}
		path, rest = append(path, segment), after
		if rest != "" && strings.Contains(separator, rest[:1]) {
			separator, rest = rest[:1], rest[1:]
		}
	}
	if len(path) > 0 && strings.EqualFold(path[0].Name, "game") {
		path = path[1:]
	}
	if len(path) > 0 && path[0].Name == "workspace" {
		path[0].Name = "Workspace"
	}
	return path, nil
}

func badPath(text, fault string) error {
	return problem.Refuse("bad_path", "%q is not a path: %s.", text, fault).
		WithFix(`Write game.Workspace.Part or Workspace/Part, with ["a.b"] for an odd name and [2] for the second of twins.`)
}

func startsQuoted(text string) bool {
	return strings.HasPrefix(text, `["`) || strings.HasPrefix(text, `['`)
}

func cutSegment(text, separators string) (segment Segment, rest, fault string) {
	ends := func(rest string) bool {
		return rest == "" || strings.Contains(separators, rest[:1]) || startsQuoted(rest)
	}
	if startsQuoted(text) {
		var closed bool
		segment.Name, rest, closed = cutQuoted(text[2:], text[1])
		if segment.Ordinal, rest = cutOrdinal(rest); !closed || !ends(rest) {
			return segment, "", "a quoted name does not end properly"
		}
		return segment, rest, ""
	}
	for end := 0; ; end++ {
		if ordinal, after := cutOrdinal(text[end:]); ends(after) {
			if end == 0 {
				fault = "a name is missing"
			}
			return Segment{Name: text[:end], Ordinal: ordinal}, after, fault
		}
	}
}

func cutQuoted(text string, quote byte) (name, rest string, closed bool) {
	var bytes []byte
	for text != "" && text[0] != quote {
		character, multibyte, tail, err := strconv.UnquoteChar(text, quote)
		if err != nil {
			return "", "", false
		}
		if text = tail; multibyte {
			bytes = utf8.AppendRune(bytes, character)
		} else {
			bytes = append(bytes, byte(character))
		}
	}
	rest, closed = strings.CutPrefix(text, string(quote)+"]")
	return string(bytes), rest, closed
}

func cutOrdinal(text string) (int, string) {
	if inside, opens := strings.CutPrefix(text, "["); opens {
		digits, rest, closes := strings.Cut(inside, "]")
		if ordinal, err := strconv.ParseUint(digits, 10, 31); closes && err == nil && ordinal > 0 {
			return int(ordinal), rest
		}
	}
	return 0, text
}

// String is the exact form, as core/path.luau writes it.
func (p Path) String() string {
	var text strings.Builder
	text.WriteString("game")
	for _, segment := range p {
		text.WriteString(step(segment.Name))
		if segment.Ordinal > 0 {
			fmt.Fprintf(&text, "[%d]", segment.Ordinal)
		}
	}
	return text.String()
}

func step(name string) string {
	valid, odd := utf8.ValidString(name), name == "" || strings.Trim(name, " ") != name
	var quoted []byte
	for _, c := range []byte(name) {
		switch {
		case c < ' ' || c == 0x7f || (c > 0x7f && !valid):
			quoted, odd = fmt.Appendf(quoted, `\x%02x`, c), true
		case c == '"' || c == '\\':
			quoted = append(quoted, '\\', c)
		default:
			quoted = append(quoted, c)
		}
	}
	if odd || strings.ContainsAny(name, `"./[]`) {
		return `["` + string(quoted) + `"]`
	}
	return "." + name
}

// Names are the path's, without what tells twins apart.
func (p Path) Names() []string {
	names := make([]string, len(p))
	for i, segment := range p {
		names[i] = segment.Name
	}
	return names
}

// OfNames is the path with these names.
func OfNames(names []string) Path {
	path := make(Path, len(names))
	for i, name := range names {
		path[i].Name = name
	}
	return path
}

// OfRoute is a route as a path. A route does not show that the first of twins has any.
func OfRoute(route mirror.Route) Path {
	if route == "" {
		return Path{}
	}
	var path Path
	for _, segment := range route.Segments() {
		if segment.Ordinal == 1 {
			segment.Ordinal = 0
		}
		path = append(path, Segment(segment))
	}
	return path
}
