package ownership

import (
	"os"
	"strings"

	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/rojo"
)

// Target classifies a file's path in a project, or an instance written from game down.
// A name such as game.project.json is a file's, because no service follows game.
func Target(p *project.Project, mappings []Mapping, written string) (owner Owner, isInstance bool) {
	names := instanceNames(written)
	if _, err := os.Lstat(p.Path(written)); err == nil || names == nil {
		return File(p, mappings, p.Path(written)), false
	}
	// No place is named, so the Rojo files that make the instance speak for it.
	var makers Place
	for _, mapping := range mappings {
		if mapping.instance(names).Class != Studio {
			makers = append(makers, mapping)
		}
	}
	return makers.Instance(names), true
}

func instanceNames(written string) []string {
	path, err := paths.Parse(written)
	fromGame := strings.HasPrefix(written, "game.") || strings.HasPrefix(written, "game/")
	if err != nil || !fromGame || len(path) == 0 || rojo.ImpliedClass("DataModel", path[0].Name) == "" {
		return nil
	}
	return path.Names()
}
