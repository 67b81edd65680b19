package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/gate"
)

const (
	// Schemas are costly to read, so only the best matches come with theirs.
	mostSchemas = 4
	schemaBytes = 12_000
	mostOthers  = 8
)

// SearchInput is what an agent is looking for.
type SearchInput struct {
	Query string `json:"query,omitempty"`
}

// Match is a tool that was found.
type Match struct {
	Tool
	// Unavailable says why calling it would be refused.
	Unavailable string `json:"unavailable,omitempty"`
}

// Matches are the tools that were found, best first.
type Matches struct {
	Tools []Match `json:"tools"`
	// Others are further tools, as "name: title".
	Others []string `json:"others,omitempty"`
	Next   string   `json:"next"`
}

func (s *Service) search(ctx context.Context, call *catalog.Call, in SearchInput) (Matches, error) {
	offered := slices.DeleteFunc(s.all(ctx), func(op catalog.Operation) bool { return slices.Contains(call.Caller.Disabled, op.Name) })
	ranked := rank(offered, in.Query, s.isOwn)
	matches := Matches{Tools: []Match{}, Next: "Call one with roblox_call_tool. Search for another's name to get its schema."}
	if len(ranked) == 0 {
		if strings.TrimSpace(in.Query) != "" {
			matches.Next = "Nothing matches those words, so these are all the tools. Search for a name to get its schema."
		}
		matches.Others = titled(offered)
		return matches, nil
	}
	size := 0
	for _, op := range ranked[:min(len(ranked), mostSchemas)] {
		match := s.describe(call.Caller, op)
		encoded, err := json.Marshal(match)
		if err != nil {
			return matches, err
		}
		if size += len(encoded); size > schemaBytes && len(matches.Tools) > 0 {
			break
		}
		matches.Tools = append(matches.Tools, match)
	}
	rest := ranked[len(matches.Tools):]
	matches.Others = titled(rest[:min(len(rest), mostOthers)])
	return matches, nil
}

func (s *Service) describe(caller catalog.Caller, op catalog.Operation) Match {
	match := Match{Tool: Tool{Name: op.Name, Description: op.Description, Effect: op.Effect, InputSchema: op.Schema()}}
	if refusal := s.Gate.Check(caller, gate.Reading(op.About)); refusal != nil {
		match.Unavailable = refusal.Error()
	}
	return match
}

func titled(ops catalog.Catalog) (lines []string) {
	for _, op := range ops {
		lines = append(lines, op.Name+": "+op.Title)
	}
	return lines
}
