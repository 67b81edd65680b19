package ownership

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"studio-sidecar/backend/jsonfile"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
)

var (
	generatedFiles = []string{"out", "dist", "build", "sourcemap.json"}
	packageFiles   = []string{"Packages", "ServerPackages", "DevPackages", "roblox_packages", "roblox_server_packages", "**/node_modules"}
	binaryEndings  = strings.Fields(".rbxm .rbxl .png .jpg .jpeg .webp .gif .bmp .tga .mp3 .ogg .wav .flac .mp4 .mov .fbx .glb .blend .zip")
)

// File classifies an absolute path, which need not exist, in a project with these Rojo files.
func File(p *project.Project, mappings []Mapping, file string) Owner {
	owner, guarded := guard(p, file)
	for _, mapping := range mappings {
		switch {
		case mapping.Tree != nil && owner.Node == nil:
			owner.Node = mapping.Tree.MadeFrom(file)
		case mapping.Err != nil && !guarded && !atFault(mapping.Err, file):
			broken := unresolved(p, mapping.Err)
			broken.File = owner.File
			return broken
		}
	}
	switch {
	case guarded:
	case owner.Node != nil:
		owner.Class, owner.Reason = Rojo, "Rojo syncs it to Studio. Change it on disk."
	default:
		owner.Class, owner.Reason = Unmapped, "Rojo makes no instance of it at present. It can be changed on disk."
	}
	return owner
}

// atFault lets the file that breaks a project be mended.
func atFault(err error, file string) bool {
	location, ok := problem.From(err).Details.(jsonfile.Location)
	return ok && location.File == file
}

// guard reports whether the path alone puts a file out of bounds.
func guard(p *project.Project, file string) (owner Owner, guarded bool) {
	relative, inside := p.Rel(file)
	owner = Owner{File: relative, Project: p}
	if !inside {
		owner.Class, owner.Reason = Outside, fmt.Sprintf("%s lies outside the project %s.", file, p.Dir)
		return owner, true
	}
	class, reason := byName(p, relative)
	if link := linkIn(p.Dir, relative); link != "" {
		class, reason = Link, "is reached through the link "+link+". Change the file that it leads to"
	}
	owner.Class, owner.Reason = class, relative+" "+reason+"."
	return owner, class != ""
}

// Skipped reports whether a search of the project passes over a file or folder, given relative to the project.
func Skipped(p *project.Project, relative string) bool {
	class, _ := byName(p, relative)
	return class != ""
}

func byName(p *project.Project, relative string) (Class, string) {
	switch {
	case isInternal(p, relative):
		return Generated, "belongs to git, or to the configuration that limits agents. Ask the person to change it"
	case matchesAny(relative, packageFiles, p.Config.Ownership.Packages):
		return Package, "is installed by a package manager. Change the package or its version instead"
	case matchesAny(relative, generatedFiles, p.Config.Ownership.Generated), isBelow(p.Path(relative), p.ArtifactsDir()):
		return Generated, "is written by a build. Change what it is built from"
	case slices.Contains(binaryEndings, strings.ToLower(path.Ext(relative))):
		return Binary, "is not text. Change it with the program that made it"
	default:
		return "", ""
	}
}

// isInternal ignores case, as Windows and macOS do. Scenarios are the agents' to write.
func isInternal(p *project.Project, relative string) bool {
	folded := strings.ToLower(relative)
	parts := strings.Split(folded, "/")
	if slices.Contains(parts, ".git") || folded == ".pi/roblox.json" {
		return true
	}
	scenarios := p.ScenariosDir()
	isScenario := filepath.Base(scenarios) == "scenarios" && isBelow(p.Path(relative), scenarios)
	return slices.Contains(parts, project.Folder) && !isScenario
}

func isBelow(file, dir string) bool { return strings.HasPrefix(file, dir+string(filepath.Separator)) }

// matchesAny takes a pattern that names a folder for everything in it.
func matchesAny(relative string, lists ...[]string) bool {
	return slices.ContainsFunc(slices.Concat(lists...), func(pattern string) bool {
		pattern = path.Clean(strings.ReplaceAll(pattern, `\`, "/"))
		return doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative)
	})
}

// linkIn returns the first part of a path that is a symbolic link or a junction, or "".
func linkIn(dir, relative string) string {
	walked := ""
	for part := range strings.SplitSeq(relative, "/") {
		walked = path.Join(walked, part)
		full := filepath.Join(dir, walked)
		info, err := os.Lstat(full)
		if errors.Is(err, fs.ErrNotExist) {
			break
		}
		if err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			// Windows also calls a file that OneDrive manages irregular, but it has no target.
			if _, err := os.Readlink(full); err == nil {
				return walked
			}
		}
	}
	return ""
}
