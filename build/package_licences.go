package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const licenceFile = "THIRD-PARTY-LICENSES.txt"

// writeLicences gathers the licence of everything that is linked into either program, on any system.
func (r release) writeLicences() error {
	folders, err := goModuleFolders()
	if err != nil {
		return err
	}
	if err := addFrontendFolders(folders); err != nil {
		return err
	}
	var text strings.Builder
	text.WriteString("Studio Sidecar contains the following software.\n")
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		licences, err := readLicences(folders[name])
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "\n==== %s ====\n\n%s", name, licences)
	}
	return writeFile(filepath.Join(r.work, licenceFile), []byte(text.String()), 0o644)
}

func goModuleFolders() (map[string]string, error) {
	goroot, err := shell{}.lines("go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	// Homebrew keeps Go's licence one folder up.
	if !exists(filepath.Join(goroot[0], "LICENSE")) {
		goroot[0] = filepath.Dir(goroot[0])
	}
	folders := map[string]string{"Go": goroot[0]}
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}{{end}}{{end}}`
	for _, goos := range []string{"linux", "windows", "darwin"} {
		modules, err := shell{}.with("GOOS="+goos, "CGO_ENABLED=1").lines("go", "list", "-deps", "-tags", windowTags, "-f", format, ".")
		if err != nil {
			return nil, err
		}
		for _, module := range modules {
			name, folder, _ := strings.Cut(module, "|")
			folders[name] = folder
		}
	}
	return folders, nil
}

func addFrontendFolders(folders map[string]string) error {
	data, err := os.ReadFile(filepath.Join(frontendDir, "package-lock.json"))
	if err != nil {
		return err
	}
	var lock struct {
		Packages map[string]struct {
			Version          string
			Dev, DevOptional bool
		}
	}
	err = json.Unmarshal(data, &lock)
	for path, npm := range lock.Packages {
		if name, installed := strings.CutPrefix(path, "node_modules/"); installed && !npm.Dev && !npm.DevOptional {
			folders[name+" "+npm.Version] = filepath.Join(frontendDir, path)
		}
	}
	return err
}

func readLicences(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	isLicence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|unlicense)`)
	var text strings.Builder
	for _, entry := range entries {
		if entry.IsDir() || !isLicence.MatchString(entry.Name()) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return "", err
		}
		text.WriteString(strings.TrimSpace(string(data)) + "\n")
	}
	if text.Len() == 0 {
		return "", fmt.Errorf("%s has no licence file, so it cannot be shipped", folder)
	}
	return text.String(), nil
}
