// Package requires finds the modules that a script requires, without running it.
package requires

import (
	"slices"
	"strings"
)

// Dependency is one call of require.
type Dependency struct {
	// Names lead from below game to the module. They are nil when only running the code would tell.
	Names []string
	// Written is the argument as the script has it.
	Written string
}

type reader struct {
	tokens []token
	// instances holds the variables that are known to name one.
	instances map[string][]string
}

// Of reads the source of the script with these names.
func Of(script []string, source string) (found []Dependency) {
	if !strings.Contains(source, "require") {
		return nil
	}
	r := reader{tokensOf(source), map[string][]string{"script": script, "game": {}, "workspace": {"Workspace"}}}
	for i := range r.tokens {
		switch {
		case r.is(i, "local"):
			r.declare(i + 1)
		case r.is(i, "require") && !r.is(i-1, ".") && !r.is(i-1, ":") && r.is(i+1, "(") && r.closing(i+1) > i+1:
			end := r.closing(i + 1)
			names, next := r.instance(i + 2)
			if r.isString(i + 2) {
				names, next = byString(script, r.tokens[i+2].text), i+3
			}
			if next != end && !(r.is(next, ":") && r.is(next+1, ":")) {
				names = nil
			}
			found = append(found, Dependency{names, strings.TrimSpace(source[r.tokens[i+1].end:r.tokens[end].start])})
		case r.is(i, "require") && r.isString(i+1):
			argument := r.tokens[i+1]
			found = append(found, Dependency{byString(script, argument.text), source[argument.start:argument.end]})
		}
	}
	return found
}

func (r reader) is(i int, text string) bool {
	return i >= 0 && i < len(r.tokens) && !r.tokens[i].isString && r.tokens[i].text == text
}

func (r reader) isString(i int) bool { return i < len(r.tokens) && r.tokens[i].isString }

// closing finds the bracket that matches the one at open, or returns open.
func (r reader) closing(open int) int {
	for i, depth := open, 0; i < len(r.tokens); i++ {
		if r.is(i, "(") {
			depth++
		} else if r.is(i, ")") {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return open
}

func (r reader) declare(name int) {
	equals := name + 1
	if r.is(equals, ":") {
		equals += 2
	}
	if !r.is(equals, "=") {
		return
	}
	names, next := r.instance(equals + 1)
	if r.is(next, "or") || r.is(next, "and") {
		names = nil
	}
	r.instances[r.tokens[name].text] = names
}

// instance follows a chain such as script.Parent:WaitForChild("X"), and returns where it ends.
func (r reader) instance(i int) (names []string, next int) {
	if i >= len(r.tokens) || r.isString(i) {
		return nil, i
	}
	names = slices.Clone(r.instances[r.tokens[i].text])
	for i++; names != nil; {
		switch {
		case r.is(i, ".") && r.is(i+1, "Parent"):
			names, i = parentOf(names), i+2
		case r.is(i, ".") && i+1 < len(r.tokens):
			names, i = append(names, r.tokens[i+1].text), i+2
		case r.is(i, "[") && r.isString(i+1) && r.is(i+2, "]"):
			names, i = append(names, r.tokens[i+1].text), i+3
		case r.is(i, ":") && r.is(i+2, "(") && r.isString(i+3) && (r.is(i+4, ")") || r.is(i+1, "WaitForChild") && r.is(i+4, ",")):
			names, i = called(names, r.tokens[i+1].text, r.tokens[i+3].text), r.closing(i+2)+1
		case r.is(i, "["), r.is(i, "("), r.is(i, ":") && !r.is(i+1, ":"):
			return nil, i
		default:
			return names, i
		}
	}
	return nil, i
}

func called(names []string, method, argument string) []string {
	switch method {
	case "GetService", "WaitForChild", "FindFirstChild":
		return append(names, argument)
	case "FindFirstAncestor":
		for names = parentOf(names); len(names) > 0; names = parentOf(names) {
			if names[len(names)-1] == argument {
				return names
			}
		}
	}
	return nil
}

func parentOf(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return slices.Clone(names[:len(names)-1])
}

func byString(script []string, path string) []string {
	parts := strings.Split(path, "/")
	names := map[string][]string{"@game": {}, "@self": slices.Clone(script), ".": parentOf(script), "..": parentOf(parentOf(script))}[parts[0]]
	for _, part := range parts[1:] {
		if names == nil || part == ".." {
			names = parentOf(names)
		} else if part != "." {
			names = append(names, part)
		}
	}
	return names
}
