package builtin

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/mirror"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

//go:embed builtin/*.luau
var files embed.FS

var landedProgram = luau.Link([]luau.Library{files}, "builtin/landed")

// A report is for orientation, so it says how many more there are past these.
const (
	mostScripts  = 50
	previewBytes = 200
)

// Insertion is what an asset brought into the place.
type Insertion struct {
	Roots       []Root           `json:"roots"`
	ScriptCount int              `json:"scriptCount"`
	Scripts     []InsertedScript `json:"scripts"`
}

// Root is an inserted instance, with all that it holds.
type Root struct {
	Path        luau.Text `json:"path"`
	ClassName   string    `json:"className"`
	Descendants int       `json:"descendants"`
	// Size and Position are its bounding box in studs, when it has parts.
	Size     []float64 `json:"size,omitempty"`
	Position []float64 `json:"position,omitempty"`
	// Tree has a line for each of the first instances, indented by depth.
	Tree []luau.Text `json:"tree"`
}

// InsertedScript is a script that came with an asset.
type InsertedScript struct {
	Path      string `json:"path"`
	ClassName string `json:"className"`
	Bytes     int    `json:"bytes"`
	Start     string `json:"start"`
}

// countChildren looks at the places where an asset can land. What comes after those children is the asset,
// so the report does not hang on the wording of Studio's reply.
func (i *invocation) countChildren(ctx context.Context) error {
	i.landing = luau.Args{}
	for name := range i.arguments {
		if strings.HasPrefix(strings.ToLower(name), "parent") {
			i.landing["parent"] = i.arguments.text(name)
		}
	}
	var counts []int
	err := i.askLanded(ctx, &counts)
	i.landing["counts"] = counts
	return err
}

func (i *invocation) askLanded(ctx context.Context, into any) error {
	reply, err := i.link.Luau(ctx, i.call.Studio, studio.Call{Program: landedProgram, Args: i.landing})
	if err != nil {
		return err
	}
	return reply.Decode(into)
}

func (i *invocation) describeInsertion(ctx context.Context, before *mirror.State) (_ *Insertion, note string) {
	inserted := &Insertion{Roots: []Root{}, Scripts: []InsertedScript{}}
	err := i.askLanded(ctx, &inserted.Roots)
	if err == nil {
		err = i.findScripts(ctx, before, inserted)
	}
	switch {
	case err != nil:
		return nil, "What landed could not be checked: " + problem.From(err).Cause + " Inspect it for scripts."
	case inserted.ScriptCount > 0:
		return inserted, fmt.Sprintf("Scripts came with this asset (%d). Read them before playing: free models can hide harmful code.", inserted.ScriptCount)
	case len(inserted.Roots) == 0:
		return inserted, "Nothing new was found under the parent or any service, and no script was added anywhere."
	default:
		return inserted, ""
	}
}

// findScripts compares the whole place, so a script is found wherever it went.
func (i *invocation) findScripts(ctx context.Context, before *mirror.State, inserted *Insertion) error {
	after, err := i.Mirror.Current(ctx, i.call)
	if err != nil {
		return err
	}
	old := map[mirror.Route]bool{}
	for _, script := range before.Scripts() {
		old[script.Route] = true
	}
	for _, script := range after.State.Scripts() {
		if old[script.Route] {
			continue
		}
		if inserted.ScriptCount++; inserted.ScriptCount > mostScripts {
			continue
		}
		facts, err := i.Mirror.Facts(script)
		if err != nil {
			return err
		}
		// A script that Studio withholds is still worth naming.
		source, _ := i.Mirror.Read(script.Source)
		inserted.Scripts = append(inserted.Scripts, InsertedScript{
			Path: script.Route.Path(), ClassName: facts.ClassName, Bytes: script.Size,
			Start: strings.ToValidUTF8(string(source[:min(len(source), previewBytes)]), ""),
		})
	}
	return nil
}
