package assets_test

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"studio-sidecar/backend/assets/queue"
	"studio-sidecar/e2e/harness"
)

type specOperation struct {
	OperationID string
	Parameters  []struct{ Name, In string }
	RequestBody struct {
		Content map[string]struct {
			Schema struct {
				Properties map[string]any
				Required   []string
			}
		}
	}
}

type spec struct {
	Paths      map[string]map[string]specOperation
	Components struct{ Schemas map[string]json.RawMessage }
}

// assetSchema is the spec's Asset, closed to fields that the spec does not name.
func (s spec) assetSchema(t *testing.T) *jsonschema.Resolved {
	root := &jsonschema.Schema{Ref: "#/$defs/Asset", Defs: map[string]*jsonschema.Schema{}}
	// The spec marks some references "required": true, which JSON Schema has no place for.
	misplaced := regexp.MustCompile(`,\s*"required":\s*(true|false)`)
	for name, text := range s.Components.Schemas {
		schema := &jsonschema.Schema{}
		must(t, json.Unmarshal([]byte(strings.ReplaceAll(misplaced.ReplaceAllString(string(text), ""), "#/components/schemas/", "#/$defs/")), schema))
		if schema.Type == "object" {
			schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		}
		root.Defs[name] = schema
	}
	resolved, err := root.Resolve(nil)
	must(t, err)
	return resolved
}

func (s spec) find(t *testing.T, method, path string) specOperation {
	for template, methods := range s.Paths {
		pattern := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(template, `[^/:]+`)
		if operation, found := methods[strings.ToLower(method)]; found && regexp.MustCompile("^/assets"+pattern+"$").MatchString(path) {
			return operation
		}
	}
	t.Fatalf("the spec has no %s %s", method, path)
	return specOperation{}
}

func TestRequestsMatchRobloxsOpenAPIDescription(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(harness.Root(), "..", "shared", "facts", "assets-v1.openapi.json"))
	if err != nil {
		t.Skip("Roblox's description of the Assets API is not beside this checkout")
	}
	var described spec
	must(t, json.Unmarshal(text, &described))
	d := newDesk(t)
	id := d.uploadOne(queue.Created, d.write("a.fbx", model(1)), "--description", "A crate").Asset.AssetID
	decal := d.uploadOne(queue.Created, d.write("a.png", picture(1)), "--type", "Decal", "--group", group).Asset.AssetID
	d.uploadOne(queue.Updated, d.write("a.fbx", model(2)))
	for _, command := range [][]string{
		{"describe", id, "--name", "Box", "--description", ""}, {"versions", id}, {"rollback", id, "1"}, {"archive", decal}, {"restore", decal},
	} {
		run[any](d, 0, append([]string{"assets"}, command...)...)
	}

	asset, used := described.assetSchema(t), map[string]bool{}
	for _, request := range d.requests() {
		link, _ := url.Parse(request.URL)
		if !strings.HasPrefix(link.Path, "/assets/") {
			continue
		}
		operation := described.find(t, request.Method, link.Path)
		used[operation.OperationID] = true
		for name := range link.Query() {
			if !slices.Contains(operation.Parameters, struct{ Name, In string }{name, "query"}) {
				t.Errorf("%s has no parameter %s", operation.OperationID, name)
			}
		}
		form := operation.RequestBody.Content["multipart/form-data"].Schema
		switch {
		case request.Endpoint == "rollback":
			// The live service takes as JSON what the spec describes as a form.
			equal(t, "rollback", request.JSON, args{form.Required[0]: "assets/" + id + "/versions/1"})
		case link.Query().Has("updateMask"):
			// Roblox's guide makes the file optional when only the name or the description changes.
			equal(t, "parts", request.Parts, []string{"request"})
			must(t, asset.Validate(request.JSON))
		default:
			equal(t, "parts of "+operation.OperationID, request.Parts, form.Required)
			if form.Required != nil {
				must(t, asset.Validate(request.JSON))
			}
		}
	}
	equal(t, "operations used (all but reading one version)", len(used), 8)
	if asset.Validate(args{"creationContext": args{"creator": args{"user": 1}}}) == nil {
		t.Error("the schema accepts anything")
	}
}
