package mirror

import (
	"strings"
	"time"

	"studio-sidecar/backend/store"
)

// quietTime is longer than a card waits, so no planned call still relies on content that nothing names.
const quietTime = 15 * time.Minute

// Keeper marks the content that a sweep leaves.
type Keeper struct {
	store *Store
	// unkept holds the size on disk of what has not been marked.
	unkept map[string]int
	// Bytes is the size on disk of what has been.
	Bytes int64
}

// Content keeps one piece, and reports whether that is news.
func (k *Keeper) Content(hash string) bool {
	size, unkept := k.unkept[hash]
	k.Bytes += int64(size)
	delete(k.unkept, hash)
	return unkept
}

// State keeps a state and all that it names.
func (k *Keeper) State(id string) error {
	if !k.Content(id) {
		return nil
	}
	index, err := k.store.Read(id)
	if err != nil {
		return err
	}
	for bucketID := range strings.FieldsSeq(string(index)) {
		if !k.Content(bucketID) {
			continue
		}
		listing, err := k.store.Read(bucketID)
		if err != nil {
			return err
		}
		scripts, err := parseListing(listing)
		if err != nil {
			return err
		}
		for _, script := range scripts {
			k.Content(script.Source)
			k.Content(script.Facts)
		}
	}
	return nil
}

// Sweep deletes the mirrors last confirmed before oldest, and all content that neither the others nor keep mark.
// While calls are using the store it does nothing, and says so.
func (s *Store) Sweep(oldest time.Time, keep func(*Keeper) error) (swept bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.usedAt) < quietTime {
		return false, nil
	}
	sizes, err := s.content.Sizes()
	if err != nil {
		return false, err
	}
	heads := map[string]head{}
	if err := s.heads.Each("", func(key string, latest head) error { heads[key] = latest; return nil }); err != nil {
		return false, err
	}
	keeper := &Keeper{store: s, unkept: sizes}
	for key, latest := range heads {
		if latest.CheckedAt.After(oldest) || s.loaded[key].CheckedAt.After(oldest) {
			if err := keeper.State(latest.StateID); err != nil {
				return false, err
			}
			delete(heads, key)
		}
	}
	if err := keep(keeper); err != nil {
		return false, err
	}
	clear(s.loaded)
	return true, s.db.Update(func(tx store.Tx) error {
		for key := range heads {
			if err := s.heads.In(tx).Delete(key); err != nil {
				return err
			}
		}
		for hash := range keeper.unkept {
			if err := s.content.In(tx).Delete(hash); err != nil {
				return err
			}
		}
		return nil
	})
}
