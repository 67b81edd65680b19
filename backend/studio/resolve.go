package studio

import (
	"context"
	"slices"
	"strings"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/place"
	"studio-sidecar/backend/problem"
)

// The codes of a target that does not come down to one Studio.
const (
	CodeNoStudio  = "no_studio"
	CodeNotOpen   = "place_not_open"
	CodeAmbiguous = "ambiguous_place"
)

// Resolve finds the one Studio that a call means, and never guesses.
func (l *Link) Resolve(ctx context.Context, caller catalog.Caller, target place.Target, forRead bool) (_ place.Studio, err error) {
	if target.PlaceFile != "" {
		if target.PlaceFile, err = caller.Abs(target.PlaceFile); err != nil {
			return place.Studio{}, err
		}
	}
	studio, err := l.choose(ctx, caller, target, forRead)
	if problem.Has(err, CodeNotOpen) {
		// A window can open another place without the list showing it, so ask the windows again.
		l.forgetAll()
		studio, err = l.choose(ctx, caller, target, forRead)
	}
	if err != nil || !isLocal(studio) || studio.DebugID != "" || studio.Playing {
		return studio, err
	}
	// Pin a local place now, so that what the person approves is where the call runs.
	if studio, err = l.identified(ctx, studio, probeLimit); err != nil {
		return studio, err
	}
	return studio, l.stillOpen(ctx, studio)
}

func isLocal(studio place.Studio) bool { return studio.File != "" || !studio.PlaceID.Published() }

func (l *Link) forgetAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, known := range l.windows {
		known.probe = nil
	}
}

func (l *Link) choose(ctx context.Context, caller catalog.Caller, target place.Target, forRead bool) (place.Studio, error) {
	open, err := l.List(ctx)
	if err != nil {
		return place.Studio{}, err
	}
	if len(open) == 0 {
		return place.Studio{}, l.noStudio(ctx)
	}
	named := target != place.Target{}
	matches := keep(open, func(s place.Studio) bool { return s.Matches(target) && s.Unavailable == "" })
	if editors := keep(matches, func(s place.Studio) bool { return !s.TestWindow }); len(editors) > 0 {
		matches = editors
	}
	if len(matches) > 1 && (named || len(caller.Places) > 0) {
		matches = keep(matches, func(s place.Studio) bool { return !l.IsGhost(ctx, s.StudioID) })
	}
	reached := keep(matches, caller.Reaches)
	switch {
	case target.PlaceID == "0" && target.StudioID == "" && target.PlaceFile == "":
		return place.Studio{}, refuseAmong(open, CodeAmbiguous, "Every local place has the id 0.", "Give placeFile or studioId.")
	case !named && !forRead && len(caller.Places) == 0:
		return place.Studio{}, refuseAmong(open, "no_target", "This call can change a place, so it must name one.", "Give placeId, placeFile or studioId.")
	case named && len(matches) > 0 && len(reached) == 0:
		return place.Studio{}, refuseAmong(keep(open, caller.Reaches), "place_not_allowed",
			"This connection is bound to other places than "+target.String()+".", "Work in those, or ask the person.")
	case len(reached) == 0:
		return place.Studio{}, refuseAmong(open, CodeNotOpen, "No Studio has "+wanted(caller, target)+" open.", "Name one of those, or open the place with roblox_open_place.")
	case len(reached) > 1:
		return place.Studio{}, refuseAmong(reached, CodeAmbiguous, "More than one Studio could be meant.", "Give the studioId of the right one; if in doubt, ask the person.")
	default:
		return reached[0], nil
	}
}

func (l *Link) noStudio(ctx context.Context) error {
	if why := l.WhyNone(ctx); why != nil {
		return problem.Refuse(CodeNoStudio, "%s", why.Cause).WithFix("%s", why.Fix).WithDetails(map[string]string{"diagnosis": why.Code})
	}
	return problem.Refuse(CodeNoStudio, "No Studio is attached to StudioMCP.").WithFix(AttachFix)
}

func wanted(caller catalog.Caller, target place.Target) string {
	names := []string{target.String()}
	if names[0] == "" {
		names = nil
		for _, bound := range caller.Places {
			names = append(names, bound.String())
		}
	}
	if len(names) == 0 {
		return "a place"
	}
	return strings.Join(names, " or ")
}

func keep(studios []place.Studio, wanted func(place.Studio) bool) []place.Studio {
	return slices.DeleteFunc(slices.Clone(studios), func(s place.Studio) bool { return !wanted(s) })
}

func refuseAmong(candidates []place.Studio, code, cause, fix string) error {
	labels := make([]string, len(candidates))
	for i, studio := range candidates {
		labels[i] = strings.TrimSpace(studio.Label() + ", studioId " + studio.StudioID + ". " + studio.Unavailable)
	}
	if len(labels) > 0 {
		cause += " Open now: " + strings.Join(labels, " ")
	}
	return problem.Refuse(code, "%s", cause).WithFix("%s", fix).WithDetails(map[string]any{"candidates": candidates})
}

// stillOpen checks against a fresh list that the window has the place that it had when it was resolved.
func (l *Link) stillOpen(ctx context.Context, studio place.Studio) error {
	open, err := l.List(ctx)
	if err != nil {
		return problem.From(err).WithOutcome(problem.Refused)
	}
	if !slices.ContainsFunc(open, func(s place.Studio) bool { return s.StudioID == studio.StudioID && s.Key() == studio.Key() }) {
		return refuseAmong(open, CodeGone, studio.Label()+" is no longer open in that Studio, so nothing ran.", "Name the place again.")
	}
	return nil
}
