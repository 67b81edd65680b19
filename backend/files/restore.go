package files

import (
	"context"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/project"
	"studio-sidecar/backend/projects"
)

// RestoreInput names a transaction to undo.
type RestoreInput struct {
	ID     string `json:"id"`
	Force  bool   `json:"force,omitempty" jsonschema:"Also overwrite later changes. The new restore point keeps them."`
	DryRun bool   `json:"dryRun,omitempty"`
}

// Find returns a point and its project, if the caller reaches that.
func (s *Service) Find(call *catalog.Call, id string) (Point, *project.Project, error) {
	point, err := s.Points.Get(id)
	if err != nil {
		return point, nil, err
	}
	p, err := s.Projects.Of(call, projects.Ref{Project: point.Project})
	return point, p, err
}

// PlanRestore plans the transaction that puts a point's files back, byte for byte. It makes a point of its own.
func (s *Service) PlanRestore(_ context.Context, call *catalog.Call, in RestoreInput) (plan catalog.Plan[Output], err error) {
	point, p, err := s.Find(call, in.ID)
	if err != nil {
		return plan, err
	}
	t := s.Begin(call, p, "Undo: "+point.Label)
	t.undoes = point.ID
	var changedSince []string
	for _, file := range point.Files {
		taken, err := t.take(file.Path)
		if err != nil {
			return plan, err
		}
		if now := taken.before.sum(); now != file.After && now != file.Before {
			changedSince = append(changedSince, file.Path)
		}
		if taken.after, err = s.Points.read(point, file.Before, file.Mode); err != nil {
			return plan, err
		}
	}
	later := strings.Join(changedSince, ", ")
	if later != "" && !in.Force {
		return plan, problem.Refuse("changed_since", "Nothing was restored, because there is later work in %s.", later).
			WithFix("Undo that first, or pass force to overwrite it.").WithDetails(changedSince)
	}
	if in.DryRun {
		return t.DryRun(), nil
	}
	plan = t.Plan()
	if later != "" {
		plan.Preview.Warning = "This overwrites later work in " + later + "."
	}
	return plan, nil
}
