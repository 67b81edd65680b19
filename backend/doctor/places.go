package doctor

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"studio-sidecar/backend/inventory"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/selftest"
	"studio-sidecar/backend/studio"
)

// callPatience is how long a Studio may take over a trivial call before it is reported.
const callPatience = 10 * time.Second

// checkPlaces proves with real calls that the listed Studios work, since a list and a handshake prove nothing.
func (s *Service) checkPlaces(ctx context.Context, exam Exam) []Finding {
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	attached := slices.DeleteFunc(slices.Clone(exam.Studios.Studios), func(w inventory.Window) bool { return !w.Attached || w.TestWindow })
	if len(attached) == 0 {
		return nil
	}
	if err := s.Link.CheckTargeting(ctx); problem.Has(err, studio.CodeTooOld) {
		return []Finding{FromError(Warning, err)}
	}
	found := make([][]Finding, len(attached))
	var checking sync.WaitGroup
	for i, w := range attached {
		checking.Go(func() { found[i] = s.checkPlace(ctx, exam, w) })
	}
	checking.Wait()
	// Roblox switches the sandbox for every window at once.
	return slices.Compact(slices.Concat(found...))
}

func (s *Service) checkPlace(ctx context.Context, exam Exam, w inventory.Window) []Finding {
	open := w.Studio()
	switch {
	case w.State == inventory.StateUnavailable:
		return []Finding{Found(Info, "no_place", "%s: %s", w.Label(), w.Unavailable).WithFix("Open a place in that window, or wait until it has loaded.")}
	case !exam.Thorough || !exam.Caller.Reaches(open):
		return nil
	case s.Link.IsGhost(ctx, w.StudioID):
		return []Finding{Found(Error, "studio_ghost", "%s is listed, but cannot be reached. It has probably closed.", w.Label()).
			WithFix("Open the place again. The old entry goes within minutes, or when the broker is reset.")}
	}
	withheld, err := selftest.Withheld(ctx, s.Link, open)
	switch {
	case err != nil:
		failure := problem.From(err)
		return []Finding{Found(Error, "studio_not_answering", "%s is attached, but runs no Luau. %s", w.Label(), failure.Cause).
			WithFix("Look at that window: it may be loading, frozen or showing a dialog. Studio Sidecar never ends it.")}
	case len(withheld) > 0:
		return []Finding{Found(Warning, "sandbox", "Roblox withholds from agents' Luau: %s.", strings.Join(withheld, ", ")).
			WithFix("It is Roblox's switch and not the agent's refusal. Studio Sidecar's tools do without what they can. " +
				"If Studio's Assistant settings offer MCP permissions, they are granted there.")}
	default:
		return nil
	}
}
