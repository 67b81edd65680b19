package files

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/filename"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rojo"
)

const mostOperations = 200

func (t *Transaction) addAll(operations []Operation) error {
	if len(operations) == 0 || len(operations) > mostOperations {
		return problem.Refuse("bad_arguments", "A transaction has 1 to %d operations, not %d.", mostOperations, len(operations)).WithFix("Split it up.")
	}
	for i, operation := range operations {
		if err := t.add(operation); err != nil {
			refusal := *problem.From(err)
			refusal.Cause = fmt.Sprintf("Operation %d: %s", i+1, refusal.Cause)
			return &refusal
		}
	}
	return nil
}

func (t *Transaction) add(op Operation) error {
	moves := op.Kind == "move"
	if (op.Content != nil) != (op.Kind == "write") || (op.Target == "") != moves || (op.From != "") != moves || (op.To != "") != moves {
		return problem.Refuse("bad_arguments", "These are not the fields of a %s.", op.Kind).
			WithFix("A write takes target and content, a delete takes target, and a move takes from and to.")
	}
	file, owner, err := t.open(op.Target + op.From)
	if err != nil {
		return err
	}
	if err := t.checkHash(file, owner, op); err != nil {
		return err
	}
	switch {
	case op.Kind == "write":
		return file.setText(*op.Content)
	case file.before == nil:
		return problem.Refuse("no_such_file", "%s does not exist.", file.path).WithFix("Give its path from the project's folder, %s.", t.project.Dir)
	case !moves:
		file.after = nil
		return nil
	}
	destination, _, err := t.open(op.To)
	if err != nil {
		return err
	}
	if destination.before != nil {
		return problem.Refuse("file_exists", "%s exists already.", destination.path).WithFix("Delete it first, or move to another name.")
	}
	destination.after, file.after = file.before, nil
	return nil
}

func (t *Transaction) checkHash(file *change, owner ownership.Owner, op Operation) error {
	expected := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(op.ExpectedSHA256)), "sha256:")
	required := t.project.Config.Ownership.RequireHash
	switch {
	case expected != "" && expected != file.before.sum():
		return problem.Refuse("stale_hash", "%s has changed since it was read, or has gone.", file.path).WithFix("Read it again, and redo the change on what is there now.")
	case expected == "" && op.Kind == "write" && file.before != nil && owner.Class == ownership.Rojo && (required == nil || *required):
		return problem.Refuse("hash_required", "%s exists and Rojo syncs it, so replacing it needs expectedSha256.", file.path).
			WithFix("Read the file, and pass the sha256 that roblox_ownership gives; or use roblox_edit_scripts.")
	default:
		return nil
	}
}

// open takes a file into the transaction, if agents may change it.
func (t *Transaction) open(target string) (*change, ownership.Owner, error) {
	owner, isInstance := ownership.Target(t.project, t.mappings, target)
	if isInstance && (owner.Class != ownership.Rojo || !owner.HasSource()) {
		return nil, owner, owner.Refusal(target)
	}
	path := t.project.Path(target)
	if isInstance {
		path = owner.Node.Origin
	}
	if relative, inside := t.project.Rel(path); inside {
		path = asOnDisk(t.project.Dir, relative)
	}
	if owner = ownership.File(t.project, t.mappings, path); owner.Class != ownership.Rojo && owner.Class != ownership.Unmapped {
		return nil, owner, owner.Refusal(target)
	}
	if slices.ContainsFunc(strings.Split(owner.File, "/"), func(name string) bool { return !filename.IsSafe(name) || isShortName(name) }) {
		return nil, owner, problem.Refuse("bad_path", "%q is not a name that a file can have on every system.", owner.File).WithFix("Choose another.")
	}
	file, err := t.take(owner.File)
	return file, owner, err
}

// isShortName recognises the other names that Windows has for folders that we guard.
func isShortName(name string) bool {
	stem, _, short := strings.Cut(strings.ToUpper(name), "~")
	return short && slices.Contains([]string{"GIT", "SIDECA", "PI"}, stem)
}

// asOnDisk spells a path as its existing parts are spelt, where the file system takes another case for the same name.
func asOnDisk(dir, relative string) string {
	for name := range strings.SplitSeq(relative, "/") {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			entries, _ := os.ReadDir(dir)
			exact := slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == name })
			if i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), name) }); i >= 0 && !exact {
				name = entries[i].Name()
			}
		}
		dir = filepath.Join(dir, name)
	}
	return dir
}

// setText gives the new text the line ends that most of the file's lines have.
func (c *change) setText(text string) error {
	if len(text) > largestFile {
		return tooLarge(c.path)
	}
	c.after = &version{content: []byte(text)}
	if c.before == nil {
		return nil
	}
	if bytes.IndexByte(c.before.content, 0) >= 0 {
		return ownership.Owner{Class: ownership.Binary, File: c.path, Reason: "It is not UTF-8 text. Change it with the program that made it."}.Refusal(c.path)
	}
	c.after.mode = c.before.mode
	lines, plain := bytes.Count(c.before.content, []byte("\n")), rojo.SourceOf(c.after.content)
	switch {
	case lines == 0:
	case plain == rojo.SourceOf(c.before.content):
		c.after = c.before
	case 2*bytes.Count(c.before.content, []byte("\r\n")) > lines:
		c.after.content = []byte(strings.ReplaceAll(plain, "\n", "\r\n"))
	default:
		c.after.content = []byte(plain)
	}
	return nil
}
