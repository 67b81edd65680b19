package tools

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// Schema is the part of JSON Schema that Studio's tools use.
type Schema struct {
	Type       string            `json:"type"`
	Enum       []string          `json:"enum,omitempty"`
	Properties map[string]Schema `json:"properties,omitzero"`
	Required   []string          `json:"required,omitempty"`
	Items      *Schema           `json:"items,omitempty"`
}

type fields = map[string]Schema

func object(properties fields, required ...string) Schema {
	return Schema{Type: "object", Properties: properties, Required: required}
}

func arrayOf(item Schema) Schema    { return Schema{Type: "array", Items: &item} }
func oneOf(values ...string) Schema { return Schema{Type: "string", Enum: values} }

// Check says how a decoded JSON value, called name, fails the schema. Unknown fields are let through.
func (s Schema) Check(name string, value any) error {
	if !s.hasType(value) {
		return fmt.Errorf("argument %s must be of type %s", name, s.Type)
	}
	switch value := value.(type) {
	case string:
		if s.Enum != nil && !slices.Contains(s.Enum, value) {
			return fmt.Errorf("argument %s must be one of %q", name, s.Enum)
		}
	case []any:
		for _, item := range value {
			if err := s.Items.Check(name, item); err != nil {
				return err
			}
		}
	case map[string]any:
		return s.checkFields(value)
	}
	return nil
}

func (s Schema) checkFields(values map[string]any) error {
	for _, name := range s.Required {
		if values[name] == nil {
			return fmt.Errorf("missing required argument %s", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if values[name] == nil {
			continue
		}
		if err := s.Properties[name].Check(name, values[name]); err != nil {
			return err
		}
	}
	return nil
}

func (s Schema) hasType(value any) bool {
	switch value := value.(type) {
	case string:
		return s.Type == "string"
	case bool:
		return s.Type == "boolean"
	case float64:
		return s.Type == "number" || s.Type == "integer" && value == math.Trunc(value)
	case []any:
		return s.Type == "array"
	case map[string]any:
		return s.Type == "object"
	}
	return false
}
