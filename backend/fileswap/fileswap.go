// Package fileswap changes many files in a folder, all or none. A kill midway is rolled back at the next start.
package fileswap

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"sync"

	"studio-sidecar/backend/store"
)

// Change writes or removes one file.
type Change struct {
	// Path is relative to the folder, with forward slashes.
	Path string
	// Content is nil to remove the file. It is called once, so that only a few files are in memory at a time.
	Content func() ([]byte, error)
	// Expect is the Sum of the file that is there now, or empty when there must be none.
	Expect string
	// Mode, when set, is the written file's. Otherwise it keeps that of the file which it replaces.
	Mode fs.FileMode
	// KeepFolder is a folder above the file that stays even when it is left empty.
	KeepFolder string
}

// Swapper applies changes, and keeps the journal by which they are rolled back.
type Swapper struct {
	journals store.Table[journal]
	turns    sync.Map
}

// Open rolls back whatever was under way when the last hub died.
func Open(db *store.DB) (*Swapper, error) {
	s := &Swapper{journals: store.NewTable[journal](db, "file-swaps")}
	unfinished, err := s.journals.All("")
	for _, j := range unfinished {
		// A folder that cannot be changed now keeps its journal, and is tried again at its next turn.
		if err := s.finish(j); err != nil {
			slog.Warn("interrupted file changes not rolled back", "folder", j.Dir, "error", err)
		}
	}
	return s, err
}

// Turn waits until nobody else is changing the folder, which is given with its symlinks resolved. Call done afterwards.
func (s *Swapper) Turn(ctx context.Context, dir string) (done func(), err error) {
	stored, _ := s.turns.LoadOrStore(dir, make(chan struct{}, 1))
	turn, _ := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	j, unfinished, err := s.journals.Get(dir)
	if unfinished && err == nil {
		err = s.finish(j)
	}
	if err != nil {
		<-turn
		return nil, err
	}
	return func() { <-turn }, nil
}

// Apply makes the changes during the caller's turn. Folders are made as needed, and removed when a change empties them.
func (s *Swapper) Apply(ctx context.Context, dir string, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	j := journal{Dir: dir, Staging: ".studio-sidecar-staging-" + rand.Text()[:8]}
	if err := s.journals.Put(dir, j); err != nil {
		return err
	}
	j.Entries, err = j.stage(ctx, root, changes)
	if err == nil {
		err = s.journals.Put(dir, j)
	}
	if err == nil {
		err = j.swap(root)
	}
	if err == nil {
		// With no entries there is nothing to roll back: this is the commit.
		committed := journal{Dir: j.Dir, Staging: j.Staging}
		if err = s.journals.Put(dir, committed); err == nil {
			j = committed
		}
	}
	return errors.Join(err, s.finish(j))
}

// finish rolls back the journal's entries, then removes its staging folder and the journal.
func (s *Swapper) finish(j journal) error {
	root, err := os.OpenRoot(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return s.journals.Delete(j.Dir)
	}
	if err != nil {
		return err
	}
	defer root.Close()
	if err := j.rollBack(root); err != nil {
		return err
	}
	// A kill while the staging folder is being removed must not look like a swap that got further than it did.
	if len(j.Entries) > 0 {
		if err := s.journals.Put(j.Dir, journal{Dir: j.Dir, Staging: j.Staging}); err != nil {
			return err
		}
	}
	if err := root.RemoveAll(j.Staging); err != nil {
		return err
	}
	return s.journals.Delete(j.Dir)
}
