package projects

import (
	"context"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
)

// InitInput names the folder to set up.
type InitInput struct {
	Dir string `json:"dir"`
	project.Setup
}

// TrustInput names the commands that the person has read.
type TrustInput struct {
	Ref
	Digest string `json:"digest"`
}

// RemoveInput names a known project by its folder, which may have gone.
type RemoveInput struct {
	Dir string `json:"dir"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{Name: "projects_init", Title: "Set up a project", Effect: catalog.Configure}, s.initialize),
		catalog.DefinePlanned(catalog.About{Name: "projects_trust", Title: "Trust a project's commands", Effect: catalog.Permanent}, s.trust),
		catalog.DefinePlanned(catalog.About{Name: "projects_remove", Title: "Forget a project", Effect: catalog.Loosen}, s.remove),
	}
}

func (s *Service) initialize(_ context.Context, call *catalog.Call, in InitInput) (project.Initialized, error) {
	dir, err := Folder(call.Caller, in.Dir)
	if err != nil {
		return project.Initialized{}, err
	}
	done, err := project.Init(dir, in.Setup)
	if err == nil {
		_, err = s.Load(dir)
	}
	return done, err
}

func (s *Service) trust(_ context.Context, call *catalog.Call, in TrustInput) (plan catalog.Plan[project.Commands], err error) {
	p, err := s.Of(call, in.Ref)
	if err != nil {
		return plan, err
	}
	commands := p.Commands()
	if commands.Digest != in.Digest {
		return plan, problem.Refuse("untrusted", "The project's commands have changed since they were shown.").WithFix("Read them again.")
	}
	plan.Preview.Summary = "Trust the commands of " + p.Dir
	for _, line := range commands.Lines {
		plan.Preview.Facts = append(plan.Preview.Facts, catalog.Fact{Label: "Runs", Value: line})
	}
	plan.Run = func(context.Context) (project.Commands, error) {
		s.update(s.entry(p.Dir), func(stored *record) { stored.Trusted = commands.Digest })
		return commands, nil
	}
	return plan, nil
}

func (s *Service) remove(_ context.Context, call *catalog.Call, in RemoveInput) (plan catalog.Plan[RemoveInput], err error) {
	dir, err := call.Caller.Abs(in.Dir)
	if err != nil {
		return plan, err
	}
	if existing, err := project.Canonical(dir); err == nil {
		dir = existing
	}
	if !slices.Contains(s.Dirs(), dir) {
		return plan, s.noProject(dir + " is not a project that Studio Sidecar knows.")
	}
	plan.Preview.Summary = "Forget the project " + dir + ", and stop guarding its places"
	plan.Run = func(context.Context) (RemoveInput, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		defer s.bus.Publish(Topic, nil)
		delete(s.known, dir)
		return RemoveInput{dir}, s.table.Delete(dir)
	}
	return plan, nil
}
