package extract

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/store"
)

const mostNamed = 20

// previous is the snapshot that a folder holds now. It is empty for a new folder.
type previous struct {
	manifest
	settings placeSettings
	// onDisk holds the sum of each of its files that is there.
	onDisk map[string]string
	// unsure holds the files that may have someone's work in them.
	unsure map[string]bool
}

func readPrevious(dir string) (previous, error) {
	p := previous{onDisk: map[string]string{}, unsure: map[string]bool{}}
	err := readJSON(filepath.Join(dir, manifestFile), &p.manifest)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !hasVisibleFiles(filepath.Join(dir, "scene")):
		return p, nil
	case p.Format > format:
		return p, store.NewerFormat(filepath.Join(dir, manifestFile), p.Format)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return p, problem.Refuse("foreign_scene", "%s is not a list of files that Studio Sidecar can read: %v.", filepath.Join(dir, manifestFile), err).
			WithFix("Repair it, or give another folder as outDir.")
	case err != nil || !p.isOurs():
		return p, problem.Refuse("foreign_scene", "%s was not written by Studio Sidecar.", filepath.Join(dir, "scene")).WithFix(chooseAnother)
	}
	// The settings are only ever compared, and are rewritten if they cannot be read.
	_ = readJSON(filepath.Join(dir, placeFile), &p.settings)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return p, err
	}
	defer root.Close()
	for _, listed := range append([]script{{File: manifestFile}, {File: placeFile}}, p.Scripts...) {
		if err := p.examine(root, listed); err != nil {
			return p, err
		}
	}
	return p, nil
}

func hasVisibleFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() != ".DS_Store" })
}

func (p *previous) examine(root *os.Root, listed script) error {
	info, err := root.Lstat(listed.File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var content []byte
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is no longer a plain file")
	} else if err == nil {
		content, err = root.ReadFile(listed.File)
	}
	if err != nil {
		return problem.Refuse("edited_on_disk", "%s cannot be replaced: %v.", listed.File, err).WithFix("Move it away, then extract again.")
	}
	sum := fileswap.Sum(content)
	p.onDisk[listed.File] = sum
	// Git on Windows changes line ends by itself, which is nobody's work.
	edited := listed.SHA256 != "" && sum != listed.SHA256 && fileswap.Sum(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) != listed.SHA256
	if edited || p.Format == 0 {
		p.unsure[listed.File] = true
	}
	return nil
}

func (p *previous) isOf(studio place.Studio) bool {
	if p.Format == 0 {
		return p.settings.PlaceID == "" || place.ID(p.settings.PlaceID) == studio.PlaceID
	}
	return p.PlaceKey == placeKey(studio)
}

func (p *previous) errOtherPlace(dir string) error {
	return problem.Refuse("other_place", "%s holds a snapshot of another place, %s (place %s).", dir, p.settings.PlaceName, p.settings.PlaceID).
		WithFix("Give another folder, or pass overwrite to replace it.")
}

func errEdited(files []string) error {
	slices.Sort(files)
	named := strings.Join(files[:min(len(files), mostNamed)], ", ")
	if len(files) > mostNamed {
		named += fmt.Sprintf(" and %d more", len(files)-mostNamed)
	}
	return problem.Refuse("edited_on_disk", "Nothing was written, because these files were edited on disk since the last extraction: %s.", named).
		WithFix("Carry the edits over to Studio, or pass overwrite to replace them; copies are then kept.")
}
