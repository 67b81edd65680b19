// Package scripts reads and searches a place's scripts, from the mirror.
package scripts

import (
	"context"
	"fmt"
	"strings"
	"time"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/inspect"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
)

// Service offers roblox_search and roblox_read_scripts.
type Service struct {
	Mirror   *mirror.Mirror
	Inspect  *inspect.Service
	Projects *projects.Service
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: "roblox_search", Title: "Search", Reach: catalog.Listed, Effect: catalog.Read,
			Description: "Search all scripts for query, with true line numbers. Without query, find instances by name, className, tag or attribute. " +
				"Never capped: pass nextOffset as offset.",
			Keywords: "grep find text regex usages references tagged list scripts",
		}, s.search),
		catalog.Define(catalog.About{
			Name: "roblox_read_scripts", Title: "Read scripts", Reach: catalog.Listed, Effect: catalog.Read,
			Description: "Read many scripts as the editor shows them, with line numbers and each one's hash. If next is returned, pass it as scripts.",
			Keywords:    "source code view open cat lines",
		}, s.read),
	}
}

// open returns the place's scripts, and a note if they may be behind Studio.
func (s *Service) open(ctx context.Context, call *catalog.Call) (*paths.Index, string, error) {
	checked, asOf, err := s.Mirror.ForReading(ctx, call)
	if err != nil {
		return nil, "", err
	}
	index := paths.NewIndex(checked.State)
	var notes []string
	if !asOf.IsZero() {
		notes = append(notes, fmt.Sprintf("A playtest is running, so these are the scripts as they were %s ago.", time.Since(asOf).Round(time.Second)))
	}
	for _, route := range checked.LeftOut {
		notes = append(notes, index.Text(route)+" keeps changing, so its text may be behind.")
	}
	return index, strings.Join(notes, " "), nil
}

// Source returns a script's text. path names it if Studio would not let it be read.
func Source(store *mirror.Store, script mirror.Script, path string) (string, error) {
	if script.Source == "" {
		return "", problem.Refuse("unreadable_script", "Studio does not let %s be read.", path).WithFix("Ask the person to open it.")
	}
	content, err := store.Read(script.Source)
	return string(content), err
}

func withoutEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}
