package catalog

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func inferSchema(input reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(input, &jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{
			reflect.TypeFor[json.RawMessage](): {Type: "object"},
			reflect.TypeFor[[]byte]():          {Type: "string"},
		},
	})
	if err != nil {
		panic(fmt.Sprintf("%v cannot be an operation's input: %v", input, err))
	}
	flatten(schema, input)
	return schema
}

// flatten removes the shapes that make AI clients drop a tool or the whole list:
// type arrays, bare true and false, and objects without properties.
func flatten(schema *jsonschema.Schema, goType reflect.Type) {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	if schema.Items != nil {
		flatten(schema.Items, goType.Elem())
	}
	if schema.Type != "object" {
		return
	}
	schema.AdditionalProperties = nil
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	if goType.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(goType) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		if property == nil {
			continue
		}
		flatten(property, field.Type)
		if property.Items != nil {
			property = property.Items
		}
		for choice := range strings.FieldsFuncSeq(field.Tag.Get("enum"), func(r rune) bool { return r == ',' }) {
			property.Enum = append(property.Enum, choice)
		}
	}
}
