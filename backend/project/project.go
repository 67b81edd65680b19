// Package project reads a project folder's configuration, and sets one up.
package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/rojo"
	"studio-sidecar/backend/watch"
)

// Our own files in a project.
const (
	Folder     = ".sidecar"
	ConfigFile = Folder + "/project.jsonc"
)

// Project is a folder with its configuration, as it was when loaded.
type Project struct {
	// Dir is absolute and passes through no link.
	Dir    string
	Config Config
	Rojo   []RojoFile
}

// RojoFile is one of a project's Rojo project files.
type RojoFile struct {
	RojoConfig
	Path string
	// Content is nil when Err says why the file cannot be read. Places then has only what our configuration names.
	Content *rojo.ProjectFile
	Err     error
	Places  place.Set
}

// Find returns the nearest folder, from dir upwards, that holds .sidecar.
func Find(dir string) (string, bool) {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, Folder)); err == nil && info.IsDir() {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return "", false
}

// Canonical returns the one spelling of a project's folder. A file in the folder stands for it.
func Canonical(path string) (string, error) {
	dir, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", problem.Refuse("no_project", "The project folder %s does not exist.", path).WithFix("Check its path.")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	if filepath.Base(dir) == Folder {
		dir = filepath.Dir(dir)
	}
	return dir, nil
}

// Load reads the project in a canonical folder. One that has no configuration gets what Init would write.
func Load(dir string, inputs *watch.Inputs) (_ *Project, err error) {
	p := &Project{Dir: dir}
	if path := p.Path(ConfigFile); inputs.Exists(path) {
		p.Config, err = readConfig(path)
	} else {
		p.Config, _, err = discover(dir, inputs)
	}
	if err != nil {
		return nil, err
	}
	for _, entry := range p.Config.Rojo {
		file := RojoFile{RojoConfig: entry, Path: p.Path(entry.File)}
		if file.Content, file.Err = rojo.ReadProjectFile(file.Path, inputs); file.Err == nil {
			file.Path = file.Content.Path()
		}
		file.Places = p.placesOf(file)
		p.Rojo = append(p.Rojo, file)
	}
	return p, nil
}

// Name is the folder's.
func (p *Project) Name() string { return filepath.Base(p.Dir) }

// Path makes a path from the configuration, or from a tool's arguments, absolute.
func (p *Project) Path(written string) string {
	path := filepath.Clean(slashed(written))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
}

// Rel returns a path relative to the project with forward slashes, or as it is when it lies outside.
func (p *Project) Rel(path string) (relative string, inside bool) {
	relative, err := filepath.Rel(p.Dir, path)
	if err != nil || !filepath.IsLocal(relative) {
		return path, false
	}
	return filepath.ToSlash(relative), true
}

// Shown is a path as results give it.
func (p *Project) Shown(path string) string {
	shown, _ := p.Rel(path)
	return shown
}

// SyncTimeout is how long Rojo may take to bring a change to Studio.
func (p *Project) SyncTimeout() time.Duration {
	return time.Duration(cmp.Or(p.Config.SyncTimeoutMs, 7500)) * time.Millisecond
}

// ScenariosDir is where playtest scenarios are kept.
func (p *Project) ScenariosDir() string {
	return p.Path(cmp.Or(p.Config.Scenarios.Directory, Folder+"/scenarios"))
}

// ArtifactsDir is where playtests leave their reports. It may not exist yet.
func (p *Project) ArtifactsDir() string {
	return p.Path(cmp.Or(p.Config.Scenarios.ArtifactsDirectory, Folder+"/artifacts"))
}

// Scenario is a file in the scenarios folder. Its name is its path there, without the extension.
type Scenario struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Scenarios lists the project's scenarios by name.
func (p *Project) Scenarios() []Scenario {
	found, dir := []Scenario{}, p.ScenariosDir()
	_ = filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
		if extension := filepath.Ext(path); err == nil && (extension == ".json" || extension == ".jsonc") {
			name := strings.TrimSuffix(path[len(dir)+1:], extension)
			found = append(found, Scenario{filepath.ToSlash(name), path})
		}
		return nil
	})
	return found
}

// Scenario finds one by its name, its file's name or its path in the project. Read it with jsonfile.
func (p *Project) Scenario(name string) (Scenario, error) {
	all := p.Scenarios()
	matches := slices.DeleteFunc(slices.Clone(all), func(s Scenario) bool {
		return s.Name != name && s.Name+filepath.Ext(s.Path) != slashed(name) && s.Path != p.Path(name)
	})
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return Scenario{}, problem.Refuse("ambiguous_scenario", "Both %s and %s are named %q.", p.Shown(matches[0].Path), p.Shown(matches[1].Path), name).
			WithFix("Add the extension.")
	case len(all) == 0:
		return Scenario{}, problem.Refuse("no_scenario", "There are no scenarios in %s.", p.ScenariosDir()).WithFix("Add one, or give it inline.")
	}
	names := make([]string, len(all))
	for i, scenario := range all {
		names[i] = scenario.Name
	}
	return Scenario{}, problem.Refuse("no_scenario", "The project has no scenario %q.", name).WithFix("It has %s.", strings.Join(names, ", "))
}
