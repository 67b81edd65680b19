package studio

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
)

// place says what a window has open.
type place struct {
	placeID, universeID int64
	name, file          string
	// closed is the start page: no place at all.
	closed bool
}

func (p place) title() string {
	if p.file != "" {
		return cmp.Or(p.name, filepath.Base(p.file))
	}
	return cmp.Or(p.name, "Place1")
}

// listedName is the name in list_roblox_studios.
func (p place) listedName() string {
	if p.placeID == 0 {
		return p.title()
	}
	return fmt.Sprintf("%s (placeId: %d)", p.title(), p.placeID)
}

// build replaces the window's DataModels with the place, a game and the scripts in a folder.
func (w *window) build(p place, game, scriptDir string) error {
	engine := w.studio.engine
	if p.closed {
		_, err := engine.Do("close", w.key)
		return err
	}
	placeID, universeID := strconv.FormatInt(p.placeID, 10), strconv.FormatInt(p.universeID, 10)
	if _, err := engine.Do("open", w.key, placeID, universeID, p.title(), game); err != nil {
		return err
	}
	if scriptDir != "" {
		if err := w.loadScripts(os.DirFS(scriptDir)); err != nil {
			return fmt.Errorf("loading %s: %w", scriptDir, err)
		}
	}
	if w.testSide == "" {
		return nil
	}
	_, err := engine.Do("makeTestWindow", w.key, w.key, w.testSide)
	return err
}

func (w *window) loadScripts(dir fs.FS) error {
	return fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || (path.Ext(name) != ".lua" && path.Ext(name) != ".luau") {
			return err
		}
		source, err := fs.ReadFile(dir, name)
		if err != nil {
			return err
		}
		_, err = w.studio.engine.Do("addModule", w.key, name, string(source))
		return err
	})
}
