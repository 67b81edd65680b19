package rojoexport

import (
	"encoding/json"

	"studio-sidecar/backend/paths"
)

// metaOf is what a file's name does not say about an instance.
func (e *Export) metaOf(described *instance) object {
	meta, properties, facts := object{}, object{}, described.facts
	isOther := described.source == "" && described.class != "Folder"
	if isOther {
		meta["className"] = described.class
	}
	// People go on adding parts to a model, and frames to a screen, in Studio.
	if isOther || described.mixed {
		meta["ignoreUnknownInstances"] = true
	}
	if facts.Enabled != nil && !*facts.Enabled {
		properties["Disabled"] = true
	}
	if facts.RunContext != "" && facts.RunContext != "Legacy" {
		properties["RunContext"] = facts.RunContext
	}
	if len(facts.Tags) > 0 {
		properties["Tags"] = facts.Tags
	}
	if len(properties) > 0 {
		meta["properties"] = properties
	}
	// Rojo removes the attributes that a list leaves out, so it is all or none.
	if attributes, whole := attributesOf(facts.Attributes); !whole {
		e.typed = append(e.typed, paths.OfRoute(described.route).String())
	} else if len(attributes) > 0 {
		meta["attributes"] = attributes
	}
	return meta
}

// attributesOf turns our $type forms into Rojo's.
func attributesOf(encoded json.RawMessage) (attributes object, whole bool) {
	if len(encoded) > 0 && json.Unmarshal(encoded, &attributes) != nil {
		return nil, false
	}
	for name, value := range attributes {
		typed, isTyped := value.(object)
		if !isTyped {
			continue
		}
		kind, _ := typed["$type"].(string)
		parts, _ := typed["value"].([]any)
		for _, part := range parts {
			if _, isNumber := part.(float64); !isNumber {
				return nil, false
			}
		}
		switch kind {
		case "Vector2", "Vector3", "Color3", "UDim", "NumberRange":
			attributes[name] = object{kind: parts}
		case "UDim2", "Rect":
			attributes[name] = object{kind: [][]any{parts[:len(parts)/2], parts[len(parts)/2:]}}
		default:
			return nil, false
		}
	}
	return attributes, true
}
