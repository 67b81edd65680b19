package clients

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"studio-sidecar/backend/clients/textedit"
	"studio-sidecar/backend/problem"
)

// registration remembers that we put our entry in a file, and what else we had to make for it.
// Without it, an entry that the client dropped would look like one that was never there.
type registration struct {
	Target      target `json:"target"`
	MadeSection bool   `json:"madeSection,omitempty"`
	MadeFile    bool   `json:"madeFile,omitempty"`
	// MadeFolders are innermost first.
	MadeFolders []string `json:"madeFolders,omitempty"`
	// Mend restores the white space that removing the entry cannot guess.
	Mend *splice `json:"mend,omitempty"`
}

// edit is a change to one file that has been worked out but not written.
type edit struct {
	before *config
	after  content
	// servers is the list as it will be.
	servers textedit.Table
	// known is what we remembered of the file, and registration what to remember afterwards.
	known, registration *registration
	// keys go to the keychain before they leave the file.
	keys  []string
	notes []string
	// backup is set once the edit has been written.
	backup string
}

// planner works out the edit to one file, given what we remember of it.
type planner func(file *config, known *registration) (*edit, error)

func (e *edit) changesFile() bool { return e.after != e.before.content }

// names lists the entries that differ.
func (e *edit) names() []string {
	both := maps.Clone(e.before.servers)
	maps.Copy(both, e.servers)
	return slices.DeleteFunc(textedit.Keys(both), func(name string) bool { return same(e.before.servers[name], e.servers[name]) })
}

func pick(servers textedit.Table, names []string) textedit.Table {
	picked := maps.Clone(servers)
	maps.DeleteFunc(picked, func(name string, _ any) bool { return !slices.Contains(names, name) })
	return picked
}

// describe shows the whole of each entry that changes, and nothing else of the file.
func (e *edit) describe() FileChange {
	described := FileChange{Path: e.before.Path, Backup: e.backup}
	for _, name := range e.names() {
		described.Before += withoutKeys(e.before.client.showEntry(name, e.before.servers))
		described.After += withoutKeys(e.before.client.showEntry(name, e.servers))
	}
	return described
}

// Diff is the change as lines that start with +, - or a space.
func (f FileChange) Diff() string {
	// The edits come from these very texts, so they cannot fail to apply.
	unified, _ := udiff.ToUnified("", "", f.Before, udiff.Lines(f.Before, f.After), len(f.Before))
	const headerLines = 3
	lines := strings.SplitAfterN(unified, "\n", headerLines+1)
	return lines[len(lines)-1]
}

// verify reads the new text as the client would, so that a fault of ours damages nothing.
func (e *edit) verify() error {
	parsed, err := e.before.client.parse(e.before.target, e.after)
	if err != nil || !same(parsed.servers, e.servers) {
		return problem.Refuse("config_unsupported", "%s is laid out in a way that cannot be changed safely.", e.before.Path).
			WithFix("It has not been changed. Edit the entry by hand.")
	}
	return nil
}

// survived reports whether the file has our changes, though the client may have rewritten it since.
func (e *edit) survived() bool {
	now, err := e.before.client.read(e.before.target)
	names := e.names()
	return err == nil && len(names) > 0 && same(pick(now.servers, names), pick(e.servers, names))
}

// adding registers or repairs, takes over the original's entries and, for alone, removes Studio's own.
func adding(m Machine, alone bool) planner {
	return func(file *config, known *registration) (*edit, error) {
		c := file.client
		planned := &edit{before: file, servers: maps.Clone(file.servers), registration: known}
		var entry textedit.Table
		if file.ours {
			entry = file.entry(EntryName)
		}
		for _, name := range file.originals {
			var key string
			if entry, key = c.movedIn(entry, file.entry(name)); key != "" {
				planned.keys = append(planned.keys, key)
			}
			delete(planned.servers, name)
			planned.note("The entry %q of the Node.js version is replaced, and its settings are kept.", name)
		}
		for _, name := range file.builtIn {
			if alone {
				delete(planned.servers, name)
				planned.note("Studio's own entry %q is removed. Its tools are now reached through Studio Sidecar.", name)
			}
		}
		planned.servers[EntryName] = c.repaired(m, entry)

		text := file.text
		if c.chokesOnBOM && strings.HasPrefix(text, textedit.BOM) {
			text = strings.TrimPrefix(text, textedit.BOM)
			planned.note("The byte order mark is dropped, because %s cannot read a file that has one.", c.name)
		}
		patched, err := c.patch(text, file.sectionPath(), file.servers, planned.servers)
		if err != nil {
			return nil, unreadable(file.Path, err.Error(), "It has not been changed. Correct that line, and try again.")
		}
		planned.after = content{text: patched, exists: true}
		if !file.ours || known == nil {
			planned.registration = register(planned, text)
		}
		if file.Scope == ScopeProject && planned.changesFile() {
			planned.note("The entry holds a path on this computer, so keep it out of what you share with others.")
		}
		return planned, nil
	}
}

func (e *edit) note(format string, args ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, args...))
}

// register notes what it will take to turn the planned text back into the text before.
func register(planned *edit, before string) *registration {
	file := planned.before
	made := &registration{Target: file.target, MadeSection: !file.hasSection, MadeFile: !file.exists}
	for folder := filepath.Dir(file.Path); !exists(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		made.MadeFolders = append(made.MadeFolders, folder)
	}
	if len(planned.servers) != 1 || len(file.servers) != 0 {
		return made
	}
	if left, err := made.rewrite(file, planned.after.text, planned.servers, textedit.Table{}); err == nil && left.text != before {
		made.Mend = spliceBetween(left.text, before)
	}
	return made
}

// rewrite changes a list of servers and, when that empties it, takes away what we made for it.
func (r *registration) rewrite(file *config, text string, old, wanted textedit.Table) (content, error) {
	text, err := file.client.patch(text, file.sectionPath(), old, wanted)
	if err != nil || r == nil || len(wanted) > 0 {
		return content{text: text, exists: true}, err
	}
	if r.MadeSection {
		text, err = file.client.delete(text, file.sectionPath())
	}
	text, _ = r.Mend.apply(text)
	return content{text: text, exists: text != "" || !r.MadeFile}, err
}

// removing takes out our entry, and no other.
func removing(file *config, known *registration) (_ *edit, err error) {
	planned := &edit{before: file, after: file.content, servers: maps.Clone(file.servers)}
	if !file.ours {
		return planned, nil
	}
	delete(planned.servers, EntryName)
	if plainKey(file.client.variables(file.entry(EntryName))[keyVariable]) != "" {
		planned.note("The entry's %s goes with it: no backup holds a key.", keyVariable)
	}
	planned.after, err = known.rewrite(file, file.text, file.servers, planned.servers)
	return planned, err
}
