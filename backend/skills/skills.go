// Package skills reads the Markdown guides that agents can ask for: ours, the user's and the project's.
package skills

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/statedir"
)

//go:embed own/*.md
var own embed.FS

const (
	folder = "skills"
	// longest is about what every AI client passes on whole.
	longest = 30_000
)

// Skill is one guide.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Source is sidecar, user or project.
	Source string `json:"source"`
	Text   string `json:"text,omitempty"`
	// Fault says why its file cannot be used.
	Fault string `json:"fault,omitempty"`
}

// Load returns the skills by name. The project's replace the user's of the same name, and those replace ours.
func Load(state statedir.Dir, projectDir string) []Skill {
	found := map[string]Skill{}
	ours, _ := fs.Sub(own, "own")
	collect(found, "sidecar", ours)
	collect(found, "user", os.DirFS(state.Path(folder)))
	// A project may come from anyone, so its links must not lead out of it.
	if root, err := os.OpenRoot(projectDir); err == nil {
		defer root.Close()
		inProject, _ := fs.Sub(root.FS(), path.Join(project.Folder, folder))
		collect(found, "project", inProject)
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
}

// Find returns the skill with this name, in any case.
func Find(all []Skill, name string) (Skill, error) {
	var names []string
	for _, skill := range all {
		switch {
		case skill.Name != nameOf(name):
			names = append(names, skill.Name)
		case skill.Fault != "":
			return skill, problem.New("bad_skill", "The skill %s cannot be read: %s.", skill.Name, skill.Fault).WithFix("Ask the person to correct its file.")
		default:
			return skill, nil
		}
	}
	return Skill{}, problem.Refuse("no_such_skill", "There is no skill named %q.", name).WithFix("The skills are %s.", strings.Join(names, ", "))
}

// collect takes name.md, and name/SKILL.md as other tools lay skills out.
func collect(found map[string]Skill, source string, files fs.FS) {
	entries, _ := fs.ReadDir(files, ".")
	for _, entry := range entries {
		file, name := entry.Name(), entry.Name()
		if extension := filepath.Ext(file); strings.EqualFold(extension, ".md") {
			name = strings.TrimSuffix(file, extension)
		} else {
			file = path.Join(file, "SKILL.md")
		}
		info, err := fs.Stat(files, file)
		if err != nil || !info.Mode().IsRegular() || strings.HasPrefix(file, ".") {
			continue
		}
		skill := Skill{Name: nameOf(name), Source: source}
		if text, err := read(files, file); err == nil {
			skill.Description, skill.Text = parse(text)
		} else {
			skill.Fault = err.Error()
		}
		found[skill.Name] = skill
	}
}

// nameOf makes a name that can be typed as one word, as clients' slash commands need.
func nameOf(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "-")) }

func read(files fs.FS, name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// UTF-16 takes two bytes for a letter.
	data, err := io.ReadAll(io.LimitReader(file, 2*longest+4))
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	switch {
	case len(text) > longest || len(data) > 2*longest+2:
		return "", fmt.Errorf("%s is longer than %d bytes", name, longest)
	case err != nil:
		return "", fmt.Errorf("%s is not saved as UTF-8", name)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}
