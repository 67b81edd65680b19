package inventory

import (
	"context"
	"slices"
	"sync"

	"studio-sidecar/backend/catalog"
	"studio-sidecar/backend/connections"
	"studio-sidecar/backend/events"
	"studio-sidecar/backend/install"
	"studio-sidecar/backend/studio"
)

// mostStubsListed keeps the reply of a computer with hundreds of leaked stubs within what clients show.
const mostStubsListed = 60

// Service looks at Studios and stubs.
type Service struct {
	Link        *studio.Link
	Bus         *events.Bus
	Connections *connections.Registry

	mu    sync.Mutex
	known pairs
}

// Operations implements catalog.Service.
func (s *Service) Operations() []catalog.Operation {
	return []catalog.Operation{catalog.Define(catalog.About{
		Name: "roblox_list_studios", Title: "List the open Studios", Reach: catalog.Listed, Effect: catalog.Read,
		Description: "List the open Studios, their places and the StudioMCP processes. Call this first, and name the place in later calls.",
		Keywords:    "windows processes broker stubs attached",
	}, s.list)}
}

func (s *Service) list(ctx context.Context, call *catalog.Call, _ catalog.None) (Overview, error) {
	overview, err := s.Look(ctx)
	if err != nil || call.Caller.IsPerson() {
		return overview, err
	}
	// To an agent or a script, a list that could not be read must not look like an empty one.
	if failure := overview.ListProblem; failure != nil && (failure.Code != install.CodeUnavailable || len(overview.Studios)+len(overview.MCPProcesses) == 0) {
		return overview, failure
	}
	for i, window := range overview.Studios {
		overview.Studios[i].OutOfReach = window.Attached && !call.Caller.Reaches(window.Studio())
	}
	if extra := len(overview.MCPProcesses) - mostStubsListed; extra > 0 && call.Caller.Face == catalog.FaceMCP {
		overview.MCPProcesses = slices.DeleteFunc(overview.MCPProcesses, func(stub Stub) bool {
			omit := stub.Role != RoleBroker && !stub.Own && overview.OmittedStubs < extra
			if omit {
				overview.OmittedStubs++
			}
			return omit
		})
	}
	return overview, nil
}
