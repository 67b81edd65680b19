package clients

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/clients/textedit"
)

// repaired returns entry so that it starts this program and reaches this hub. What the person added stays.
func (d dialect) repaired(m Machine, entry textedit.Table) textedit.Table {
	fixed := textedit.Table{}
	maps.Copy(fixed, entry)
	variables := d.variables(entry)
	for _, name := range hubVariables() {
		if value := m.Env[name]; value != "" {
			variables[name] = value
		}
	}

	line := commandLine(entry)
	_, nested := entry["command"].(textedit.Table)
	if nested || len(line) < 2 || !m.isProgram(line[0]) || line[1] != "mcp" {
		d.setCommandLine(fixed, append([]string{m.Program, "mcp"}, ownArguments(line)...))
		// A client would go on using the address of a remote server that had our name.
		delete(fixed, "url")
		if d.kind != "" {
			fixed["type"] = d.kind
		} else if fixed["type"] != "stdio" {
			delete(fixed, "type")
		}
	}
	if d.commandList && len(entry) == 0 {
		fixed["enabled"] = true
	}
	d.setVariables(fixed, variables)
	return fixed
}

// ownArguments are the ones that the person gave to our program, whatever wraps it.
func ownArguments(line []string) []string {
	program := slices.IndexFunc(line, func(word string) bool { return strings.HasPrefix(programName(word), EntryName) })
	if command := slices.Index(line, "mcp"); command > 0 && (program >= 0 || command == 1) {
		return line[command+1:]
	}
	if program == 0 {
		return line[1:]
	}
	return nil
}

// fault says why a client cannot reach this hub through entry, if it cannot.
func (d dialect) fault(m Machine, entry textedit.Table) string {
	line := commandLine(entry)
	switch {
	case same(entry, d.repaired(m, entry)):
		return ""
	case len(line) == 0:
		return "The entry starts no program."
	case !m.isProgram(line[0]) && !exists(line[0]) && strings.Contains(slashed(line[0]), "/"):
		return fmt.Sprintf("The entry starts %s, which is not there.", line[0])
	case !m.isProgram(line[0]):
		return fmt.Sprintf("The entry starts %s, not this copy of Studio Sidecar.", line[0])
	case len(line) < 2 || line[1] != "mcp":
		return "The entry lacks the mcp argument."
	default:
		return "The entry's settings do not lead to this Studio Sidecar."
	}
}

// movedIn merges the original's entry into ours, without its command, and returns its plain-text key apart.
func (d dialect) movedIn(ours, original textedit.Table) (merged textedit.Table, key string) {
	variables := d.variables(original)
	for _, word := range commandLine(original) {
		if name, value, assigns := strings.Cut(word, "="); assigns && strings.HasPrefix(name, "ROBLOX_") {
			variables[name] = value
		}
	}
	if key = plainKey(variables[keyVariable]); key != "" {
		delete(variables, keyVariable)
	}
	maps.DeleteFunc(variables, func(name string, value any) bool {
		return strings.HasPrefix(name, "ROBLOX_") && isUnfilled(fmt.Sprint(value))
	})
	maps.Copy(variables, d.variables(ours))

	merged = maps.Clone(original)
	// The working folder was the original's checkout, which the person may now delete.
	for _, field := range []string{"command", "args", "cwd"} {
		delete(merged, field)
	}
	maps.Copy(merged, ours)
	d.setVariables(merged, variables)
	return merged, key
}
