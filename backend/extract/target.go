package extract

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rojo"
	"studio-sidecar/backend/statedir"
)

const chooseAnother = "Give a new or empty folder as outDir."

// realPath resolves symlinks in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return cmp.Or(resolved, path)
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// checkTarget refuses a folder in which a snapshot would be a mistake.
func checkTarget(dir string, state statedir.Dir) error {
	home, _ := os.UserHomeDir()
	var what string
	switch info, err := os.Stat(dir); {
	case filepath.Dir(dir) == dir:
		what = "the root of a drive"
	case sameFolder(dir, home):
		what = "the home folder"
	case within(dir, string(state)):
		what = "in Studio Sidecar's own state folder"
	case err == nil && !info.IsDir():
		what = "a file"
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return problem.Refuse("bad_out_dir", "%s cannot be used: %v.", dir, err).WithFix(chooseAnother)
	default:
		return checkContents(dir)
	}
	return problem.Refuse("bad_out_dir", "%s is %s.", dir, what).WithFix(chooseAnother)
}

func checkContents(dir string) error {
	for _, name := range []string{"src", "scene"} {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return problem.Refuse("bad_out_dir", "%s is a link or a file, not a folder.", filepath.Join(dir, name)).WithFix(chooseAnother)
		}
	}
	if project := rojoOwner(filepath.Join(dir, "src")); project != "" {
		return problem.Refuse("rojo_project", "%s belongs to the Rojo project %s, which would sync the snapshot back into Studio.", filepath.Join(dir, "src"), project).
			WithFix(chooseAnother)
	}
	return nil
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || (errA == nil && errB == nil && os.SameFile(infoA, infoB))
}

func within(path, folder string) bool {
	for ; !sameFolder(path, folder); path = filepath.Dir(path) {
		if filepath.Dir(path) == path {
			return false
		}
	}
	return true
}

// rojoOwner returns a project file, beside or above src, that syncs any of it.
func rojoOwner(src string) string {
	for dir := src; filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if project := filepath.Join(dir, entry.Name()); rojo.IsProjectFile(entry.Name()) && syncs(project, src) {
				return project
			}
		}
	}
	return ""
}

func syncs(project, src string) bool {
	mounts, err := rojo.Mounts(project)
	// What a broken project syncs cannot be known, but one right beside src usually syncs it.
	return err != nil && filepath.Dir(project) == filepath.Dir(src) ||
		slices.ContainsFunc(mounts, func(synced string) bool { return within(src, synced) || within(synced, src) })
}
