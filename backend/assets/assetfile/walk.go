package assetfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"studio-sidecar/backend/problem"
)

const (
	// MaxFiles is the most that one batch or synced folder may hold.
	MaxFiles   = 10_000
	maxVisited = 20 * MaxFiles
)

// Skipped is something in a folder that is not uploaded, although it might look as if it should be.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Walk lists the uploadable files under a folder, in name order.
func Walk(dir string) (paths []string, skipped []Skipped, err error) {
	visited := 0
	// The trailing separator makes the walk enter dir even when it is a link.
	top := filepath.Clean(dir) + string(filepath.Separator)
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		visited++
		switch {
		case err != nil && path == top:
			return Unreadable(dir, err)
		case err != nil:
			skipped = append(skipped, Skipped{path, Unreadable(path, err).Error()})
		case len(paths) > MaxFiles || visited > maxVisited:
			return TooMany(dir)
		case path != top && IsClutter(entry.Name()) && entry.IsDir():
			return filepath.SkipDir
		case entry.IsDir(), IsClutter(entry.Name()):
		case entry.Type()&fs.ModeSymlink != 0 && isDir(path):
			skipped = append(skipped, Skipped{path, "Links to folders are not followed."})
		default:
			if _, err := formatOf(path); err != nil {
				skipped = append(skipped, Skipped{path, err.Error()})
			} else {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths, skipped, err
}

// TooMany is the refusal for more than MaxFiles.
func TooMany(what string) error {
	return problem.Refuse("too_many_files", "%s holds too many files; a batch takes up to 10,000.", what).WithFix("Choose a smaller folder.")
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsClutter reports whether a name is one that systems, editors and syncing leave in folders.
func IsClutter(name string) bool {
	name = strings.ToLower(name)
	names := []string{"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "node_modules", "icon\r", "assets.lock.json", "assets.luau"}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") || slices.Contains(names, name)
}
