// Package values takes property and attribute values from JSON into Studio.
// core/values.luau writes them; values/decode.luau reads those forms and the others in use.
package values

import (
	"embed"

	"studio-sidecar/backend/luau"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
)

//go:embed values/*.luau
var files embed.FS

// longestPath keeps long texts from being sent twice.
const longestPath = 1000

// Library reads values, and knows each class's useful properties.
func Library() luau.Library { return files }

// Reference returns the path in a value that names an instance, or that may: only Studio knows
// whether a plain string is meant for a property that holds instances.
func Reference(value any) (paths.Path, error) {
	switch typed := value.(type) {
	case string:
		if path, err := paths.Parse(typed); err == nil && len(typed) <= longestPath && len(path) > 0 {
			return path, nil
		}
	case map[string]any:
		field, names := map[string]string{"Instance": "path", "InstancePath": "value"}[text(typed["$type"])]
		if names && text(typed[field]) == "" {
			return nil, problem.Refuse("bad_value", "A value of $type %s needs a path in %q.", typed["$type"], field)
		} else if names {
			return paths.Parse(text(typed[field]))
		}
	}
	return nil, nil
}

func text(value any) string {
	typed, _ := value.(string)
	return typed
}
