package restore

import (
	"context"
	"slices"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/history"
	"studio-sidecar/backend/place"
)

// Place is a place that has a history, whether or not a Studio has it open.
type Place struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	// Label also gives its id or file.
	Label string `json:"label"`
	// Target names it to roblox_checkpoint.
	Target place.Target `json:"target"`
	// Last is the newest step that can be undone and is no restore itself.
	Last *Entry `json:"last,omitempty"`
}

// Places are ordered by their newest step.
type Places struct {
	Places []Place `json:"places"`
}

// StepInput names a place's timeline, a step of it, or a script of that step.
type StepInput struct {
	PlaceKey string `json:"placeKey"`
	ID       string `json:"id,omitempty"`
	Path     string `json:"path,omitempty"`
}

// Timeline is all of a place's steps, newest first.
type Timeline struct {
	Steps []Entry `json:"steps"`
}

func (s *Service) personOperations() []catalog.Operation {
	about := func(name, title string) catalog.About {
		return catalog.About{Name: name, Title: title, Description: title + ". No Studio need be open.", Effect: catalog.Read}
	}
	return []catalog.Operation{
		catalog.Define(about("history_places", "List the places that have a history"), s.places),
		catalog.Define(about("history_steps", "List a place's steps"), func(_ context.Context, _ *catalog.Call, in StepInput) (Timeline, error) {
			return Timeline{Steps: entriesOf(s.History.Points(in.PlaceKey))}, nil
		}),
		catalog.Define(about("history_step", "Show what a step changed"), s.step),
		catalog.Define(about("history_diff", "Show a script before and after a step"), s.diff),
	}
}

func (s *Service) places(context.Context, *catalog.Call, catalog.None) (Places, error) {
	points, out := s.History.Points(""), Places{Places: []Place{}}
	undone := history.Undone(points)
	for _, point := range points {
		i := slices.IndexFunc(out.Places, func(known Place) bool { return known.Key == point.Place.Key() })
		if i < 0 {
			i, out.Places = len(out.Places), append(out.Places, placeOf(point.Place))
		}
		if out.Places[i].Last == nil && isOpenStep(point, undone) {
			out.Places[i].Last = &entriesOf([]history.Point{point})[0]
		}
	}
	return out, nil
}

func placeOf(studio place.Studio) Place {
	described := Place{Key: studio.Key(), Name: studio.Name, Label: studio.Label()}
	switch {
	case studio.File != "":
		described.Target.PlaceFile = studio.File
	case studio.PlaceID.Published():
		described.Target.PlaceID = studio.PlaceID
	default:
		described.Target.StudioID = studio.StudioID
	}
	return described
}

func (s *Service) step(_ context.Context, _ *catalog.Call, in StepInput) (Detail, error) {
	t, err := s.open(in.PlaceKey, in.ID)
	if err != nil {
		return Detail{}, err
	}
	detail, _, err := s.detail(t)
	return detail, err
}

func (s *Service) diff(_ context.Context, _ *catalog.Call, in StepInput) (diff catalog.Diff, _ error) {
	t, err := s.open(in.PlaceKey, in.ID)
	if err != nil {
		return diff, err
	}
	changes, err := s.changesOf(t)
	if err != nil {
		return diff, err
	}
	pair, err := changes.find(in.Path)
	if err != nil {
		return diff, err
	}
	diff, err = s.texts(pair)
	diff.Path = changes.path(pair)
	return diff, err
}
