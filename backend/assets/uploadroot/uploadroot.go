// Package uploadroot keeps agents' uploads inside the folders that the person allowed.
package uploadroot

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"studio-sidecar/backend/assets/assetfile"
	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/hardlink"
)

// Variable lists folders for one connection, in place of those in the settings.
const Variable = "ROBLOX_UPLOAD_ROOT"

// Roots are the allowed folders.
type Roots []string

// For returns the caller's own folders, or else the configured ones.
func For(caller catalog.Caller, configured []string) Roots {
	roots := Roots{}
	if strings.TrimSpace(caller.Env[Variable]) == "" {
		return append(roots, configured...)
	}
	for _, listed := range filepath.SplitList(caller.Env[Variable]) {
		if root, err := caller.Abs(listed); err == nil {
			roots = append(roots, root)
		}
	}
	return roots
}

// Resolve follows a path's links, and refuses it if it is then in no allowed folder.
func (r Roots) Resolve(path string) (string, error) {
	dir, inside, err := r.locate(path)
	return filepath.Join(dir, inside), err
}

// locate compares folders by identity, so spelling, case and links on the way make no difference.
func (r Roots) locate(path string) (root, inside string, err error) {
	const ask = "Ask the person to allow its folder for uploads in Studio Sidecar, or to upload it themselves. Do not copy it elsewhere to get round this."
	if len(r) == 0 {
		return "", "", problem.Refuse("upload_folder", "No folder is allowed for uploads (the setting uploadRoots, or %s).", Variable).WithFix(ask)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", "", assetfile.Unreadable(path, err)
	}
	for dir, last := resolved, ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if r.has(dir) {
			inside, err := filepath.Rel(dir, resolved)
			return dir, inside, err
		}
	}
	return "", "", problem.Refuse("upload_folder", "%s is, or links to, something outside the folders allowed for uploads (%s).", path, strings.Join(r, ", ")).
		WithFix(ask)
}

func (r Roots) has(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return false
	}
	for _, root := range r {
		if allowed, err := os.Stat(root); err == nil && os.SameFile(info, allowed) {
			return true
		}
	}
	return false
}

// Open opens a file that is inside an allowed folder and has no other name.
func (r Roots) Open(path string) (*os.File, error) {
	dir, inside, err := r.locate(path)
	if err != nil {
		return nil, err
	}
	// Opening through the root holds even if a link is put in the way after the check.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, assetfile.Unreadable(path, err)
	}
	defer root.Close()
	file, err := root.OpenFile(inside, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, assetfile.Unreadable(path, err)
	}
	if err := checkOpened(file, path); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

func checkOpened(file *os.File, path string) error {
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return assetfile.Unreadable(path, err)
	}
	names, err := hardlink.Count(file)
	if err != nil {
		return assetfile.Unreadable(path, err)
	}
	if names > 1 {
		return problem.Refuse("upload_folder", "%s has another hard link, so it may be a file from outside the allowed folders.", path).
			WithFix("Ask the person to upload it themselves.")
	}
	return nil
}
