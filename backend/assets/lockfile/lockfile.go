// Package lockfile reads and writes the file, kept in git, that says which asset each file of a folder is.
package lockfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/opencloud"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

const (
	// Name is the lock file's name in the synced folder.
	Name   = "assets.lock.json"
	format = 1
)

// Lock is the content of a lock file. Its paths are relative to its folder, with forward slashes.
type Lock struct {
	Format int `json:"format"`
	// Folder is a random name by which checkouts of one project know each other.
	Folder  string            `json:"folder"`
	Creator opencloud.Creator `json:"creator,omitempty"`
	Module  string            `json:"module"`
	Files   map[string]Entry  `json:"files"`
	// Unsure holds uploads that may have made an asset, so that no other computer repeats them.
	Unsure map[string]Unsure `json:"unsure,omitempty"`

	// Dir is the synced folder.
	Dir string `json:"-"`
}

// Entry is one uploaded file.
type Entry struct {
	AssetID   string `json:"assetId"`
	AssetType string `json:"assetType"`
	Hash      string `json:"hash"`
	Revision  string `json:"revision,omitempty"`
}

// Unsure is an upload whose result is not known.
type Unsure struct {
	Hash        string `json:"hash"`
	OperationID string `json:"operationId,omitempty"`
}

// readText returns nothing for a file that does not exist.
func readText(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, assetfile.Unreadable(path, err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return append([]byte{}, text...), err
}

func damaged(path string, content []byte, cause error) error {
	if bytes.Contains(content, []byte("\n<<<<<<<")) || bytes.HasPrefix(content, []byte("<<<<<<<")) {
		return problem.Refuse("bad_lock_file", "%s has an unresolved merge conflict.", path).WithFix("Keep the entries of both sides, then sync again.")
	}
	return problem.Refuse("bad_lock_file", "%s cannot be understood: %v.", path, cause).
		WithFix("Restore it from version control. Without it, its files would be uploaded again.")
}

// Read loads a folder's lock. A folder without one gives an empty lock whose Format is 0.
func Read(dir string) (*Lock, error) {
	path := filepath.Join(dir, Name)
	lock := &Lock{Dir: dir}
	content, err := readText(path)
	if err != nil {
		return nil, err
	}
	if content != nil {
		err := json.Unmarshal(content, lock)
		if lock.Format > format {
			return nil, store.NewerFormat(path, lock.Format)
		}
		if err == nil {
			err = lock.check()
		}
		if err != nil {
			return nil, damaged(path, content, err)
		}
	}
	if lock.Files == nil {
		lock.Files = map[string]Entry{}
	}
	if lock.Unsure == nil {
		lock.Unsure = map[string]Unsure{}
	}
	return lock, nil
}

func (l *Lock) check() (err error) {
	if l.Format < 1 {
		return errors.New("it has no format number")
	}
	if l.Creator != "" {
		if l.Creator, err = opencloud.ParseCreator(string(l.Creator), ""); err != nil {
			return errors.New("its creator is neither user:<id> nor group:<id>")
		}
	}
	for name, entry := range l.Files {
		if entry.AssetID, err = opencloud.ParseAssetID(entry.AssetID); err != nil {
			return errors.New(name + " has no asset id")
		}
		l.Files[name] = entry
	}
	return nil
}

// Nearest returns the lock of the closest synced folder at or above dir, or nil. It fills the cache as it goes.
func Nearest(dir string, cache map[string]*Lock) (*Lock, error) {
	if lock, cached := cache[dir]; cached {
		return lock, nil
	}
	lock, err := Read(dir)
	if err == nil && lock.Format == 0 {
		if lock = nil; filepath.Dir(dir) != dir {
			lock, err = Nearest(filepath.Dir(dir), cache)
		}
	}
	if err == nil {
		cache[dir] = lock
	}
	return lock, err
}

// Encode returns the file's bytes, which depend only on its content.
func (l Lock) Encode() []byte {
	l.Format = format
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(l)
	return out.Bytes()
}

// Key is how a lock in dir names a path. It is the same on every system.
func Key(dir, path string) string {
	relative, err := filepath.Rel(dir, path)
	if err != nil {
		relative = path
	}
	return norm.NFC.String(filepath.ToSlash(relative))
}

// PathOf is the reverse of Key.
func (l *Lock) PathOf(key string) string {
	// On Windows, a module on another drive has no relative path.
	if path := filepath.FromSlash(key); filepath.VolumeName(path) != "" {
		return path
	}
	return filepath.Join(l.Dir, filepath.FromSlash(key))
}

// Origin names a file across checkouts.
func (l *Lock) Origin(key string) string { return l.Folder + "/" + key }
