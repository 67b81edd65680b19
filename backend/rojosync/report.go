package rojosync

import (
	"context"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/projects"
	"studio-sidecar/backend/results"
)

// Input names a place, and a page of its report.
type Input struct {
	place.Target
	Offset int `json:"offset,omitempty" jsonschema:"The nextOffset of the page before."`
}

// Report lists a place's conflicts.
type Report struct {
	Place      string     `json:"place"`
	StudioID   string     `json:"studioId"`
	Total      int        `json:"total"`
	NextOffset int        `json:"nextOffset,omitempty"`
	Conflicts  []Conflict `json:"conflicts"`
	// Unchecked says why the place could not be compared.
	Unchecked string `json:"unchecked,omitempty"`
}

// Reports has a report for each open place of a project.
type Reports struct {
	Places []Report `json:"places"`
}

// Outcome implements catalog.Judged: only a comparison that found nothing is a success.
func (r Reports) Outcome() problem.Outcome {
	if len(r.Places) == 0 || slices.ContainsFunc(r.Places, func(one Report) bool { return one.Total > 0 || one.Unchecked != "" }) {
		return problem.Failed
	}
	return problem.Applied
}

// DiffInput names one conflict of a project.
type DiffInput struct {
	projects.Ref
	StudioID string `json:"studioId"`
	Path     string `json:"path"`
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{
		catalog.Define(catalog.About{
			Name: "roblox_conflicts", Title: "Compare disk and Studio", Reach: catalog.Searchable, Effect: catalog.Read,
			Description: "List the scripts that differ between a Rojo project's files and the place in Studio.",
			Keywords:    "rojo sync stale drift diverged out of date",
		}, s.ofPlace),
		catalog.Define(catalog.About{Name: "projects_conflicts", Title: "Compare a project with its open places", Effect: catalog.Read}, s.ofProject),
		catalog.Define(catalog.About{Name: "projects_diff", Title: "Show a conflict", Reach: catalog.Desktop, Effect: catalog.Read}, s.diff),
	}
}

func (s *Service) ofPlace(ctx context.Context, call *catalog.Call, in Input) (Report, error) {
	report := Report{Place: call.Studio.Label(), StudioID: call.Studio.StudioID, Conflicts: []Conflict{}}
	owners := s.Projects.Owners(call.Caller, call.Studio)
	if len(owners) == 0 {
		return report, problem.New("no_project", "No known Rojo project claims %s, so there is nothing to compare it with.", call.Studio.Label()).
			WithFix("Work in the project's folder, after studio-sidecar project init.")
	}
	var all []Conflict
	for _, mapping := range owners {
		found, err := s.conflicts(ctx, call.Studio, mapping, nil)
		if err != nil {
			return report, err
		}
		all = append(all, found...)
	}
	report.Total = len(all)
	const perConflict = 60
	for i, size := max(in.Offset, 0), 0; i < len(all); i++ {
		if size > results.PageSize {
			report.NextOffset = i
			break
		}
		report.Conflicts, size = append(report.Conflicts, all[i]), size+len(all[i].Path)+len(all[i].File)+perConflict
	}
	return report, nil
}

func (s *Service) ofProject(ctx context.Context, call *catalog.Call, in projects.Ref) (Reports, error) {
	reports := Reports{Places: []Report{}}
	p, err := s.Projects.Of(call, in)
	if err != nil {
		return reports, err
	}
	for _, mapping := range s.Projects.Mappings(p) {
		// With no Studio to be reached there is no open place, which the result says.
		studios, _ := s.studiosOf(ctx, call.Caller, mapping.File)
		for _, open := range studios {
			found, err := s.conflicts(ctx, open, mapping, nil)
			report := Report{Place: open.Label(), StudioID: open.StudioID, Total: len(found), Conflicts: append([]Conflict{}, found...)}
			if err != nil {
				report.Unchecked = err.Error()
			}
			reports.Places = append(reports.Places, report)
		}
	}
	return reports, nil
}

func (s *Service) diff(ctx context.Context, call *catalog.Call, in DiffInput) (catalog.Diff, error) {
	reports, err := s.ofProject(ctx, call, in.Ref)
	if err != nil {
		return catalog.Diff{}, err
	}
	for _, report := range reports.Places {
		for _, conflict := range report.Conflicts {
			if report.StudioID == in.StudioID && conflict.Path == in.Path {
				return s.diffOf(conflict), nil
			}
		}
	}
	return catalog.Diff{}, problem.New("no_conflict", "%s no longer differs, or its place has been closed.", in.Path)
}
