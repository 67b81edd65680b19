package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/filename"
	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/validation"
)

const (
	largestFile        = 16 << 20
	largestTransaction = 64 << 20
)

// version is a file's content at one time. Nil stands for no file.
type version struct {
	content []byte
	// mode is 0 for a new file's default.
	mode fs.FileMode
}

func (v *version) sum() string {
	if v == nil {
		return ""
	}
	return fileswap.Sum(v.content)
}

func (v *version) text() string {
	if v == nil {
		return ""
	}
	return string(v.content)
}

// change is one file of a transaction. Its path is relative to the project.
type change struct {
	path          string
	before, after *version
}

func (c *change) described() Changed {
	described := Changed{File: c.path, Status: "wrote", SHA256: c.after.sum()}
	switch {
	case c.before.sum() == described.SHA256:
		described.Status = "unchanged"
	case c.before == nil:
		described.Status = "created"
	case c.after == nil:
		described.Status = "deleted"
	}
	return described
}

// Transaction gathers changes to one project. Nothing is written until its plan runs.
type Transaction struct {
	service  *Service
	call     *catalog.Call
	project  *project.Project
	mappings []ownership.Mapping
	label    string
	undoes   string
	changes  []*change
	size     int64

	validate  func(context.Context) (validation.Result, error)
	rollsBack bool
}

// Begin starts a transaction.
func (s *Service) Begin(call *catalog.Call, p *project.Project, label string) *Transaction {
	return &Transaction{service: s, call: call, project: p, mappings: s.Projects.Mappings(p), label: label}
}

// Write adds the writing of a file whose SHA-256 is expected, or which is new when that is empty.
func (t *Transaction) Write(path, text, expected string) error {
	return t.add(Operation{Kind: "write", Target: path, Content: &text, ExpectedSHA256: expected})
}

// take reads a file into the transaction, unchanged so far.
func (t *Transaction) take(path string) (*change, error) {
	mine := filename.Fold(path) + "/"
	for _, other := range t.changes {
		if theirs := filename.Fold(other.path) + "/"; strings.HasPrefix(mine, theirs) || strings.HasPrefix(theirs, mine) {
			return nil, problem.Refuse("overlap", "%s overlaps %s, which the transaction changes already.", path, other.path).
				WithFix("Name each file once, or use two transactions.")
		}
	}
	taken := &change{path: path}
	info, err := os.Lstat(t.project.Path(path))
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, problem.Refuse("bad_path", "%s cannot be used: %v.", path, errors.Unwrap(err))
	case info.IsDir() || info.Mode()&^fs.ModeIrregular&fs.ModeType != 0:
		return nil, problem.Refuse("bad_path", "%s is not a plain file.", path).WithFix("For a folder, name each file in it.")
	case info.Size() > largestFile || t.size+info.Size() > largestTransaction:
		return nil, tooLarge(path)
	default:
		t.size += info.Size()
		taken.before = &version{mode: info.Mode().Perm()}
		if taken.before.content, err = os.ReadFile(t.project.Path(path)); err != nil {
			return nil, err
		}
	}
	taken.after, t.changes = taken.before, append(t.changes, taken)
	return taken, nil
}

func tooLarge(path string) error {
	return problem.Refuse("too_large", "With %s, the limit of %d MiB a file or %d MiB a transaction is passed.", path, largestFile>>20, largestTransaction>>20).
		WithFix("Split it up.")
}

func (t *Transaction) output() (out Output) {
	for _, c := range t.changes {
		out.Files = append(out.Files, c.described())
	}
	return out
}

func (t *Transaction) effective() []*change {
	return slices.DeleteFunc(slices.Clone(t.changes), func(c *change) bool { return c.before.sum() == c.after.sum() })
}

// DryRun is the plan that only says what would happen.
func (t *Transaction) DryRun() catalog.Plan[Output] {
	out := t.output()
	out.DryRun, out.Note = true, "Nothing was written, so the sync and the project's checks were not tried."
	return catalog.Plan[Output]{Effect: catalog.Read, Run: func(context.Context) (Output, error) { return out, nil }}
}

