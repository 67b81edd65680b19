// Package rojo resolves a Rojo project to its instance tree, by Rojo's rules and without Rojo.
package rojo

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"studio-sidecar/backend/jsonfile"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/watch"
)

// DefaultPort is where rojo serve listens unless told otherwise.
const DefaultPort = 34872

// ProjectFile is the top level of a *.project.json file.
type ProjectFile struct {
	Schema            string   `json:"$schema"`
	Name              string   `json:"name"`
	ServePort         uint16   `json:"servePort"`
	ServeAddress      string   `json:"serveAddress"`
	ServeAllowedHosts []string `json:"serveAllowedHosts"`
	// ServePlaceIDs is nil when any place may connect, and empty when none may.
	ServePlaceIDs     []uint64        `json:"servePlaceIds"`
	BlockedPlaceIDs   []uint64        `json:"blockedPlaceIds"`
	PlaceID           uint64          `json:"placeId"`
	GameID            uint64          `json:"gameId"`
	EmitLegacyScripts *bool           `json:"emitLegacyScripts"`
	GlobIgnorePaths   []string        `json:"globIgnorePaths"`
	SyncRules         []SyncRule      `json:"syncRules"`
	SyncbackRules     json.RawMessage `json:"syncbackRules"`
	Tree              map[string]any  `json:"tree"`

	doc *jsonfile.Document
}

// SyncRule gives files of a pattern another meaning.
type SyncRule struct {
	Pattern string `json:"pattern"`
	Use     Kind   `json:"use"`
	Exclude string `json:"exclude"`
	Suffix  string `json:"suffix"`
}

var defaultProjects = []string{"default.project.json", "default.project.jsonc"}

// IsProjectFile reports whether a file's name is that of a Rojo project.
func IsProjectFile(name string) bool {
	return strings.HasSuffix(name, ".project.json") || strings.HasSuffix(name, ".project.jsonc")
}

// ReadProjectFile reads a project file, or the default one of a folder.
func ReadProjectFile(path string, inputs *watch.Inputs) (*ProjectFile, error) {
	path, err := locate(path, inputs)
	if err != nil {
		return nil, err
	}
	doc, err := jsonfile.Read(path)
	if err != nil {
		return nil, err
	}
	file := &ProjectFile{Name: impliedName(path), doc: doc}
	if err := doc.Decode(doc.Root, file); err != nil {
		return nil, err
	}
	if file.Tree == nil || doc.Root.Find("/tree") == nil {
		return nil, doc.Find().Fault(`"tree" is missing`)
	}
	return file, nil
}

func locate(path string, inputs *watch.Inputs) (string, error) {
	if info, err := inputs.Stat(path); err != nil || !info.IsDir() {
		return path, nil
	}
	for _, name := range defaultProjects {
		if file := filepath.Join(path, name); inputs.Exists(file) {
			return file, nil
		}
	}
	return "", problem.Refuse("no_project_file", "%s holds no default.project.json.", path).WithFix("Name the Rojo project file itself.")
}

func impliedName(path string) string {
	name := strings.TrimSuffix(stem(filepath.Base(path)), ".project")
	if name == "default" {
		return filepath.Base(filepath.Dir(path))
	}
	return name
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// Path is the file's own.
func (f *ProjectFile) Path() string { return f.doc.Path }
