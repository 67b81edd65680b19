package harness

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// LuauFiles returns the text of each .lua and .luau file under dir, by its slash-separated path.
func LuauFiles(t T, dir string) map[string]string {
	t.Helper()
	files, folder := map[string]string{}, os.DirFS(dir)
	Check(t, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".lua", ".luau"}, path.Ext(name)) {
			return err
		}
		source, err := fs.ReadFile(folder, name)
		files[name] = string(source)
		return err
	}))
	return files
}

// RequireSameSources requires that two folders hold the same Luau, byte for byte, under whatever names.
func RequireSameSources(t T, wantDir, gotDir string) {
	t.Helper()
	want, got := LuauFiles(t, wantDir), LuauFiles(t, gotDir)
	if len(want) == 0 || !slices.Equal(slices.Sorted(maps.Values(want)), slices.Sorted(maps.Values(got))) {
		t.Fatalf("the %d Luau files in %s are not the %d in %s", len(got), gotDir, len(want), wantDir)
	}
}
