package clients

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/clients/jsonc"
	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/clients/tomledit"
)

// EntryName is our server's name in every client.
const EntryName = "studio-sidecar"

// dialect is how a client's file spells a server.
type dialect struct {
	toml    bool
	section string
	// kind is the value of "type", for clients that want one.
	kind string
	// commandList is set when the program and its arguments are one list.
	commandList bool
	// env is the key of the variables, when it is not "env".
	env string
}

func (d dialect) decode(text string) (textedit.Table, error) {
	if d.toml {
		return tomledit.Decode(text)
	}
	return jsonc.Decode(text)
}

func (d dialect) set(text string, path []string, value any) (string, error) {
	if d.toml {
		return tomledit.Set(text, path, value)
	}
	return jsonc.Set(text, path, value)
}

func (d dialect) delete(text string, path []string) (string, error) {
	if d.toml {
		return tomledit.Delete(text, path)
	}
	return jsonc.Delete(text, path)
}

// patch turns the table at path from old into wanted, and touches only the values that differ.
func (d dialect) patch(text string, path []string, old, wanted textedit.Table) (_ string, err error) {
	// Additions come first, so that a table is never left empty on the way.
	for _, key := range textedit.Keys(wanted) {
		at := append(slices.Clone(path), key)
		before, existed := old[key]
		oldTable, wasTable := before.(textedit.Table)
		newTable, isTable := wanted[key].(textedit.Table)
		switch {
		case wasTable && isTable:
			text, err = d.patch(text, at, oldTable, newTable)
		case !existed || !same(before, wanted[key]):
			text, err = d.set(text, at, wanted[key])
		}
		if err != nil {
			return "", err
		}
	}
	for _, key := range textedit.Keys(old) {
		if _, stays := wanted[key]; stays {
			continue
		}
		if text, err = d.delete(text, append(slices.Clone(path), key)); err != nil {
			return "", err
		}
	}
	return text, nil
}

// same compares decoded values. Unlike reflect.DeepEqual, it finds a TOML nan equal to itself.
func same(a, b any) bool {
	return fingerprint(a) == fingerprint(b)
}

func fingerprint(value any) string {
	return fmt.Sprintf("%q", value)
}

// show writes servers as a file of their own.
func (d dialect) show(servers textedit.Table) string {
	// Patching an empty file cannot fail.
	text, _ := d.patch("", []string{d.section}, nil, servers)
	return text
}

// showEntry writes one server without the brackets around the list, or nothing if it is not there.
func (d dialect) showEntry(name string, servers textedit.Table) string {
	text := d.show(pick(servers, []string{name}))
	if d.toml || text == "" {
		return text
	}
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(text, "\n    ", "\n")))
	return strings.Join(lines[2:len(lines)-2], "")
}

// commandLine is the program and arguments of an entry in any client's spelling.
func commandLine(entry textedit.Table) []string {
	var words []any
	switch command := entry["command"].(type) {
	case []any:
		words = command
	case textedit.Table: // Zed's older form
		args, _ := command["args"].([]any)
		words = append([]any{command["path"]}, args...)
	case string:
		args, _ := entry["args"].([]any)
		words = append([]any{command}, args...)
	}
	line := make([]string, len(words))
	for i, word := range words {
		line[i] = fmt.Sprint(word)
	}
	return line
}

func (d dialect) setCommandLine(entry textedit.Table, line []string) {
	words := make([]any, len(line))
	for i, word := range line {
		words[i] = word
	}
	if d.commandList {
		entry["command"] = words
		return
	}
	entry["command"], entry["args"] = words[0], words[1:]
}

func (d dialect) envKey() string { return cmp.Or(d.env, "env") }

// variables returns a copy of an entry's variables.
func (d dialect) variables(entry textedit.Table) textedit.Table {
	copied := textedit.Table{}
	for _, path := range [][]string{{"command", "env"}, {d.envKey()}} {
		value, _ := textedit.Lookup(entry, path...)
		variables, _ := value.(textedit.Table)
		maps.Copy(copied, variables)
	}
	return copied
}

func (d dialect) setVariables(entry, variables textedit.Table) {
	if len(variables) > 0 {
		entry[d.envKey()] = variables
	} else if len(d.variables(entry)) > 0 {
		delete(entry, d.envKey())
	}
}