// Plan previews the transaction.
func (t *Transaction) Plan() catalog.Plan[Output] {
	summary := fmt.Sprintf("Change %d files", len(t.changes))
	if len(t.changes) == 1 {
		summary = "Change " + t.changes[0].path
	}
	preview := catalog.Preview{Summary: summary, Facts: []catalog.Fact{{Label: "Project", Value: t.project.Dir}}}
	if t.label != "" {
		preview.Facts = append(preview.Facts, catalog.Fact{Label: "Label", Value: t.label})
	}
	t.label = cmp.Or(t.label, summary)
	for _, c := range t.effective() {
		preview.Diffs = append(preview.Diffs, catalog.Diff{Path: c.path, Before: c.before.text(), After: c.after.text()})
	}
	return catalog.Plan[Output]{Preview: preview, Run: t.run}
}

func (t *Transaction) run(ctx context.Context) (out Output, err error) {
	out = t.output()
	if out.CheckpointID, err = t.apply(ctx, pointPrefix+t.call.ID); err != nil {
		return out, err
	}
	out.Applied = true
	if t.validate != nil {
		t.check(ctx, &out)
	}
	paths := make([]string, len(t.changes))
	for i, c := range t.changes {
		paths[i] = t.project.Path(c.path)
	}
	proof := t.service.Sync.Prove(ctx, t.call, t.mappings, paths)
	out.Sync = &proof
	return out, nil
}

// apply stores the restore point, then swaps the files. With nothing to change there is no point, and no id.
func (t *Transaction) apply(ctx context.Context, id string) (string, error) {
	changes := t.effective()
	if len(changes) == 0 {
		return "", nil
	}
	done, err := t.service.Swapper.Turn(ctx, t.project.Dir)
	if err != nil {
		return "", err
	}
	defer done()
	swaps := make([]fileswap.Change, len(changes))
	for i, c := range changes {
		// An approval can take minutes, in which a folder may have become a link.
		if owner := ownership.File(t.project, nil, t.project.Path(c.path)); owner.Class != ownership.Unmapped {
			return "", owner.Refusal(c.path)
		}
		swaps[i] = fileswap.Change{Path: c.path, Expect: c.before.sum(), KeepFolder: t.mountAbove(c.path)}
		if c.after != nil {
			swaps[i].Content, swaps[i].Mode = func() ([]byte, error) { return c.after.content, nil }, c.after.mode
		}
	}
	point, err := t.service.Points.begin(id, t, changes)
	if err != nil {
		return "", problem.Refuse("no_restore_point", "Nothing was changed, because no restore point could be stored: %v.", err).WithFix("Free some disk space.")
	}
	err = t.service.Swapper.Apply(ctx, t.project.Dir, swaps)
	t.service.Points.settle(point, err == nil)
	t.service.Bus.Publish(projects.Topic, nil)
	return id, err
}

// mountAbove returns the deepest folder around a file that a $path names. Removing it would break the project.
func (t *Transaction) mountAbove(path string) (deepest string) {
	for _, mapping := range t.mappings {
		if mapping.Tree == nil {
			continue
		}
		for _, mount := range mapping.Tree.Mounts {
			if dir := t.project.Shown(mount); strings.HasPrefix(path, dir+"/") && len(dir) > len(deepest) {
				deepest = dir
			}
		}
	}
	return deepest
}

// check validates the applied change, and takes it back if asked to.
func (t *Transaction) check(ctx context.Context, out *Output) {
	result, err := t.validate(ctx)
	if err != nil {
		result.Status, result.Note = validation.Failed, err.Error()
	}
	out.Validation = &result
	if result.Status == validation.Passed || !t.rollsBack || out.CheckpointID == "" {
		return
	}
	inverse := t.service.Begin(t.call, t.project, "Roll back: "+t.label)
	inverse.undoes = out.CheckpointID
	for _, c := range t.effective() {
		inverse.changes = append(inverse.changes, &change{path: c.path, before: c.after, after: c.before})
	}
	// The sync to prove is now that of the way back.
	id, err := inverse.apply(context.WithoutCancel(ctx), out.CheckpointID+"-back")
	if err != nil {
		out.Note = "Validation did not pass, but the change could not be rolled back. " + err.Error()
		return
	}
	t.mappings = inverse.mappings
	out.Applied, out.RolledBack, out.CheckpointID, out.Files = false, true, id, inverse.output().Files
	out.Note = "Validation did not pass, so the files are as they were. Restoring checkpointId brings the change back."
}
