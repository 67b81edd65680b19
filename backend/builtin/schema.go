package builtin

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// studioIDArgument is how StudioMCP's tools name their Studio.
const studioIDArgument = "studio_id"

// schemas are a tool's own schema with our ways to name a place.
type schemas struct {
	checked *jsonschema.Resolved
	shown   *jsonschema.Schema
	// targeted says that the tool acts on one Studio.
	targeted bool
	// ours are the arguments that we added. A tool that has its own placeId keeps it.
	ours []string
}

func parseSchemas(raw json.RawMessage) (parsed schemas, err error) {
	schema := &jsonschema.Schema{}
	if err := json.Unmarshal(raw, schema); err != nil {
		return parsed, err
	}
	// The validator refuses drafts that it does not know, although it knows their keywords.
	schema.Schema, schema.Type, schema.Types = "", "object", nil
	if parsed.targeted = schema.Properties[studioIDArgument] != nil; parsed.targeted {
		schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return name == studioIDArgument })
		// Prompts that were written for StudioMCP still give studio_id.
		schema.Properties[studioIDArgument] = &jsonschema.Schema{Type: "string"}
		parsed.ours = []string{studioIDArgument}
		for name, description := range map[string]string{"placeId": "The place's id. Or give studioId or placeFile.", "studioId": "", "placeFile": ""} {
			if schema.Properties[name] == nil {
				schema.Properties[name] = &jsonschema.Schema{Type: "string", Description: description}
				parsed.ours = append(parsed.ours, name)
			}
		}
	}
	parsed.shown = portable(schema)
	parsed.checked, err = schema.Resolve(nil)
	return parsed, err
}

// portable copies a schema without the shapes that make AI clients drop a tool or the whole list:
// references, alternatives, type arrays, bare true, arrays without items and objects without properties.
func portable(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil {
		return &jsonschema.Schema{Type: "string"}
	}
	plain := &jsonschema.Schema{
		Type: schema.Type, Description: schema.Description, Enum: schema.Enum, Default: schema.Default, Required: schema.Required,
		Minimum: schema.Minimum, Maximum: schema.Maximum, MinItems: schema.MinItems, MaxItems: schema.MaxItems,
	}
	if types := slices.DeleteFunc(slices.Clone(schema.Types), func(name string) bool { return name == "null" }); len(types) > 0 {
		plain.Type = types[0]
	}
	if plain.Type == "" {
		return portableUntyped(schema, plain)
	}
	if plain.Type == "array" {
		plain.Items = portable(schema.Items)
	}
	if plain.Type == "object" {
		plain.Properties = map[string]*jsonschema.Schema{}
		for name, property := range schema.Properties {
			plain.Properties[name] = portable(property)
		}
	}
	return plain
}

// portableUntyped shows the first alternative, or else the type that the other keywords suggest.
func portableUntyped(schema, plain *jsonschema.Schema) *jsonschema.Schema {
	typed := *schema
	for _, alternative := range slices.Concat(schema.AnyOf, schema.OneOf, schema.AllOf) {
		if alternative.Type != "null" {
			shown := portable(alternative)
			shown.Description = plain.Description
			return shown
		}
	}
	switch {
	case schema.Properties != nil, schema.Ref != "":
		typed.Type = "object"
	case schema.Items != nil:
		typed.Type = "array"
	default:
		typed.Type = "string"
	}
	return portable(&typed)
}
