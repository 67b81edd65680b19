package reference

import (
	"context"
	"maps"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/paths"
	"studio-sidecar/backend/problem"
)

// ClassInput names a class or an enum.
type ClassInput struct {
	ClassName  string `json:"className" jsonschema:"A class (Part) or an enum (Enum.Material)."`
	Member     string `json:"member,omitempty" jsonschema:"Only members whose name has this in it."`
	Deprecated bool   `json:"deprecated,omitempty" jsonschema:"Include deprecated members."`
}

// Level is the members that one class of a lineage declares, or an enum's items.
type Level struct {
	Name    string   `json:"name"`
	Tags    []string `json:"tags,omitempty"`
	Members []string `json:"members"`
}

// Class is a class and then its ancestors.
type Class struct {
	Version string  `json:"version"`
	Note    string  `json:"note,omitempty"`
	Lineage []Level `json:"lineage"`
}

func (s *Service) classInfo(ctx context.Context, _ *catalog.Call, in ClassInput) (Class, error) {
	api, note, err := s.load(ctx)
	if err != nil {
		return Class{}, err
	}
	out, names := Class{Version: api.Version, Note: note}, slices.Sorted(maps.Keys(api.Classes))
	for _, enum := range slices.Sorted(maps.Keys(api.Enums)) {
		names = append(names, "Enum."+enum)
	}
	asked := strings.TrimSpace(in.ClassName)
	found := slices.IndexFunc(names, func(name string) bool {
		return strings.EqualFold(name, asked) || strings.EqualFold(name, "Enum."+asked)
	})
	if found < 0 {
		return out, problem.Refuse("no_such_class", "Roblox has no class or enum %q.", asked).
			WithFix("The nearest are %s. For a datatype, use roblox_docs.", strings.Join(paths.Nearest(asked, names), ", "))
	}
	if enum, isEnum := strings.CutPrefix(names[found], "Enum."); isEnum {
		out.Lineage = []Level{{Name: names[found], Members: api.Enums[enum]}}
		return out, nil
	}
	for name := names[found]; len(out.Lineage) < len(api.Classes); name = api.Classes[name].Superclass {
		described, exists := api.Classes[name]
		if !exists {
			break
		}
		level := Level{Name: name, Tags: described.Tags, Members: []string{}}
		for _, m := range described.Members {
			if (in.Deprecated || in.Member != "" || !m.Deprecated) && strings.Contains(strings.ToLower(m.Name), strings.ToLower(in.Member)) {
				level.Members = append(level.Members, m.Text)
			}
		}
		out.Lineage = append(out.Lineage, level)
	}
	return out, nil
}
