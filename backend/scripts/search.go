package scripts

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/inspect"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

// SearchInput is a text to find in scripts, a filter for instances, or both.
type SearchInput struct {
	place.Target
	Query   string `json:"query,omitempty"`
	Regex   bool   `json:"regex,omitempty" jsonschema:"query is RE2, not plain text."`
	Context int    `json:"context,omitempty" jsonschema:"Lines around each match."`
	Root    string `json:"root,omitempty" jsonschema:"Only under this path."`
	inspect.Filter
	DataModel place.DataModel `json:"dataModel,omitempty" enum:"Edit,Server,Client"`
	Offset    int             `json:"offset,omitempty"`
}

// SearchOutput is one page of matching lines, or of instances.
type SearchOutput struct {
	Total int `json:"total"`
	// NextOffset is absent on the last page.
	NextOffset int                `json:"nextOffset,omitempty"`
	Note       string             `json:"note,omitempty"`
	Matches    []Match            `json:"matches,omitzero"`
	Instances  []inspect.Instance `json:"instances,omitzero"`
}

func (s *Service) search(ctx context.Context, call *catalog.Call, in SearchInput) (SearchOutput, error) {
	in.Root = cmp.Or(in.Root, "game")
	switch {
	case in.Query != "" && cmp.Or(in.DataModel, place.Edit) != place.Edit:
		return SearchOutput{}, problem.Refuse("bad_arguments", "Scripts are searched as they are in Edit, even during a playtest.").WithFix("Leave dataModel out.")
	case in.Query != "":
		return s.searchText(ctx, call, in)
	case in.Name+in.ClassName+in.Tag+in.Attribute == "":
		return SearchOutput{}, problem.Refuse("bad_arguments", "There is nothing to search for.").WithFix("Give query, name, className, tag or attribute.")
	}
	found, err := s.Inspect.Find(ctx, call, in.DataModel, in.Root, in.Filter, in.Offset)
	return SearchOutput{Total: found.Total, NextOffset: found.NextOffset, Instances: found.Instances}, err
}

func (s *Service) searchText(ctx context.Context, call *catalog.Call, in SearchInput) (SearchOutput, error) {
	grep, err := NewGrep(in)
	if err != nil {
		return SearchOutput{}, err
	}
	index, note, err := s.open(ctx, call)
	if err != nil {
		return SearchOutput{}, err
	}
	scripts, err := index.Under(in.Root)
	if err != nil {
		return SearchOutput{}, err
	}
	describe := s.describer(call)
	for _, script := range scripts {
		if ctx.Err() != nil {
			return SearchOutput{}, ctx.Err()
		}
		if !s.passes(script, in.Filter) {
			continue
		}
		path := index.Text(script.Route)
		source, err := Source(s.Mirror.Store, script, path)
		if err != nil && script.Source != "" {
			return SearchOutput{}, err
		} else if err != nil {
			note += " " + problem.From(err).Cause
		}
		grep.Search(path, source, func() ownership.Provenance { return describe(script, source) })
	}
	if in.Root == "game" && in.Name+in.ClassName+in.Tag+in.Attribute == "" {
		note += s.searchFiles(ctx, call, grep, scripts)
	}
	out := grep.Page()
	out.Note = strings.TrimSpace(note)
	return out, nil
}

// passes applies the filter to a script, from what the mirror keeps of it.
func (s *Service) passes(script mirror.Script, filter inspect.Filter) bool {
	name, part := script.Route.Last().Name, filter.Name
	if !filter.CaseSensitive {
		name, part = strings.ToLower(name), strings.ToLower(part)
	}
	if named := strings.Contains(name, part); !named || filter.ClassName+filter.Tag+filter.Attribute == "" {
		return named
	}
	facts, _ := s.Mirror.Facts(script)
	var attributes map[string]json.RawMessage
	_ = json.Unmarshal(facts.Attributes, &attributes)
	classes := []string{"", facts.ClassName, "LuaSourceContainer", "Instance"}
	if facts.Enabled != nil {
		classes = append(classes, "BaseScript", "Script")
	}
	return slices.Contains(classes, filter.ClassName) &&
		(filter.Tag == "" || slices.Contains(facts.Tags, luau.Text(filter.Tag))) &&
		(filter.Attribute == "" || attributes[filter.Attribute] != nil)
}
