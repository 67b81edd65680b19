package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

// arguments are a call's arguments, each as it was sent.
type arguments map[string]json.RawMessage

func (a arguments) text(name string) (text string) {
	_ = json.Unmarshal(a[name], &text)
	return text
}

// targetedInput is arguments that also name a place.
type targetedInput struct {
	place.Target
	arguments
}

// invocation is one call to one of Studio's tools.
type invocation struct {
	*Service
	kind
	call      *catalog.Call
	arguments arguments
	preview   catalog.Preview
	// unchanged each refuse the call if a file is no longer as it was previewed.
	unchanged []func() error
	edited    *editedScript
	// landing is where insert_asset may put its asset, and what was there.
	landing luau.Args
}

func (s *Service) define(defined definition) (catalog.Operation, error) {
	schemas, err := parseSchemas(defined.InputSchema)
	if err != nil {
		return catalog.Operation{}, err
	}
	kind, _ := classify(defined.Name)
	about := catalog.About{
		Name: defined.Name, Title: cmp.Or(defined.Title, titleOf(defined.Name)), Description: defined.Description,
		Keywords: kind.keywords, Reach: catalog.Searchable, Effect: kind.effect, Off: kind.off,
	}
	decode := func(conformed json.RawMessage) (any, error) {
		var all arguments
		if err := json.Unmarshal(conformed, &all); err != nil || !schemas.targeted {
			return all, err
		}
		return splitTarget(all, schemas.ours)
	}
	return catalog.DefineFound(about, schemas.shown, schemas.checked, decode, s.plan), nil
}

func titleOf(name string) string {
	words := strings.ReplaceAll(name, "_", " ")
	return strings.ToUpper(words[:min(1, len(words))]) + words[min(1, len(words)):]
}

func splitTarget(all arguments, ours []string) (in targetedInput, err error) {
	named := arguments{}
	for _, name := range ours {
		named[name] = all[name]
		delete(all, name)
	}
	in.arguments, in.PlaceFile = all, named.text("placeFile")
	in.StudioID = cmp.Or(named.text("studioId"), named.text(studioIDArgument))
	if other := named.text(studioIDArgument); other != "" && other != in.StudioID {
		return in, problem.Refuse("bad_arguments", "studioId and studio_id name different Studios.").WithFix("Give one of them.")
	}
	err = in.PlaceID.UnmarshalText([]byte(named.text("placeId")))
	return in, err
}

func (s *Service) plan(ctx context.Context, call *catalog.Call, in any) (plan catalog.Plan[Output], err error) {
	kind, known := classify(call.Tool)
	i := &invocation{Service: s, kind: kind, call: call}
	switch in := in.(type) {
	case targetedInput:
		i.arguments, plan.Run = in.arguments, i.runInPlace
	case arguments:
		i.arguments, plan.Run = in, i.send
		if err := mayGoUntargeted(call, known); err != nil {
			return plan, err
		}
	}
	if err := i.checkFiles(known); err != nil {
		return plan, err
	}
	i.preview.Summary = "Use Studio's " + call.Tool
	switch call.Tool {
	case executeLuau:
		i.previewLuau()
	case multiEdit:
		err = i.previewEdit(ctx)
	case startStopPlay:
		i.preview.Summary = map[bool]string{true: "Start a playtest", false: "Stop the playtest"}[i.starts()]
	default:
		i.previewArguments(known)
	}
	plan.Preview = i.preview
	return plan, err
}

// mayGoUntargeted refuses a tool without studio_id wherever it could reach a place that we have not checked.
func mayGoUntargeted(call *catalog.Call, known bool) error {
	switch {
	case call.Tool == listStudios:
		return nil
	case known:
		return problem.Refuse(studio.CodeTooOld, "This StudioMCP's %s cannot be told which Studio to use.", call.Tool).WithFix("Update Studio.")
	case len(call.Caller.Places) > 0 || call.Caller.Binding.Places.Closed:
		return problem.Refuse("place_not_allowed", "This connection is bound to places, and %s cannot be kept to them.", call.Tool).
			WithFix("Ask the person to do this in Studio.")
	default:
		return nil
	}
}

func (i *invocation) dataModel() place.DataModel {
	return place.DataModel(cmp.Or(i.arguments.text("datamodel_type"), string(place.Edit)))
}

func (i *invocation) starts() bool { return string(i.arguments["is_start"]) == "true" }

func (i *invocation) previewLuau() {
	i.preview = catalog.Preview{Summary: "Run Luau in Edit", Luau: i.arguments.text("code"), Warning: "Only scripts can be brought back afterwards."}
	if i.dataModel() != place.Edit {
		i.preview.Summary, i.preview.Warning = "Run Luau in the playtest's "+string(i.dataModel()), playNote
	}
}

func (i *invocation) previewArguments(known bool) {
	var facts []catalog.Fact
	for _, name := range slices.Sorted(maps.Keys(i.arguments)) {
		facts = append(facts, catalog.Fact{Label: name, Value: cmp.Or(i.arguments.text(name), string(i.arguments[name]))})
	}
	i.preview.Facts = append(facts, i.preview.Facts...)
	switch {
	case !known:
		i.preview.Warning = fmt.Sprintf("Studio Sidecar does not know what %s does, and can bring back only scripts.", i.call.Tool)
	case i.call.Tool == insertAsset:
		i.preview.Warning = "An asset can hold scripts. They are reported once it has landed."
	case i.effect == catalog.Permanent:
		i.preview.Warning = "Studio Sidecar cannot undo this."
	}
}
