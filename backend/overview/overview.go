// Package overview tells the state of projects, and who owns what in them.
package overview

import (
	"context"
	"path/filepath"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/files"
	"studio-sidecar/backend/ownership"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/rojoserve"
	"studio-sidecar/backend/validation"
)

const changesShown = 10

// Project is the state of one project.
type Project struct {
	Dir  string `json:"dir"`
	Name string `json:"name"`
	// Problem says why its configuration cannot be read. All that follows is then empty.
	Problem        *problem.Problem   `json:"problem,omitempty"`
	Places         place.Set          `json:"places"`
	Rojo           []RojoFile         `json:"rojo"`
	Commands       project.Commands   `json:"commands"`
	NeedsTrust     bool               `json:"needsTrust"`
	Profiles       []string           `json:"validationProfiles"`
	LastValidation *validation.Result `json:"lastValidation,omitempty"`
	Scenarios      []string           `json:"scenarios"`
	Changes        []Change           `json:"latestFileChanges"`
}

// RojoFile is the state of one Rojo project file.
type RojoFile struct {
	Server  rojoserve.Status `json:"server"`
	Places  place.Set        `json:"places"`
	Scripts int              `json:"scripts"`
	Problem *problem.Problem `json:"problem,omitempty"`
}

// Change is a file transaction that can be undone.
type Change struct {
	files.Summary
	FileCount int `json:"fileCount"`
}

// List is every known project.
type List struct {
	Projects []Project `json:"projects"`
}

// Service offers the reads.
type Service struct {
	Projects   *projects.Service
	Servers    *rojoserve.Service
	Validation *validation.Service
	Points     *files.Points
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: "roblox_project", Title: "Describe the project", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "The project that this client works in: its places, Rojo files and servers, checks, scenarios and latest file changes.",
			Keywords:    "rojo status configuration workspace folder",
		}, s.one),
		catalog.Define(catalog.About{
			Name: "roblox_ownership", Title: "Find who owns files and instances", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "For each file of the project, or instance as game.A.B: whether it is changed on disk, in Studio or not at all, " +
				"with its file, sha256 and require dependencies. Needs no Studio.",
			Keywords: "rojo owner classify hash sourcemap mapping source path",
		}, s.owners),
		catalog.Define(catalog.About{Name: "projects_list", Title: "List the projects", Effect: catalog.Read}, s.list),
	}
}

func (s *Service) one(ctx context.Context, call *catalog.Call, in projects.Ref) (Project, error) {
	p, err := s.Projects.Of(call, in)
	if err != nil {
		return Project{}, err
	}
	return s.Describe(ctx, p.Dir), nil
}

func (s *Service) list(ctx context.Context, _ *catalog.Call, _ catalog.None) (List, error) {
	all := List{Projects: []Project{}}
	for _, dir := range s.Projects.Dirs() {
		all.Projects = append(all.Projects, s.Describe(ctx, dir))
	}
	return all, nil
}

// Describe reads a known project as it is now.
func (s *Service) Describe(ctx context.Context, dir string) Project {
	state := Project{Dir: dir, Name: filepath.Base(dir)}
	p, err := s.Projects.Load(dir)
	if err != nil {
		state.Problem = problem.From(err)
		return state
	}
	state.Places, _ = p.Places()
	for _, mapping := range s.Projects.Mappings(p) {
		state.Rojo = append(state.Rojo, s.describeRojo(ctx, mapping))
	}
	state.Commands = p.Commands()
	state.NeedsTrust = len(state.Commands.Lines) > 0 && s.Projects.Trust(p) != nil
	state.Profiles, state.LastValidation = validation.Profiles(p.Config.Validation), s.Validation.Last(dir)
	for _, scenario := range p.Scenarios() {
		state.Scenarios = append(state.Scenarios, scenario.Name)
	}
	// The list of changes is an extra, and a damaged record is reported when it is restored.
	points, _ := s.Points.List(dir)
	for _, point := range points[:min(len(points), changesShown)] {
		state.Changes = append(state.Changes, Change{point.Summary, len(point.Files)})
	}
	return state
}

func (s *Service) describeRojo(ctx context.Context, mapping ownership.Mapping) RojoFile {
	file := RojoFile{Server: s.Servers.Status(ctx, mapping.Project, mapping.File), Places: mapping.File.Places}
	if mapping.Err != nil {
		file.Problem = problem.From(mapping.Err)
		return file
	}
	for node := range mapping.Tree.Root.All() {
		if node.HasSource {
			file.Scripts++
		}
	}
	return file
}
