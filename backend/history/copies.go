package history

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
)

const copiesFolder = "place-copies"

// copySavedFile keeps a local place's file before the first write to it in a Studio, and returns the copy's path.
func (h *History) copySavedFile(studio place.Studio) (string, error) {
	session := studio.StudioID + studio.File
	if _, done := h.copied.Load(session); done || studio.File == "" {
		return "", nil
	}
	saved, err := os.Open(studio.File)
	// Under Wine or WSL, Studio's path means nothing here.
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer saved.Close()
	info, err := saved.Stat()
	if err != nil {
		return "", err
	}
	version := luau.Hash(fmt.Append(nil, studio.File, info.Size(), info.ModTime().UnixNano()))
	path := h.dir.Path(copiesFolder, version, "Copy of "+filepath.Base(studio.File))
	if _, err = os.Stat(path); err != nil {
		err = writeCopy(path, saved)
	}
	if err == nil {
		h.copied.Store(session, true)
	}
	return path, err
}

func writeCopy(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "partial")
	if err != nil {
		return err
	}
	_, err = io.Copy(partial, content)
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return errors.Join(err, os.Remove(partial.Name()))
	}
	return os.Rename(partial.Name(), path)
}
