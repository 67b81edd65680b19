// Package tools knows every tool, ours and Studio's, and helps agents find them.
package tools

import (
	"context"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
)

// Topic announces that Studio's tools have changed.
const Topic = "tools"

// The names of this package's operations.
const (
	SearchTool    = "roblox_search_tools"
	ListOperation = "tools_list"
)

// Discovered are the tools that are only known at run time.
type Discovered interface {
	// Current asks Studio first, if that may bring news and is quick.
	Current(ctx context.Context) catalog.Catalog
	// Find returns one, asking Studio if it is not known yet.
	Find(ctx context.Context, name string) (catalog.Operation, bool, error)
	// Expects reports whether Studio has, or is known to have had, a tool of this name.
	Expects(name string) bool
}

// Service looks operations up.
type Service struct {
	Own    catalog.Catalog
	Studio Discovered
	Gate   *gate.Gate
}

// Ours returns one of Studio Sidecar's own operations.
func (s *Service) Ours(name string) (catalog.Operation, bool) { return s.Own.Find(name) }

// Find returns the operation with this name. Ours win over Studio's.
func (s *Service) Find(ctx context.Context, name string) (catalog.Operation, bool, error) {
	if op, found := s.Own.Find(name); found {
		return op, found, nil
	}
	return s.Studio.Find(ctx, name)
}

// IsTool tells a tool's name from a misspelling.
func (s *Service) IsTool(name string) bool {
	op, found := s.Own.Find(name)
	return op.IsTool() || (!found && s.Studio.Expects(name))
}

// Tool describes one tool in full.
type Tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Effect      catalog.Effect `json:"effect"`
	InputSchema any            `json:"inputSchema"`
}

// Entry is a tool as the faces list it.
type Entry struct {
	Name        string         `json:"name"`
	Title       string         `json:"title"`
	Description string         `json:"description"`
	Effect      catalog.Effect `json:"effect"`
	FromStudio  bool           `json:"fromStudio,omitempty"`
	Off         bool           `json:"off,omitempty"`
	// InputSchema is given for Studio's tools only: every face knows ours.
	InputSchema any `json:"inputSchema,omitempty"`
}

// Listing is every tool.
type Listing struct {
	Tools []Entry `json:"tools"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: SearchTool, Title: "Find a tool", Reach: catalog.Listed, Effect: catalog.Read,
			Description: "Find Roblox tools by name or by what you want to do, with their schemas. Many are not listed: " +
				"Studio's own, Rojo, assets, API reference, skills, notes, asking the person. No query lists all names.",
			Keywords: "discover available catalogue schema",
		}, s.search),
		catalog.Define(catalog.About{Name: ListOperation, Title: "List the tools", Reach: catalog.Internal, Effect: catalog.Read}, s.list),
	}
}

func (s *Service) all(ctx context.Context) catalog.Catalog {
	return append(s.Own.Tools(), slices.DeleteFunc(slices.Clone(s.Studio.Current(ctx)), s.isOwn)...)
}

func (s *Service) isOwn(op catalog.Operation) bool {
	_, found := s.Own.Find(op.Name)
	return found
}

func (s *Service) list(ctx context.Context, _ *catalog.Call, _ catalog.None) (Listing, error) {
	var listing Listing
	for _, op := range s.all(ctx) {
		entry := Entry{Name: op.Name, Title: op.Title, Description: op.Description, Effect: op.Effect, FromStudio: !s.isOwn(op), Off: op.Off}
		if entry.FromStudio {
			entry.InputSchema = op.Schema()
		}
		listing.Tools = append(listing.Tools, entry)
	}
	return listing, nil
}
