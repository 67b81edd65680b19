package scripts

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/rojo"
)

const largestSearched = 8 << 20

// describer says where a script comes from.
type describer func(script mirror.Script, source string) ownership.Provenance

func (s *Service) describer(call *catalog.Call) describer {
	owners, inProject := s.Projects.Context(call)
	return func(script mirror.Script, source string) ownership.Provenance {
		if !inProject {
			return ownership.Provenance{}
		}
		names := script.Route.Names()
		return owners.Instance(names).OfScript(names, source)
	}
}

// searchFiles adds the text files of the caller's project, but for those that were just searched as scripts.
// It passes over hidden files, which hold secrets, and over builds and packages. It returns a note on what else it left out.
func (s *Service) searchFiles(ctx context.Context, call *catalog.Call, grep *Grep, searched []mirror.Script) (note string) {
	if call.Caller.Binding.Dir == "" {
		return ""
	}
	p, err := s.Projects.Load(call.Caller.Binding.Dir)
	if err != nil {
		return " The project's files were not searched. " + err.Error()
	}
	mappings, inStudio := s.Projects.Mappings(p), map[[2]string]bool{}
	for _, script := range searched {
		inStudio[[2]string{script.Route.Path(), script.Source}] = true
	}
	isSynced := func(path string, content []byte) bool {
		for _, mapping := range mappings {
			if mapping.Tree != nil && mapping.Tree.MadeFrom(path) != nil &&
				inStudio[[2]string{strings.Join(mapping.Tree.MadeFrom(path).Names(), "/"), luau.Hash([]byte(rojo.SourceOf(content)))}] {
				return true
			}
		}
		return false
	}
	unread := 0
	_ = filepath.WalkDir(p.Dir, func(path string, entry fs.DirEntry, err error) error {
		skipped := err != nil || path != p.Dir && (strings.HasPrefix(entry.Name(), ".") || ownership.Skipped(p, p.Shown(path)))
		if skipped && entry != nil && entry.IsDir() {
			return filepath.SkipDir
		}
		if skipped || !entry.Type().IsRegular() {
			return ctx.Err()
		}
		switch content, read := readSmall(path, entry); {
		case !read:
			unread++
		case bytes.IndexByte(content, 0) < 0 && !isSynced(path, content):
			grep.Search(p.Shown(path), string(content), func() ownership.Provenance { return ownership.File(p, mappings, path).OfFile(content) })
		}
		return ctx.Err()
	})
	if unread > 0 {
		note = fmt.Sprintf(" %d of the project's files were not searched: they are unreadable, or larger than %d MiB.", unread, largestSearched>>20)
	}
	return note
}

func readSmall(path string, entry fs.DirEntry) ([]byte, bool) {
	if info, err := entry.Info(); err != nil || info.Size() > largestSearched {
		return nil, false
	}
	content, err := os.ReadFile(path)
	return content, err == nil
}
