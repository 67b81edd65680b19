package fileswap

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"studio-sidecar/backend/problem"
)

// CodeChanged is the problem code for a file that is not as a change expects.
const CodeChanged = "file_changed"

// stagers overlap their waits for the disk.
const stagers = 16

// journal is a swap under way. How far it got is read from which staged files are still there.
type journal struct {
	Dir     string  `json:"dir"`
	Staging string  `json:"staging"`
	Entries []entry `json:"entries"`
}

// entry holds the sums of a file before and after; each is empty when there is no file.
type entry struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
	Keep   string `json:"keep,omitempty"`
}

// Sum is content's SHA-256 in hex.
func Sum(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func (j journal) staged(i int) string { return j.Staging + "/new-" + strconv.Itoa(i) }
func (j journal) aside(i int) string  { return j.Staging + "/old-" + strconv.Itoa(i) }

func (j journal) stage(ctx context.Context, root *os.Root, changes []Change) ([]entry, error) {
	if err := root.Mkdir(j.Staging, 0o700); err != nil {
		return nil, err
	}
	// Removals go first, because they may free a name: on most desktops Foo and foo are one file.
	changes = slices.Concat(
		slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Content != nil }),
		slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Content == nil }),
	)
	entries := make([]entry, len(changes))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(stagers)
	for i, change := range changes {
		entries[i] = entry{Path: change.Path, Before: change.Expect, Keep: change.KeepFolder}
		if change.Content != nil {
			group.Go(func() (err error) {
				if err = ctx.Err(); err == nil {
					entries[i].After, err = stageFile(root, j.staged(i), change)
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return entries, nil
}

func stageFile(root *os.Root, name string, change Change) (sum string, err error) {
	content, err := change.Content()
	if err != nil {
		return "", err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if replaced, statErr := root.Stat(change.Path); change.Mode == 0 && statErr == nil && change.Expect != "" {
		change.Mode = replaced.Mode().Perm()
	}
	if err == nil && change.Mode != 0 {
		err = file.Chmod(change.Mode)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", err
	}
	if sum = Sum(content); sumOf(root, name) != sum {
		return "", problem.New("disk_fault", "%s read back differently from how it was written.", change.Path).WithFix("Check the disk.")
	}
	return sum, nil
}

// sumOf is empty for no file, and matches no sum for anything but a readable, regular file.
func sumOf(root *os.Root, name string) string {
	info, err := root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if err == nil && info.Mode().IsRegular() {
		if content, err := root.ReadFile(name); err == nil {
			return Sum(content)
		}
	}
	return "not a file"
}

func (j journal) swap(root *os.Root) error {
	for i, e := range j.Entries {
		if sumOf(root, e.Path) != e.Before {
			return problem.New(CodeChanged, "%s was changed on disk meanwhile, so no file was changed.", e.Path).WithFix("Look at it, then try again.")
		}
		if err := j.swapFile(root, i, e); err != nil {
			return err
		}
	}
	return nil
}

func (j journal) swapFile(root *os.Root, i int, e entry) error {
	// With a hard link the old file stays in place until the new one replaces it, so a watcher never sees it missing.
	if e.Before != "" && (e.After == "" || root.Link(e.Path, j.aside(i)) != nil) {
		if err := root.Rename(e.Path, j.aside(i)); err != nil {
			return err
		}
	}
	if e.After == "" {
		removeEmptyParents(root, e)
		return nil
	}
	return moveIn(root, j.staged(i), e.Path)
}

func (j journal) rollBack(root *os.Root) error {
	for i, e := range slices.Backward(j.Entries) {
		now := sumOf(root, e.Path)
		movedIn := e.After != "" && !exists(root, j.staged(i))
		var err error
		switch {
		case now != "" && (!movedIn || now != e.After):
			// It was not reached, or someone has worked on it since.
		case exists(root, j.aside(i)):
			err = moveIn(root, j.aside(i), e.Path)
		case e.Before == "":
			if now != "" {
				err = root.Remove(e.Path)
			}
			removeEmptyParents(root, e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func exists(root *os.Root, name string) bool {
	_, err := root.Lstat(name)
	return err == nil
}

func moveIn(root *os.Root, from, to string) error {
	if err := root.MkdirAll(path.Dir(to), 0o755); err != nil {
		return err
	}
	return root.Rename(from, to)
}

func removeEmptyParents(root *os.Root, e entry) {
	for dir := path.Dir(e.Path); dir != "." && dir != e.Keep; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
			return
		}
	}
}
