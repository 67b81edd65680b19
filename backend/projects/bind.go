package projects

import (
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
)

// Bind returns the caller with the limits of the project that it works in. It never loosens any.
func (s *Service) Bind(caller catalog.Caller) catalog.Caller {
	dir, err := dirOf(caller)
	if dir == "" && err == nil {
		return caller
	}
	var p *project.Project
	if err == nil {
		p, err = s.Load(dir)
	}
	if err != nil {
		// Its limits are not known, so the strictest apply.
		caller.ReadOnly = true
		caller.Binding = catalog.Binding{Dir: dir, Places: place.Set{Closed: true}, Fault: err}
		return caller
	}
	permissions := p.Config.Permissions
	caller.Binding = catalog.Binding{Dir: dir, Ask: permissions.Ask, NotAutonomous: permissions.Profile == "develop"}
	caller.Binding.Places, caller.Binding.Fault = p.Places()
	caller.ReadOnly = caller.ReadOnly || permissions.Profile == "observe"
	caller.Disabled = slices.Concat(caller.Disabled, permissions.Deny)
	if len(caller.Places) == 0 && caller.Binding.Places.Closed {
		caller.Places = caller.Binding.Places.Targets
	}
	return caller
}

// dirOf returns the canonical folder of the caller's project, or "".
func dirOf(caller catalog.Caller) (string, error) {
	if caller.Project != "" {
		return project.Canonical(caller.Project)
	}
	if caller.IsPerson() {
		return "", nil
	}
	for _, start := range append([]string{caller.Dir}, caller.Roots...) {
		if dir, found := project.Find(start); found {
			return project.Canonical(dir)
		}
	}
	return "", nil
}

// Ref is how a call names its project. An operation's input embeds it.
type Ref struct {
	Project string `json:"project,omitempty" jsonschema:"The project's folder, unless the client works in it."`
}

// Of returns the project that a call means. An agent reaches its own, or when it has none, one that is known.
func (s *Service) Of(call *catalog.Call, ref Ref) (*project.Project, error) {
	own, err := dirOf(call.Caller)
	switch {
	case err != nil:
		return nil, err
	case ref.Project == "" && own == "":
		return nil, s.noProject("This client works in no project.")
	case ref.Project == "":
		return s.Load(own)
	}
	dir, err := Folder(call.Caller, ref.Project)
	switch {
	case err != nil:
		return nil, err
	case dir == own, call.Caller.Face != catalog.FaceMCP:
		return s.Load(dir)
	case own != "":
		return nil, problem.Refuse("wrong_project", "This client works in the project %s, and reaches no other.", own).WithFix("Leave project out.")
	case !slices.Contains(s.Dirs(), dir):
		return nil, s.noProject(dir + " is not a project that Studio Sidecar knows.")
	}
	p, err := s.Load(dir)
	if err != nil {
		return nil, err
	}
	return p, admitsVisitor(p, call)
}

// admitsVisitor keeps an agent from getting round limits by naming a project from outside it.
func admitsVisitor(p *project.Project, call *catalog.Call) error {
	limits := p.Config.Permissions
	limited := limits.Profile == "observe" || limits.Profile == "develop" || slices.Contains(slices.Concat(limits.Deny, limits.Ask), call.Tool)
	places, _ := p.Places()
	elsewhere := len(call.Caller.Places) > 0 && !slices.ContainsFunc(places.Targets, func(target place.Target) bool {
		return slices.Contains(call.Caller.Places, target)
	})
	if !limited && !elsewhere {
		return nil
	}
	return problem.Refuse("wrong_project", "The project %s has permissions or places of its own, and this client does not work in it.", p.Dir).
		WithFix("Ask the person to open the client in that folder.")
}

// Folder returns the canonical folder of a project as someone typed it.
func Folder(caller catalog.Caller, written string) (string, error) {
	path, err := caller.Abs(written)
	if err != nil {
		return "", err
	}
	return project.Canonical(path)
}

func (s *Service) noProject(cause string) error {
	refusal := problem.Refuse("no_project", "%s", cause)
	if known := s.Dirs(); len(known) > 0 {
		return refusal.WithFix("Name one of these as project: %s.", strings.Join(known, ", "))
	}
	return refusal.WithFix("Set one up with studio-sidecar project init, or under Projects in the app.")
}
