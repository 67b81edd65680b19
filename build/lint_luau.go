package main

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"studio-sidecar/e2e/toolbox"
)

func lintLuau() error {
	return errors.Join(selene(), stylua("--check"))
}

func selene() error {
	program, err := toolbox.Selene()
	if err != nil {
		return err
	}
	return runOnLuauFiles([]string{program, "--display-style", "quiet", "--no-summary"})
}

func stylua(flags ...string) error {
	argv, err := toolbox.StyLua()
	if err != nil {
		return err
	}
	return runOnLuauFiles(append(argv, flags...))
}

func runOnLuauFiles(argv []string) error {
	var files []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "build"}, entry.Name()):
			return filepath.SkipDir
		case filepath.Ext(path) == ".luau":
			files = append(files, path)
		}
		return nil
	})
	if err != nil || len(files) == 0 {
		return err
	}
	return shell{}.run(append(argv, files...)...)
}
