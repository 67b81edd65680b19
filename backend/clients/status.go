package clients

import (
	"fmt"
	"slices"
	"strings"

	"studio-sidecar/backend/clients/jsonc"
	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/statedir"
)

// State is how a client, or one of its files, stands.
type State string

// The states.
const (
	NotInstalled  State = "not_installed"
	NotRegistered State = "not_registered"
	Registered    State = "registered"
	NeedsRepair   State = "needs_repair"
	Unreadable    State = "unreadable"
)

// Words is the state as people read it.
func (s State) Words() string { return strings.ReplaceAll(string(s), "_", " ") }

// Status is one client as its files show it now.
type Status struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	State  State  `json:"state"`
	Reason string `json:"reason,omitempty"`
	// Connected is set while the client has a connection to the hub.
	Connected bool `json:"connected"`
	// Original is set when a file has an entry of the Node.js version.
	Original bool `json:"original"`
	// BuiltIn is set when a file has Studio's own entry, a route that approvals, pause and undo do not cover.
	BuiltIn bool `json:"builtIn"`
	// Waiting is set while a change waits for the person to quit the client.
	Waiting bool `json:"waiting"`
	// Undo names the last change, if there is one to undo.
	Undo Action `json:"undo,omitempty"`
	// ProjectFile is where the client looks inside a project, if it does.
	ProjectFile string       `json:"projectFile,omitempty"`
	Files       []FileStatus `json:"files"`
}

// FileStatus is one list of servers in one file.
type FileStatus struct {
	// ID picks this file in a request.
	ID       string   `json:"id"`
	Path     string   `json:"path"`
	Label    string   `json:"label,omitempty"`
	Scope    Scope    `json:"scope"`
	State    State    `json:"state"`
	Reason   string   `json:"reason,omitempty"`
	Original bool     `json:"original"`
	BuiltIn  bool     `json:"builtIn"`
	Warnings []string `json:"warnings,omitempty"`

	target target
}

// inspect reads all of a client's files. Remembered are the ones that we registered in, by their id.
func (c client) inspect(m Machine, targets []target, installed bool, remembered map[string]registration) Status {
	status := Status{ID: c.id, Name: c.name, ProjectFile: c.projectFile}
	for _, t := range targets {
		_, known := remembered[t.id()]
		file := c.inspectFile(m, t, known)
		status.Original = status.Original || file.Original
		status.BuiltIn = status.BuiltIn || file.BuiltIn
		status.Files = append(status.Files, file)
	}
	status.State, status.Reason = overall(status.Files)
	if !installed {
		status.State, status.Reason = NotInstalled, ""
	}
	return status
}

func (c client) inspectFile(m Machine, t target, known bool) FileStatus {
	status := FileStatus{ID: t.id(), Path: t.Path, Label: t.Label, Scope: t.Scope, State: NeedsRepair, target: t}
	file, err := c.read(t)
	if err != nil {
		status.State, status.Reason = Unreadable, problem.From(err).Cause
		return status
	}
	status.Original, status.BuiltIn, status.Warnings = len(file.originals) > 0, len(file.builtIn) > 0, file.warnings(m)
	switch {
	case status.Original:
		status.Reason = "It starts the Node.js version of Studio Sidecar."
	case !file.ours && known:
		status.Reason = "Our entry is gone from the file. The client may have dropped it."
	case !file.ours:
		status.State = NotRegistered
	case c.chokesOnBOM && strings.HasPrefix(file.text, textedit.BOM):
		status.Reason = fmt.Sprintf("The file starts with a byte order mark, which %s cannot read.", c.name)
	default:
		if status.Reason = c.fault(m, file.entry(EntryName)); status.Reason == "" {
			status.State = Registered
		}
	}
	return status
}

// overall is the state of what one click covers.
func overall(files []FileStatus) (State, string) {
	first := func(state State, scopes ...Scope) *FileStatus {
		i := slices.IndexFunc(files, func(f FileStatus) bool { return f.State == state && slices.Contains(scopes, f.Scope) })
		if i < 0 {
			return nil
		}
		return &files[i]
	}
	if file := first(Unreadable, ScopeUser); file != nil {
		return Unreadable, file.Reason
	}
	if file := first(NeedsRepair, ScopeUser, ScopeOptional); file != nil {
		return NeedsRepair, file.Reason
	}
	if first(Registered, ScopeUser) == nil {
		return NotRegistered, ""
	}
	if file := first(NotRegistered, ScopeUser); file != nil {
		return NeedsRepair, fmt.Sprintf("The client also reads %s, which lacks our entry.", file.Path)
	}
	return Registered, ""
}

// warnings are faults that are the person's to correct.
func (c *config) warnings(m Machine) (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if c.client.chokesOnTrailingCommas {
		comments, commas := jsonc.Extensions(c.text)
		if comments && c.client.chokesOnComments {
			warn("%s has comments, which %s cannot read. Remove them.", c.Path, c.client.name)
		}
		if commas {
			warn("%s has a comma before a closing bracket, which %s cannot read. Remove it.", c.Path, c.client.name)
		}
	}
	if !c.ours {
		return warnings
	}
	entry := c.entry(EntryName)
	variables := c.client.variables(entry)
	if switchedOff(entry) {
		warn("Our entry is switched off in %s. Switch it on there.", c.client.name)
	}
	if plainKey(variables[keyVariable]) != "" {
		warn("Our entry holds %s as plain text. Store the key in Studio Sidecar, and take it out of the file.", keyVariable)
	}
	if home, set := variables[statedir.Variable]; set && m.Env[statedir.Variable] == "" && home != m.usualStateFolder() {
		warn("Our entry sets %s to %v, so the client has settings and approvals of its own.", statedir.Variable, home)
	}
	return warnings
}
