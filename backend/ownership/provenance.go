package ownership

import (
	"os"
	"slices"
	"strings"

	"studio-sidecar/backend/fileswap"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/requires"
	"studio-sidecar/backend/rojo"
)

const (
	longestWritten = 120
	provenanceKeys = 60
)

// Provenance says where something comes from, in the results of tools that read. Outside projects it is empty.
type Provenance struct {
	Owner Class  `json:"owner,omitempty"`
	File  string `json:"file,omitempty"`
	// SHA256 is the file's, or for a script without one, its source's.
	SHA256 string `json:"sha256,omitempty"`
	// OutOfSync says that the file has another text than Studio.
	OutOfSync bool `json:"outOfSync,omitempty"`
	// Requires has a path for each module, or the code as written where only running it would tell.
	Requires []string `json:"requires,omitempty"`
}

// Size is about what it adds to a reply.
func (p Provenance) Size() int {
	if p.Owner == "" {
		return 0
	}
	return provenanceKeys + len(p.File) + len(p.SHA256) + len(strings.Join(p.Requires, `","`))
}

// Brief gives the owner and the file.
func (o Owner) Brief() Provenance { return Provenance{Owner: o.Class, File: o.File} }

// OfScript describes the script with these names, whose text in Studio is source.
func (o Owner) OfScript(names []string, source string) Provenance {
	described := o.Brief()
	described.SHA256, described.Requires = fileswap.Sum([]byte(source)), requiredBy(names, source)
	if o.HasSource() {
		content, _ := os.ReadFile(o.Node.Origin)
		described.SHA256, described.OutOfSync = fileswap.Sum(content), rojo.SourceOf(content) != source
	}
	return described
}

// OfFile describes a file with this content.
func (o Owner) OfFile(content []byte) Provenance {
	described := o.Brief()
	described.SHA256 = fileswap.Sum(content)
	if o.HasSource() && o.Project.Shown(o.Node.Origin) == o.File {
		described.Requires = requiredBy(o.Node.Names(), string(content))
	}
	return described
}

func requiredBy(names []string, source string) (modules []string) {
	for _, dependency := range requires.Of(names, source) {
		module := paths.OfNames(dependency.Names).String()
		if dependency.Names == nil {
			module = strings.ToValidUTF8(dependency.Written[:min(len(dependency.Written), longestWritten)], "")
		}
		if !slices.Contains(modules, module) {
			modules = append(modules, module)
		}
	}
	return modules
}
