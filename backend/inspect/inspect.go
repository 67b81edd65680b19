// Package inspect reads instances from a live DataModel.
package inspect

import (
	"context"
	"embed"
	"encoding/json"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/results"
	"studio-sidecar/backend/studio"
	"studio-sidecar/backend/values"
)

//go:embed inspect/*.luau
var files embed.FS

// mostPaths keeps a request, and the problems in its answer, small.
const mostPaths = 500

var (
	libraries      = []luau.Library{files, paths.Library(), values.Library(), mirror.Library()}
	inspectProgram = luau.Link(libraries, "inspect/inspect")
	filterProgram  = luau.Link(libraries, "inspect/filter")
)

// Input names instances and what to tell of them.
type Input struct {
	place.Target
	Paths      []string        `json:"paths,omitempty" jsonschema:"Default game."`
	Depth      *int            `json:"depth,omitempty" jsonschema:"Levels of children. Default 1."`
	Properties []string        `json:"properties,omitempty" jsonschema:"Default: a useful set for the class."`
	Selection  bool            `json:"selection,omitempty" jsonschema:"Add what the person has selected."`
	DataModel  place.DataModel `json:"dataModel,omitempty" enum:"Edit,Server,Client"`
	Offset     int             `json:"offset,omitempty"`
}

// Instance is one row of a tree or of a search. Values are in the forms that roblox_mutate takes.
type Instance struct {
	Path       string          `json:"path"`
	ClassName  string          `json:"className"`
	ChildCount int             `json:"childCount,omitempty"`
	Selected   bool            `json:"selected,omitempty"`
	Properties json.RawMessage `json:"properties,omitempty"`
	// Unset properties are nil. Unreadable ones do not exist on the class, or Roblox withholds them.
	Unset      []string        `json:"unset,omitempty"`
	Unreadable []string        `json:"unreadable,omitempty"`
	Attributes json.RawMessage `json:"attributes,omitempty"`
	Tags       json.RawMessage `json:"tags,omitempty"`
	// ScriptSync is the status of an instance that Studio's own Script Sync keeps in a file, both ways.
	ScriptSync string `json:"scriptSync,omitempty"`
	ownership.Provenance
}

// Output is one page of instances, each parent before its children.
type Output struct {
	Total int `json:"total"`
	// NextOffset is absent on the last page.
	NextOffset int `json:"nextOffset,omitempty"`
	// Problems are the paths that named nothing, when others did.
	Problems  []*problem.Problem `json:"problems,omitempty"`
	Instances []Instance         `json:"instances"`
}

// Filter picks instances. Everything that is given must hold.
type Filter struct {
	Name          string `json:"name,omitempty" jsonschema:"Part of a name."`
	ClassName     string `json:"className,omitempty"`
	Tag           string `json:"tag,omitempty"`
	Attribute     string `json:"attribute,omitempty"`
	CaseSensitive bool   `json:"caseSensitive,omitempty"`
}

// Service offers roblox_inspect.
type Service struct {
	Link     *studio.Link
	Mirror   *mirror.Mirror
	Projects *projects.Service
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.Define(catalog.About{
		Name: "roblox_inspect", Title: "Inspect instances", Reach: catalog.Listed, Effect: catalog.Read,
		Description: "Read the tree, properties, attributes and tags of many instances. " +
			`Paths in every tool: game.Workspace.Part or Workspace/Part, ["a.b"] for an odd name, Coin[2] for a twin.`,
		Keywords: "explorer hierarchy children descendants get properties selection selected look",
	}, s.inspect)}
}

func (s *Service) inspect(ctx context.Context, call *catalog.Call, in Input) (Output, error) {
	if len(in.Paths) > mostPaths {
		return Output{}, problem.Refuse("too_large", "There are %d paths, and one call takes %d.", len(in.Paths), mostPaths).WithFix("Make several calls.")
	}
	if len(in.Paths) == 0 && !in.Selection {
		in.Paths = []string{"game"}
	}
	args := luau.Args{"depth": 1, "properties": in.Properties, "selection": in.Selection}
	if in.Depth != nil {
		args["depth"] = *in.Depth
	}
	return s.read(ctx, call, studio.Call{Program: inspectProgram, DataModel: in.DataModel, Args: args}, in.Paths, in.Offset)
}

// Find returns one page of the instances under root that pass the filter.
func (s *Service) Find(ctx context.Context, call *catalog.Call, dataModel place.DataModel, root string, filter Filter, offset int) (Output, error) {
	return s.read(ctx, call, studio.Call{Program: filterProgram, DataModel: dataModel, Args: luau.Args{"filter": filter}}, []string{root}, offset)
}

func (s *Service) read(ctx context.Context, call *catalog.Call, request studio.Call, asked []string, offset int) (out Output, err error) {
	parsed := make([]paths.Path, len(asked))
	for i, text := range asked {
		if parsed[i], err = paths.Parse(text); err != nil {
			return out, err
		}
	}
	offset = max(offset, 0)
	request.Nonce = studio.NewNonce()
	request.Args["paths"], request.Args["offset"], request.Args["pageSize"] = parsed, offset, results.PageSize
	owners, inProject := s.Projects.Context(call)
	if inProject {
		// Half of the page is left for saying who owns each row.
		request.Args["pageSize"] = results.PageSize / 2
		defer func() { s.addProvenance(ctx, call, owners, parsed, out.Instances) }()
	}
	reply, err := s.Link.Luau(ctx, call.Studio, request)
	if err != nil {
		return out, err
	}
	if reply.Status == "withheld" {
		return out, problem.New("withheld", "Roblox does not let agents read the selection in this Studio.").WithFix("Ask the person what is selected.")
	}
	var found struct {
		Total  int
		Rows   []Instance
		Misses []struct {
			paths.Miss
			Index int
		}
	}
	text, err := s.Link.Whole(ctx, call.Studio, request, reply)
	if err == nil {
		err = json.Unmarshal(text, &found)
	}
	out = Output{Total: found.Total, Instances: found.Rows}
	for _, miss := range found.Misses {
		out.Problems = append(out.Problems, miss.Problem(asked[miss.Index], "instance"))
	}
	if len(out.Problems) > 0 && found.Total == 0 {
		return out, out.Problems[0]
	}
	if next := offset + len(found.Rows); next < found.Total {
		out.NextOffset = next
	}
	return out, err
}
