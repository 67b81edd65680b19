package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"studio-sidecar/backend/problem"
)

func decode(tool string, validator *jsonschema.Resolved, arguments json.RawMessage, parse func(json.RawMessage) (any, error)) (in any, err error) {
	conformed, err := Conform(validator, arguments)
	if err == nil {
		in, err = parse(conformed)
	}
	if _, explained := errors.AsType[*problem.Problem](err); err == nil || explained {
		return in, err
	}
	return nil, BadArguments(tool, validator.Schema(), err)
}

// BadArguments explains a failure of Conform.
func BadArguments(tool string, schema *jsonschema.Schema, err error) error {
	cause := err.Error()
	// The validator prefixes every level that it passed through; the last one locates the fault.
	if i := strings.LastIndex(cause, "validating "); i >= 0 {
		cause = strings.NewReplacer("validating root: ", "", "validating /properties/", "", "/properties/", ".").Replace(cause[i:])
	}
	refusal := problem.Refuse("bad_arguments", "The arguments of %s are wrong: %s.", tool, cause)
	if len(schema.Properties) == 0 {
		return refusal.WithFix("It takes none.")
	}
	return refusal.WithFix("It takes %s.", propertyNames(schema))
}

// Conform converts what models commonly send in place of the schema's types, then validates the result.
func Conform(validator *jsonschema.Resolved, arguments json.RawMessage) (json.RawMessage, error) {
	var value any
	if len(bytes.TrimSpace(arguments)) > 0 {
		if err := parseExactly(arguments, &value); err != nil {
			return nil, fmt.Errorf("they are not JSON (%w)", err)
		}
	}
	value, err := coerce(value, validator.Schema())
	if err != nil {
		return nil, err
	}
	conformed, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var plain any
	if err := json.Unmarshal(conformed, &plain); err != nil {
		return nil, err
	}
	return conformed, validator.Validate(plain)
}

// parseExactly keeps numbers as text, so that a long id is not rounded.
func parseExactly(data []byte, into *any) error {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

func coerce(value any, schema *jsonschema.Schema) (any, error) {
	switch typed := value.(type) {
	case nil:
		return map[string]any{"object": map[string]any{}, "array": []any{}}[schema.Type], nil
	case json.Number:
		if schema.Type == "string" {
			return typed.String(), nil
		}
		if number, err := typed.Float64(); err == nil && schema.Type == "integer" && strings.ContainsAny(typed.String(), ".eE") {
			return json.Number(strconv.FormatFloat(number, 'f', -1, 64)), nil
		}
	case string:
		var parsed any
		if schema.Type != "" && schema.Type != "string" && parseExactly([]byte(typed), &parsed) == nil {
			return coerce(parsed, schema)
		}
		for _, choice := range schema.Enum {
			if text, ok := choice.(string); ok && strings.EqualFold(text, typed) {
				return text, nil
			}
		}
	case []any:
		return typed, coerceItems(typed, schema)
	case map[string]any:
		return typed, coerceProperties(typed, schema)
	}
	return value, nil
}

func coerceItems(items []any, schema *jsonschema.Schema) (err error) {
	for i := 0; schema.Items != nil && i < len(items) && err == nil; i++ {
		items[i], err = coerce(items[i], schema.Items)
	}
	return err
}

func coerceProperties(object map[string]any, schema *jsonschema.Schema) (err error) {
	if len(schema.Properties) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		property := schema.Properties[name]
		switch {
		case property == nil:
			// Ignoring a misspelt dryRun would turn a preview into a write.
			return fmt.Errorf("%q is not known", name)
		case object[name] == nil && !slices.Contains(schema.Required, name):
			delete(object, name)
		default:
			if object[name], err = coerce(object[name], property); err != nil {
				return fmt.Errorf("in %s, %w", name, err)
			}
		}
	}
	return nil
}

func propertyNames(schema *jsonschema.Schema) string {
	names := slices.Sorted(maps.Keys(schema.Properties))
	for i, name := range names {
		if slices.Contains(schema.Required, name) {
			names[i] += " (required)"
		}
	}
	return strings.Join(names, ", ")
}
