package skills

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/statedir"
)

// Service offers the skills as a tool.
type Service struct{ State statedir.Dir }

// Input names a skill, or none.
type Input struct {
	Name string `json:"name,omitempty" jsonschema:"Leave it out to list them."`
}

// Output is the list without texts, or the one skill with its text.
type Output struct {
	Skills []Skill `json:"skills"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.Define(catalog.About{
		Name: "roblox_skills", Title: "Read a skill", Reach: catalog.Searchable, Effect: catalog.Read,
		Description: "List or read skills: short guides from Studio Sidecar, the person and the project, " +
			"on editing safely, debugging, remotes, player data and this team's conventions.",
		Keywords: "guide guidance best practice advice instructions style",
	}, s.get)}
}

func (s *Service) get(_ context.Context, call *catalog.Call, in Input) (Output, error) {
	all := Load(s.State, call.Caller.Binding.Dir)
	if in.Name != "" {
		skill, err := Find(all, in.Name)
		return Output{[]Skill{skill}}, err
	}
	for i := range all {
		all[i].Text = ""
	}
	return Output{all}, nil
}
