package extract

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/mirror"
)

// update is what must change on disk to turn the previous snapshot into the new one.
type update struct {
	dir      string
	previous previous
	manifest manifest
	changes  []fileswap.Change
	// unreadable holds the paths of scripts that Studio would not let us read.
	unreadable []string
}

// addScripts fills the manifest, and writes each file whose content is not on disk already.
func (u *update) addScripts(contents *mirror.Store, state *mirror.State) error {
	scripts, err := describeAll(contents, state)
	if err != nil {
		return err
	}
	u.manifest.Scripts = make([]script, 0, len(scripts))
	for i, old := range assignFiles(os.DirFS(u.dir), scripts, u.previous.Scripts) {
		s := scripts[i]
		switch {
		case s.source == "":
			u.unreadable = append(u.unreadable, s.Path)
			if old == nil || u.previous.onDisk[old.File] == "" {
				continue
			}
			// Its last text is better than none.
			s = *old
		case (script{SHA256: u.previous.onDisk[s.File]}).holds(s.source):
			s.SHA256 = u.previous.onDisk[s.File]
		default:
			// The sum needs the content now and the swap needs it later; reading twice keeps memory flat.
			content, err := contents.Read(s.source)
			if err != nil {
				return err
			}
			s.SHA256 = fileswap.Sum(content)
			u.write(s.File, func() ([]byte, error) { return contents.Read(s.source) })
		}
		u.manifest.Scripts = append(u.manifest.Scripts, s)
		u.manifest.ScriptCount++
		u.manifest.TotalBytes += s.Bytes
	}
	return nil
}

func describeAll(contents *mirror.Store, state *mirror.State) ([]script, error) {
	var scripts []script
	known := map[string]mirror.Facts{}
	for _, listed := range state.Scripts() {
		if _, read := known[listed.Facts]; !read {
			facts, err := contents.Facts(listed)
			if err != nil {
				return nil, err
			}
			known[listed.Facts] = facts
		}
		scripts = append(scripts, describe(listed, known[listed.Facts]))
	}
	return scripts, nil
}

func (u *update) write(file string, content func() ([]byte, error)) {
	u.changes = append(u.changes, fileswap.Change{Path: file, Content: content, Expect: u.previous.onDisk[file]})
}

func (u *update) addJSON(file string, value any) error {
	content, err := encodeFile(value)
	if err == nil && fileswap.Sum(content) != u.previous.onDisk[file] {
		u.write(file, func() ([]byte, error) { return content, nil })
	}
	return err
}

// removeGone removes the files of scripts that no longer exist.
func (u *update) removeGone() {
	gone := maps.Clone(u.previous.onDisk)
	delete(gone, manifestFile)
	delete(gone, placeFile)
	for _, s := range u.manifest.Scripts {
		delete(gone, s.File)
	}
	for _, file := range slices.Sorted(maps.Keys(gone)) {
		u.changes = append(u.changes, fileswap.Change{Path: file, Expect: gone[file]})
	}
}

// atRisk returns the files about to be replaced or removed that may hold someone's work.
func (u *update) atRisk() (files []string) {
	for _, change := range u.changes {
		if u.previous.unsure[change.Path] {
			files = append(files, change.Path)
		}
	}
	return files
}

// keepCopies adds a copy of each file to the swap, and returns the folder that will hold them.
func (u *update) keepCopies(files []string) string {
	if len(files) == 0 {
		return ""
	}
	copies := ".studio-sidecar-replaced/" + time.Now().UTC().Format("20060102T150405.000Z")
	for _, file := range files {
		u.write(copies+"/"+file, func() ([]byte, error) { return os.ReadFile(filepath.Join(u.dir, file)) })
	}
	return filepath.Join(u.dir, copies)
}
