package doctor

import (
	"context"
	"slices"

	"studio-sidecar/backend/inventory"
)

// checkBinding looks at what the caller's project or --place lets it reach.
func checkBinding(_ context.Context, exam Exam) []Finding {
	if fault := exam.Caller.Binding.Fault; fault != nil {
		finding := FromError(Error, fault)
		finding.Code = "project_unreadable"
		return []Finding{finding}
	}
	places := exam.Studios.Places()
	if len(places) == 0 || slices.ContainsFunc(places, func(w inventory.Window) bool { return exam.Caller.Reaches(w.Studio()) }) {
		return nil
	}
	return []Finding{Found(Error, "bound_place_closed", "This connection is bound to places, by --place or its project, and none of them is open.").
		WithFix("Open one with roblox_open_place. roblox_get_status lists them.")}
}
