package playtest

import (
	"context"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/problem"
	"studio-sidecar/backend/studio"
)

// NameHolder adds who is playing to a refusal that a playtest caused. It returns any other error as it is.
func (s *Service) NameHolder(ctx context.Context, call *catalog.Call, err error) error {
	if !problem.Has(err, studio.CodePlaying) || call.Studio.StudioID == "" {
		return err
	}
	now, unverified := s.Mirror.Link.Verify(ctx, call.Studio)
	if unverified != nil || !now.Playing {
		return err
	}
	named := *problem.From(err)
	if holder := s.Leases.Holder(now); holder != "" {
		named.Cause += " " + holder + " started it."
	} else {
		named.Cause += " The person started it, or a program other than Studio Sidecar did."
	}
	return &named
}
